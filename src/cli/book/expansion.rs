//! The subcommands of `negaply book` that search.

use std::path::PathBuf;
use std::sync::atomic::Ordering::Relaxed;

use anyhow::{Context, Result};
use clap::value_parser;
use indexmap::{IndexMap, IndexSet};

use super::common::{PositionFlags, open, propagate, summarize};
use crate::book::{BookExpansion, BookFile, BookKey, Lines, Precedence};
use crate::cli::input::{GameInput, Progress};
use crate::cli::progress::progress_bar;
use crate::cli::values::{between, depth, mebibytes, thread_count};
use crate::engine::Game;
use crate::game::PositionKey;
use crate::platform::database::IfAbsent;
use crate::platform::shard::Shard;
use crate::platform::signals::catch_interrupts;
use crate::search::{Depth, Limits, Score, Shared, Stopwatch, ThreadPool, TranspositionTable};

/// Values are backed up, and the next positions chosen, each time the book has grown by this part.
const ROUNDS_TO_DOUBLE: usize = 100;

/// Search the most promising positions, one after another; each is saved at once
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  negaply book build my.book --game othello --moves f5f6 --positions 200"
)]
pub(super) struct Build {
    #[command(flatten)]
    search: SearchFlags,
    #[command(flatten)]
    position: PositionFlags,
    /// How many positions to search
    #[arg(long, default_value_t = 100, value_name = "N")]
    positions: u64,
    /// What each ply adds to a line's cost, in discs or men; more makes the book broader
    /// [default: 0.25 in Othello, 0.02 in international draughts, and else 0.03]
    #[arg(long, value_name = "X", value_parser = between(0.0, 100.0))]
    ply_cost: Option<f32>,
    /// Favour likely lines, where a move that loses X discs or men is e times less likely than the
    /// best; forced lines then grow longer than those with many good moves
    #[arg(long, default_value_t = 0.0, value_name = "X", value_parser = between(0.0, 100.0))]
    temperature: f32,
    /// Grow no line beyond so many plies
    #[arg(long, value_name = "N")]
    plies: Option<u32>,
    /// Grow only part I of N of the lines; import then joins the parts
    #[arg(long, value_name = "I/N", default_value = "1/1")]
    shard: Shard,
}

/// Search the opening of each game in a file, so that the book knows those lines
#[derive(clap::Args)]
#[command(after_help = "Example:\n  negaply book add my.book games.pgn --plies 20")]
pub(super) struct Add {
    #[command(flatten)]
    search: SearchFlags,
    /// A game file in any format that convert reads
    games: PathBuf,
    /// How far into each game to go
    #[arg(long, default_value_t = 16, value_name = "N")]
    plies: usize,
}

#[derive(clap::Args)]
struct SearchFlags {
    /// The book's file, which is made if need be
    book: PathBuf,
    /// The depth of each search [default: 20, or 14 in draughts, unless --nodes is given]
    #[arg(long, value_name = "N", value_parser = depth())]
    level: Option<Depth>,
    /// The nodes for each search; lines of Othello can then grow until they are solved
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    nodes: Option<u64>,
    /// Search with these weights, not the built-in ones
    #[arg(long, value_name = "FILE")]
    weights: Option<PathBuf>,
    /// The threads of each search
    #[arg(long, default_value_t = 1, value_name = "N", value_parser = thread_count())]
    threads: u16,
    /// The size of the transposition table
    #[arg(long, default_value_t = 128, value_name = "MIB", value_parser = mebibytes())]
    hash: u32,
}

