//! Growing a book by the engine's own search.
//!
//! A position is *open* while none of its moves leads to a leaf, as then its best untried move is
//! not known. Searching it adds that leaf. The open position to search next is the one whose line
//! costs least: each move costs what it loses against the best, and a toll for being a move.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashSet};

use super::entry::Entry;
use super::graph::Book;
use super::store::Row;
use crate::engine::{Analysis, Engine};
use crate::game::Identity;

/// Ranks so many of the best moves. It gives nothing if it was interrupted.
type Search<'a> = &'a mut dyn FnMut(&dyn Engine, usize) -> Option<Analysis>;

pub(crate) struct Gardener<'a> {
    pub(crate) book: Book,
    /// It has the book's game and the evaluation to search with.
    pub(crate) engine: Box<dyn Engine>,
    pub(crate) search: Search<'a>,
}

impl Gardener<'_> {
    /// Up to `count` open positions in the lines from `root`, the most promising first.
    pub(crate) fn most_promising(&mut self, root: Identity, count: usize) -> Vec<Identity> {
        let (book, game) = (&self.book, self.engine.game_mut());
        let (mut frontier, mut visited) = (BinaryHeap::from([(Reverse(0), root)]), HashSet::new());
        let mut open = Vec::new();
        while open.len() < count
            && let Some((Reverse(cost), identity)) = frontier.pop()
        {
            if !visited.insert(identity) || !game.take_identity(identity) {
                continue;
            }
            let (own, links) = (book.entry(identity), book.links(game));
            if game.legal().is_empty() || own.is_some_and(|own| own.exact && own.best.is_some()) {
                continue;
            }
            let has_leaf = links.iter().any(|link| link.source.best.is_none());
            let is_leaf = own.is_none_or(|own| own.best.is_none());
            if is_leaf || (!has_leaf && book.untried(game) > 0) {
                open.push(identity);
            }
            for link in links.iter().filter(|_| !is_leaf) {
                let loss = i64::from(links[0].score.get() - link.score.get());
                let toll = i64::from(book.margin() + 1) / 2;
                frontier.push((Reverse(cost + loss + toll), link.to));
            }
        }
        open
    }

    /// Searches a position for its best move that has no entry yet, and returns what changed.
    pub(crate) fn expand(&mut self, identity: Identity) -> Option<Vec<Row>> {
        let game = self.engine.game_mut();
        if !game.take_identity(identity) || game.legal().is_empty() {
            return Some(Vec::new());
        }
        let tried = game.legal().len() - self.book.untried(game);
        let analysis = (self.search)(&*self.engine, tried + 1)?;
        let weights = self.engine.evaluation_checksum();
        let mut rows = Vec::new();
        for (place, entry) in Entry::of_search(self.engine.game(), &analysis, weights) {
            let is_news = place == identity || self.book.entry(place).is_none();
            // A backed-up score no longer belongs to one search's ranking.
            let entry = Entry { ranked: entry.ranked.min(1), ..entry };
            if is_news && self.book.insert(place, entry) {
                rows.push(self.book.row(place, entry));
            }
        }
        Some(rows)
    }
}
