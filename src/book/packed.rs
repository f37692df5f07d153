//! A book in the form that is built in: records sorted by a hash, which are searched where they lie.
//!
//! The positions are not stored, so only a walk from the start of the game can list them.

use std::collections::{BTreeMap, btree_map};
use std::io::BufRead;

use anyhow::{Context, Result};

use super::entry::{BookEntry, BookKey, BookRow};
use crate::game::header::{BadFile, Header, Kind};
use crate::game::{Key, PositionKey};
use crate::platform::files::checksum;
use crate::search::Score;

const KIND: Kind = Kind { name: "packed", version: 1 };
pub(super) const OPENING: &[u8] = b"negaply packed ";

/// The hash, the score, the depth, and the best move.
type Record = [u8; HASH_BYTES + 4];
/// Among 100,000 positions, one look-up in three billion finds another's record.
const HASH_BYTES: usize = 6;
const NO_MOVE: u8 = 127;
/// In the byte of the best move.
const EXACT: u8 = 128;

#[derive(Clone, Copy)]
pub(super) struct Packed<'a> {
    book_key: BookKey,
    weights: u32,
    records: &'a [Record],
}

impl<'a> Packed<'a> {
    /// Reads the header of the book at the start of `bytes`, and leaves them at its checksum.
    pub(super) fn open(bytes: &mut &'a [u8]) -> Result<Self, BadFile> {
        let Header { game, goal, details, .. } = Header::read(KIND, bytes)?;
        let fields = details.split_once(' ').and_then(|(weights, count)| {
            let size = count.parse::<usize>().ok()?.checked_mul(size_of::<Record>())?;
            Some((game.parse().ok()?, u32::from_str_radix(weights, 16).ok()?, size))
        });
        let (variant, weights, size) = fields.ok_or(BadFile::Damaged)?;
        let records = bytes.split_off(..size).ok_or(BadFile::Cut)?.as_chunks().0;
        Ok(Self { book_key: BookKey { variant, goal }, weights, records })
    }

    pub(super) fn positions(&self) -> usize {
        self.records.len()
    }

    pub(super) fn entry(&self, key: PositionKey) -> Option<BookEntry> {
        let hash = hash(key);
        let place = self.records.binary_search_by(|record| record[..HASH_BYTES].cmp(&hash)).ok()?;
        let [.., low, high, depth, mv] = self.records[place];
        let number = Some(mv & !EXACT).filter(|&number| number != NO_MOVE);
        let best =
            number.and_then(|it| successors(self.book_key, key).get(usize::from(it)).copied());
        let score = Score::new(i16::from_le_bytes([low, high]).into());
        let leaf = BookEntry::leaf(score, depth.into(), self.weights);
        let entry =
            BookEntry { exact: mv & EXACT != 0, best, ranked: best.is_some().into(), ..leaf };
        entry.is_in_range().then_some(entry)
    }

    pub(super) fn rows(&self) -> impl Iterator<Item = BookRow> + use<> {
        let book_key = self.book_key;
        let entries = reachable(book_key, &|key| self.entry(key));
        entries.into_iter().map(move |(key, entry)| BookRow { book_key, key, entry })
    }
}

/// Hands `take` the rows of each book in a file.
pub(super) fn read(
    mut input: impl BufRead,
    take: &mut dyn FnMut(BookRow) -> Result<()>,
) -> Result<()> {
    let mut file = Vec::new();
    input.read_to_end(&mut file)?;
    let mut rest = &file[..];
    while !rest.is_empty() {
        let (whole, book) = (rest, Packed::open(&mut rest)?);
        let sum = checksum([&whole[..whole.len() - rest.len()]]).to_le_bytes();
        (rest.split_off(..4).ok_or(BadFile::Cut)? == sum)
            .then_some(())
            .context(BadFile::Damaged)?;
        book.rows().try_for_each(&mut *take)?;
    }
    Ok(())
}

/// The packed form of the entries that can be reached from the start of the game.
pub(super) fn write(
    book_key: BookKey,
    entry: &dyn Fn(PositionKey) -> Option<BookEntry>,
) -> Vec<u8> {
    let record = |(key, BookEntry { score, depth, exact, best, .. })| {
        let number = best.and_then(|best| successors(book_key, key).binary_search(&best).ok());
        let mv = number.map_or(NO_MOVE, |number| number.min(NO_MOVE.into()) as u8);
        let rest = [depth as u8, if exact { mv | EXACT } else { mv }];
        [&hash(key)[..], &(Score::get(score) as i16).to_le_bytes(), &rest].concat()
    };
    let mut records: Vec<_> = reachable(book_key, entry).into_iter().map(record).collect();
    records.sort_unstable();
    let weights = entry(book_key.game().position_key()).map_or(0, |start| start.weights);
    let header = Header {
        kind: KIND,
        game: book_key.variant.name().into(),
        goal: book_key.goal,
        details: format!("{weights:08x} {}", records.len()),
    };
    let mut file = [header.to_string().into_bytes(), records.concat()].concat();
    file.extend(checksum([&file[..]]).to_le_bytes());
    file
}

fn reachable(
    book_key: BookKey,
    entry: &dyn Fn(PositionKey) -> Option<BookEntry>,
) -> BTreeMap<PositionKey, BookEntry> {
    let (mut found, mut pending) = (BTreeMap::new(), vec![book_key.game().position_key()]);
    while let Some(key) = pending.pop() {
        if let btree_map::Entry::Vacant(place) = found.entry(key)
            && let Some(entry) = entry(key)
        {
            place.insert(entry);
            pending.extend(successors(book_key, key));
        }
    }
    found
}

/// Sorted, so that a move's number does not depend on the move generator.
fn successors(book_key: BookKey, key: PositionKey) -> Vec<PositionKey> {
    let mut game = book_key.game();
    let moves = if game.set_up_from_key(key) { game.successors() } else { Vec::new() };
    let mut keys: Vec<_> = moves.into_iter().map(|(_, to)| to).collect();
    keys.sort_unstable();
    keys
}

fn hash(key: PositionKey) -> [u8; HASH_BYTES] {
    let [black, white, kings] = key.sets();
    let Key(hash) = Key::of::<0>(black) ^ Key::of::<1>(white) ^ Key::of::<2>(kings);
    std::array::from_fn(|place| hash.to_be_bytes()[place])
}