pub(super) fn build(
    Build { search, position, positions, ply_cost, temperature, plies, shard }: &Build,
    json: bool,
) -> Result<()> {
    let (book_key, game) = position.reach()?;
    let usual = (book_key.variant.spec().book_margin + 1) / 2;
    let hundredths = |amount: f32| (amount * Score::UNIT as f32).round() as i32;
    let (ply_cost, temperature) = (ply_cost.map_or(usual, hundredths), hundredths(*temperature));
    let plies = plies.unwrap_or(u32::MAX);
    let lines = Lines { root: game.position_key(), ply_cost, temperature, plies, shard: *shard };
    let bar = progress_bar(*positions)?;
    let mut left = usize::try_from(*positions).unwrap_or(usize::MAX);
    search.grow(book_key, json, |expansion, store| {
        loop {
            propagate(&mut expansion.book, store)?;
            let count = (1 + expansion.book.positions() / ROUNDS_TO_DOUBLE).min(left);
            let next = expansion.most_promising(lines, count);
            if next.is_empty() {
                bar.finish_and_clear();
                return Ok(());
            }
            left -= next.len();
            for key in next {
                expand(expansion, store, key)?;
                bar.inc(1);
            }
        }
    })
}

pub(super) fn add(Add { search, games, plies }: &Add, json: bool) -> Result<()> {
    let mut wanted = IndexMap::<BookKey, IndexSet<PositionKey>>::new();
    let mut input = GameInput::open(games, None, Progress::Bytes)?.with_bare_numbers();
    while let Some((_, record)) = input.next()? {
        let book_key = BookKey::of(&*record.game);
        let (positions, mut game) = (wanted.entry(book_key).or_default(), record.game.duplicate());
        let room = positions.try_reserve(record.game.plies() + 1);
        room.context("there is too little memory for so many positions")?;
        for kept in (0..=record.game.plies().min(*plies)).rev() {
            game.rewind(kept);
            positions.insert(game.position_key());
        }
    }
    let were_all_read = input.finish();
    for (book_key, positions) in wanted {
        search.grow(book_key, json, |expansion, store| {
            let bar = progress_bar(positions.len() as u64)?;
            for &key in bar.wrap_iter(positions.iter()) {
                if expansion.book.entry(key).is_none_or(|entry| entry.best.is_none()) {
                    expand(expansion, store, key)?;
                }
            }
            bar.finish_and_clear();
            Ok(())
        })?;
    }
    were_all_read
}

fn expand(expansion: &mut BookExpansion, store: &mut BookFile, key: PositionKey) -> Result<()> {
    let rows = expansion.expand(key).context("interrupted: what was searched is in the book")?;
    store.write(&rows, Precedence::ProofOverEstimate)
}

impl SearchFlags {
    /// Lets `work` search, and backs the values up even if it is interrupted.
    fn grow(
        &self,
        book_key: BookKey,
        json: bool,
        work: impl FnOnce(&mut BookExpansion, &mut BookFile) -> Result<()>,
    ) -> Result<()> {
        let BookKey { variant, goal } = book_key;
        let engine = match &self.weights {
            Some(path) => variant.load_engine(goal, path)?,
            None => variant.engine(goal),
        };
        let mut store = open(&self.book, IfAbsent::Create)?;
        let interrupted = catch_interrupts()?;
        let mut tt = TranspositionTable::new(self.hash as usize)?;
        let depth = self.level.or(self.nodes.is_none().then_some(variant.spec().book_depth));
        let pool = &ThreadPool::new(self.threads)?;
        let search = &mut |game: &dyn Game, excluded| {
            tt.age();
            let interrupt = &|| interrupted.load(Relaxed);
            let clock = &Stopwatch::start(interrupt);
            let shared = Shared { pool, ..Shared::new(&tt, clock) };
            let limits = Limits { depth, nodes: self.nodes, excluded, ..Limits::default() };
            engine.search(game, limits, shared, &mut |_| {}).filter(|_| !interrupt())
        };
        let (book, weights) = (store.read_book(book_key)?, engine.checksum());
        let mut expansion = BookExpansion { book, weights, search };
        let worked = work(&mut expansion, &mut store);
        propagate(&mut expansion.book, &mut store)?;
        worked.and(summarize(&self.book, &book_key.to_string(), expansion.book.positions(), json))
    }
}
