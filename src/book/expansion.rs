//! Growing a book by the engine's own search.
//!
//! A position is *open* while none of its moves leads to a leaf, as then its best untried move is
//! not known. Searching it adds that leaf. The open position to search next is the one whose line
//! costs least: each move costs what it loses against the best, and a fixed amount for its ply.
//! With a temperature, a line's cost stands for its likelihood under a softmax over the scores.
//!
//! Shards all search the first plies, and share out the lines from there.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashSet};

use super::entry::{BookEntry, BookRow};
use super::graph::{Book, BookMove};
use crate::engine::{Analysis, Game};
use crate::game::PositionKey;
use crate::platform::files::checksum;
use crate::platform::shard::Shard;
use crate::search::{MAX_DEPTH, MoveSet};

/// The ply after which a line belongs to one shard.
const SHARED_PLIES: u32 = 5;

/// Finds the best move of those that are not excluded. It gives nothing if it was interrupted.
type Search<'a> = &'a mut dyn FnMut(&dyn Game, MoveSet) -> Option<Analysis>;

/// Which lines are to grow.
#[derive(Clone, Copy)]
pub(crate) struct Lines {
    pub(crate) root: PositionKey,
    /// In hundredths of a disc or a man. The more it is, the broader the book gets.
    pub(crate) ply_cost: i32,
    /// The loss, in hundredths, that makes a move e times less likely than the best. With 0, it
    /// costs a line nothing that there were other good moves.
    pub(crate) temperature: i32,
    /// No line grows longer.
    pub(crate) plies: u32,
    pub(crate) shard: Shard,
}

impl Lines {
    /// What any of `moves`, best first, costs beyond its loss: the more rivals, the more.
    fn cost_of_ply(self, moves: &[BookMove]) -> i64 {
        let temperature = f64::from(self.temperature);
        let odds =
            |mv: &BookMove| (f64::from(mv.score.get() - moves[0].score.get()) / temperature).exp();
        let rivals: f64 = moves.iter().skip(1).filter(|_| temperature > 0.0).map(odds).sum();
        i64::from(self.ply_cost) + (temperature * rivals.ln_1p()).round() as i64
    }
}

pub(crate) struct BookExpansion<'a> {
    pub(crate) book: Book,
    /// The checksum of the weights that `search` uses.
    pub(crate) weights: u32,
    pub(crate) search: Search<'a>,
}

impl BookExpansion<'_> {
    /// Up to `count` open positions in `lines`, the most promising first.
    pub(crate) fn most_promising(&mut self, lines: Lines, count: usize) -> Vec<PositionKey> {
        let (book, game) = (&self.book, &mut *self.book.book_key.game());
        let (mut frontier, mut visited) =
            (BinaryHeap::from([(Reverse(0), lines.root, 0)]), HashSet::new());
        let mut open = Vec::new();
        while open.len() < count
            && let Some((Reverse(cost), key, ply)) = frontier.pop()
        {
            let is_ours =
                ply != SHARED_PLIES || lines.shard.holds(checksum([&key.to_bytes()[..]]).into());
            if !is_ours || ply >= lines.plies || !visited.insert(key) || !game.set_up_from_key(key)
            {
                continue;
            }
            let (own, mut moves) = (book.entry(key), book.moves(game));
            let legal = game.legal().len();
            if legal == 0 || own.is_some_and(|own| own.exact && own.best.is_some()) {
                continue;
            }
            let has_leaf = moves.iter().any(|mv| mv.source.best.is_none());
            let is_leaf = own.is_none_or(|own| own.best.is_none());
            if is_leaf || (!has_leaf && moves.len() < legal) {
                open.push(key);
            }
            // Moves that are the same but for a symmetry are no rivals.
            let mut seen = HashSet::new();
            moves.retain(|mv| seen.insert(mv.to));
            let cost = cost + lines.cost_of_ply(&moves);
            for mv in moves.iter().filter(|_| !is_leaf) {
                let loss = i64::from(moves[0].score.get() - mv.score.get());
                frontier.push((Reverse(cost + loss), mv.to, ply + 1));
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
        let (successors, known) = (game.successors(), self.book.moves(game));
        let tried = MoveSet::of(successors.iter().map(|(_, to)| self.book.entry(*to).is_some()));
        let mut entries = Vec::new();
        if tried.count() < successors.len() {
            entries = BookEntry::of_search(game, &(self.search)(game, tried)?, self.weights);
        }
        if let Some(best) = known.first().filter(|_| tried.count() > 0) {
            // The search left out moves, so its score is not the position's. Backing up finds that.
            let searched = entries.first().map(|&(_, root)| root.depth);
            let depth = searched.unwrap_or(best.source.depth + 1).min(MAX_DEPTH);
            let leaf = BookEntry::leaf(best.score.as_estimate(), depth, self.weights);
            entries.retain(|&(at, _)| at != key);
            entries.push((key, BookEntry { best: Some(best.to), ranked: 1, ..leaf }));
        }
        entries.retain(|&(at, entry)| self.book.insert(at, entry));
        Some(entries.into_iter().map(|(at, entry)| self.book.row(at, entry)).collect())
    }
}
