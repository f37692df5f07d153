//! Between the records of an Edax book and our entries.
//!
//! Both keep the least of a position's symmetric images. Edax holds a leaf inside the record before
//! it, where we give it an entry of its own.

use std::collections::BTreeMap;
use std::io::{self, BufRead};

use anyhow::{Context, Result, bail, ensure};

use super::entry::{BookEntry, BookKey, BookRow};
use super::graph::Book;
use super::room;
use crate::engine::Variant;
use crate::formats::edax_book::{Link, NO_MOVE, NO_SCORE, Record, header, read_header};
use crate::game::header::BadFile;
use crate::game::{Color, Goal, Packing, Position, PositionKey, Setup};
use crate::othello::Board;
use crate::platform::cpu::Portable;
use crate::search::{Depth, Score};

pub(crate) const BOOK_KEY: BookKey = BookKey { variant: Variant::Othello, goal: Goal::Win };

/// Stands for the weights that made Edax's scores.
const WEIGHTS: u32 = u32::from_be_bytes(*b"Edax");
const MAX_LEVEL: u8 = 60;
const MAX_SCORE: i16 = 64;

/// Hands `take` the rows of each record in turn.
pub(super) fn read(
    mut input: impl BufRead,
    take: &mut dyn FnMut(BookRow) -> Result<()>,
) -> Result<()> {
    for number in 1..=read_header(&mut input)? {
        let record = Record::read(&mut input).map_err(BadFile::from)?;
        let entries =
            entries(&record).with_context(|| format!("its position {number} is damaged"))?;
        for (key, entry) in entries.into_iter().flatten() {
            take(BookRow { book_key: BOOK_KEY, key, entry })?;
        }
    }
    ensure!(input.fill_buf()?.is_empty(), "it has more positions than its header says");
    Ok(())
}

/// Those of the position and of its leaf. A position or a move that was never searched gives none.
fn entries(record: &Record) -> Result<[Option<(PositionKey, BookEntry)>; 2]> {
    let ([own, other], level) = (record.discs, Depth::from(record.level));
    let board = Board::from_setup(Setup::from_sets([own, other, 0], Color::Black));
    let board = board.context("its discs overlap")?;
    ensure!(record.level <= MAX_LEVEL, "there is no level {level}");
    let (moves, leaf) = (board.moves(), Some(record.leaf).filter(|leaf| leaf.square != NO_MOVE));
    let mut scored = Vec::new();
    for link in record.links.iter().copied().chain(leaf) {
        let mv = moves.iter().find(|mv| mv.number() == link.square).context("a move is illegal")?;
        scored.extend(score(link.score.into())?.map(|score| (score, *mv, Some(link) == leaf)));
    }
    let after = |mv| PositionKey::of(&board.after(Portable, mv));
    let best = scored.iter().rev().max_by_key(|(score, ..)| *score).map(|&(_, mv, _)| after(mv));
    let entry = |score| BookEntry {
        best,
        ranked: best.is_some().into(),
        ..BookEntry::leaf(score, level, WEIGHTS)
    };
    let leaf = scored.last().filter(|(.., is_leaf)| *is_leaf);
    Ok([
        score(record.score)?.map(|score| (PositionKey::of(&board), entry(score))),
        leaf.map(|&(score, mv, _)| {
            (after(mv), BookEntry::leaf(-score, (level - 1).max(0), WEIGHTS))
        }),
    ])
}

/// Another program's score is never taken for a proof, which that of a wipe-out would be.
fn score(discs: i16) -> Result<Option<Score>> {
    let most = i32::from(MAX_SCORE) * Score::UNIT - 1;
    match discs.unsigned_abs() {
        ..=64 => Ok(Some(Score::new((i32::from(discs) * Score::UNIT).clamp(-most, most)))),
        size if size == u16::from(NO_SCORE.unsigned_abs()) => Ok(None),
        _ => bail!("{discs} is no score"),
    }
}

fn whole_discs(score: Score) -> i8 {
    (f64::from(score.get()) / f64::from(Score::UNIT)).round().clamp(-64.0, 64.0) as i8
}

/// A move that the book has a score for.
struct Known {
    link: Link,
    to: PositionKey,
    depth: Depth,
}

/// Hands `write` the file, piece by piece.
pub(crate) fn write(book: &Book, write: &mut dyn FnMut(&[u8]) -> io::Result<()>) -> Result<()> {
    let records = positions_with_records(book)?;
    let level = |depth: Depth| depth.clamp(1, MAX_LEVEL.into()) as u8;
    let deepest = records.values().map(|&(_, depth)| depth).max().unwrap_or(0);
    let empties = records.keys().map(|key| key.sets().map(u64::count_ones).iter().sum());
    write(&header(level(deepest), 64 - empties.max().unwrap_or(4_u32), records.len() as u32))?;
    for (&key, &(score, depth)) in &records {
        let (links, leaves): (Vec<_>, Vec<_>) =
            known_moves(book, key).into_iter().partition(|mv| records.contains_key(&mv.to));
        // Edax takes the score of a position without links from its leaf, move or no move.
        let none = Link { score: if links.is_empty() { score } else { NO_SCORE }, square: NO_MOVE };
        let [own, other, _] = key.sets();
        let record = Record {
            discs: [own, other],
            score: score.into(),
            level: level(depth),
            links: links.into_iter().map(|mv| mv.link).collect(),
            leaf: leaves.first().map_or(none, |mv| mv.link),
        };
        write(&record.to_bytes())?;
    }
    Ok(())
}

/// With the score and the depth of each. A record has room for one leaf, so any further ones get
/// records of their own.
fn positions_with_records(book: &Book) -> Result<BTreeMap<PositionKey, (i8, Depth)>> {
    room::require(2 * book.positions() * size_of::<(PositionKey, (i8, Depth))>())?;
    let interior = || book.entries().filter(|(_, entry)| entry.best.is_some());
    let mut records: BTreeMap<_, _> =
        interior().map(|(key, entry)| (key, (whole_discs(entry.score), entry.depth))).collect();
    for (key, _) in interior() {
        let is_leaf = |mv: &Known| book.entry(mv.to).is_none_or(|entry| entry.best.is_none());
        let leaves = known_moves(book, key).into_iter().filter(is_leaf);
        records.extend(leaves.skip(1).map(|mv| (mv.to, (-mv.link.score, mv.depth))));
    }
    Ok(records)
}

/// Best first. A leaf has none.
fn known_moves(book: &Book, key: PositionKey) -> Vec<Known> {
    let own = book.entry(key).filter(|own| own.best.is_some());
    let Some((own, board)) = own.zip(key.position::<Board>()) else { return Vec::new() };
    let known = |mv| {
        let to = PositionKey::of(&board.after(Portable, mv));
        let (score, source) = book.score_of_move(Some(own), to)?;
        let link = Link { score: whole_discs(score), square: mv.number() };
        Some((score, Known { link, to, depth: source.depth }))
    };
    let mut moves: Vec<_> = board.moves().into_iter().filter_map(known).collect();
    moves.sort_by_key(|&(score, _)| -score);
    moves.into_iter().map(|(_, known)| known).collect()
}
