//! Growing a book by the engine's own search.
//!
//! A position is *open* while none of its moves leads to a leaf, as then its best untried move is
//! not known. Searching it adds that leaf. The open position to search next is the one whose line
//! costs least: each move costs what it loses against the best, and a fixed amount for its ply.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashSet};

use super::entry::{BookEntry, BookRow};
use super::graph::Book;
use crate::engine::{Analysis, Game};
use crate::game::PositionKey;

/// Ranks so many of the best moves. It gives nothing if it was interrupted.
type Search<'a> = &'a mut dyn FnMut(&dyn Game, usize) -> Option<Analysis>;

pub(crate) struct BookExpansion<'a> {
    pub(crate) book: Book,
    /// The checksum of the weights that `search` uses.
    pub(crate) weights: u32,
    pub(crate) search: Search<'a>,
}

impl BookExpansion<'_> {
    /// Up to `count` open positions in the lines from `root`, the most promising first.
    pub(crate) fn most_promising(&mut self, root: PositionKey, count: usize) -> Vec<PositionKey> {
        let (book, game) = (&self.book, &mut *self.book.book_key.game());
        let (mut frontier, mut visited) = (BinaryHeap::from([(Reverse(0), root)]), HashSet::new());
        let mut open = Vec::new();
        while open.len() < count
            && let Some((Reverse(cost), key)) = frontier.pop()
        {
            if !visited.insert(key) || !game.set_up_from_key(key) {
                continue;
            }
            let (own, moves) = (book.entry(key), book.moves(game));
            if game.legal().is_empty() || own.is_some_and(|own| own.exact && own.best.is_some()) {
                continue;
            }
            let has_leaf = moves.iter().any(|mv| mv.source.best.is_none());
            let is_leaf = own.is_none_or(|own| own.best.is_none());
            if is_leaf || (!has_leaf && book.untried(game) > 0) {
                open.push(key);
            }
            for mv in moves.iter().filter(|_| !is_leaf) {
                let loss = i64::from(moves[0].score.get() - mv.score.get());
                let ply_cost = i64::from(book.margin() + 1) / 2;
                frontier.push((Reverse(cost + loss + ply_cost), mv.to));
            }
        }
        open
    }

    /// Searches a position for its best move that has no entry yet, and returns what changed.
    pub(crate) fn expand(&mut self, key: PositionKey) -> Option<Vec<BookRow>> {
        let game = &mut *self.book.book_key.game();
        if !game.set_up_from_key(key) || game.legal().is_empty() {
            return Some(Vec::new());
        }
        let tried = game.legal().len() - self.book.untried(game);
        let analysis = (self.search)(game, tried + 1)?;

        let mut rows = Vec::new();
        for (at, entry) in BookEntry::of_search(game, &analysis, self.weights) {
            let is_new = at == key || self.book.entry(at).is_none();
            // A backed-up score no longer belongs to one search's ranking.
            let entry = BookEntry { ranked: entry.ranked.min(1), ..entry };
            if is_new && self.book.insert(at, entry) {
                rows.push(self.book.row(at, entry));
            }
        }
        Some(rows)
    }
}
