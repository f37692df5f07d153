//! The rows of a learning file in memory, ready for any game that may come next.

use std::collections::HashMap;

use anyhow::Result;

use super::entry::{BookEntry, BookKey, BookRow};
use super::graph::Book;
use super::room;
use crate::engine::Game;
use crate::game::PositionKey;
use crate::search::{Depth, LearntScores};

/// Room for so many more rows is made in advance, as a large table is too slow to grow on the clock.
const SPARE_ROWS: usize = 4096;

#[derive(Default)]
pub(super) struct LearntIndex(HashMap<BookKey, LearntGame>);

#[derive(Default)]
struct LearntGame {
    /// They hold with any weights, so each book takes them in.
    proofs: Vec<(PositionKey, BookEntry)>,
    by_weights: HashMap<u32, LearntBook>,
}

/// The rows of one game and one evaluation: as a book for the root, and as scores for the search.
pub(super) struct LearntBook {
    pub(super) weights: u32,
    pub(super) book: Book,
    pub(super) learnt: LearntScores,
    /// How many of the game's proofs it has.
    proofs: usize,
    /// Serves to make the hash keys of a position.
    game: Box<dyn Game>,
}

impl LearntIndex {
    pub(super) fn add(&mut self, BookRow { book_key, key, entry }: BookRow) -> Result<()> {
        let LearntGame { proofs, by_weights } = self.0.entry(book_key).or_default();
        if entry.exact {
            return room::push(proofs, (key, entry));
        }
        let new = || LearntBook::new(book_key, entry.weights);
        by_weights.entry(entry.weights).or_insert_with(new).add(key, entry)
    }

    /// Does now what the first search of any game would do, if it has the built-in weights.
    pub(super) fn prepare(&mut self) -> Result<()> {
        for book_key @ BookKey { variant, goal } in self.0.keys().copied().collect::<Vec<_>>() {
            self.complete(book_key, variant.engine(goal).checksum())?;
        }
        let mut books = self.0.values_mut().flat_map(|game| game.by_weights.values_mut());
        books.try_for_each(|book| book.reserve(SPARE_ROWS.min(book.book.positions())))
    }

    /// Gives the book of these weights the proofs that it lacks.
    pub(super) fn complete(&mut self, book_key: BookKey, weights: u32) -> Result<()> {
        let LearntGame { proofs, by_weights } = self.0.entry(book_key).or_default();
        let book = by_weights.entry(weights).or_insert_with(|| LearntBook::new(book_key, weights));
        while let Some(&(key, entry)) = proofs.get(book.proofs) {
            book.add(key, entry)?;
            book.proofs += 1;
        }
        Ok(())
    }

    pub(super) fn get(&self, book_key: BookKey, weights: u32) -> Option<&LearntBook> {
        self.0.get(&book_key)?.by_weights.get(&weights)
    }
}

impl LearntBook {
    fn new(book_key: BookKey, weights: u32) -> Self {
        let (book, learnt) = (Book::empty(book_key), LearntScores::default());
        Self { weights, book, learnt, proofs: 0, game: book_key.game() }
    }

    /// By how much a position is marked down for having led to a loss.
    pub(super) fn penalty(&self) -> i32 {
        8 * self.book.margin()
    }

    fn add(&mut self, key: PositionKey, entry: BookEntry) -> Result<()> {
        if !self.game.set_up_from_key(key) {
            return Ok(());
        }
        let hashes = self.game.keys();
        self.book.reserve(1)?;
        self.reserve_scores(hashes.len())?;
        if self.book.insert(key, entry) {
            let depth = if entry.exact { Depth::MAX } else { entry.depth };
            for hash in hashes {
                self.learnt.insert(hash, entry.score, depth);
            }
        }
        Ok(())
    }

    fn reserve(&mut self, rows: usize) -> Result<()> {
        self.book.reserve(rows)?;
        self.reserve_scores(rows * self.game.keys().len())
    }

    fn reserve_scores(&mut self, more: usize) -> Result<()> {
        let reserved = self.learnt.try_reserve(more);
        let has_grown = reserved == Ok(true);
        room::check(reserved.map(drop), has_grown)
    }
}
