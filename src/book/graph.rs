//! A book: the entries of one game and goal, joined by the moves between them.

use std::collections::{HashMap, HashSet};

use anyhow::Result;

use super::entry::{BookEntry, BookKey, BookRow, Precedence};
use super::packed::{self, Packed};
use super::room;
use crate::engine::{Game, Variant};
use crate::game::{Action, Color, Goal, PositionKey};
use crate::search::Score;

const SHOWN_PLIES: usize = 10;
/// The most that a walk over the whole book needs for each position.
const WALK_BYTES: usize = 400;

#[expect(clippy::struct_field_names, reason = "a key alone is that of a position")]
pub(crate) struct Book {
    pub(crate) book_key: BookKey,
    entries: HashMap<PositionKey, BookEntry>,
    /// Those of a built-in book, which is only read.
    packed: Option<Packed<'static>>,
}

/// A move that the book has a score for.
#[derive(Clone)]
pub(crate) struct BookMove {
    pub(crate) action: Action,
    pub(super) to: PositionKey,
    /// For its player.
    pub(crate) score: Score,
    /// The entry that the score is from.
    pub(crate) source: BookEntry,
}

impl Book {
    pub(crate) fn empty(book_key: BookKey) -> Self {
        Self { book_key, entries: HashMap::new(), packed: None }
    }

    /// Takes the rows of `book_key`, whichever weights made them.
    pub(crate) fn of(book_key: BookKey, rows: &[BookRow]) -> Result<Self> {
        let mut book = Self::empty(book_key);
        for row in rows.iter().filter(|row| row.book_key == book_key) {
            book.reserve(1)?;
            book.insert(row.key, row.entry);
        }
        Ok(book)
    }

    /// It is empty if the game has none. A test makes sure that each is sound.
    pub(crate) fn builtin(book_key: BookKey) -> Self {
        let mut bytes = book_key.variant.spec().book;
        let packed = Packed::open(&mut bytes).ok().filter(|_| book_key.goal == Goal::Win);
        Self { packed, ..Self::empty(book_key) }
    }

    pub(crate) fn builtin_rows(variant: Variant) -> Vec<BookRow> {
        Self::builtin(BookKey { variant, goal: Goal::Win })
            .packed
            .iter()
            .flat_map(Packed::rows)
            .collect()
    }

    pub(crate) fn to_packed(&self) -> Vec<u8> {
        packed::write(self.book_key, &|key| self.entry(key))
    }

    /// Makes room for so many more entries, or fails.
    pub(super) fn reserve(&mut self, more: usize) -> Result<()> {
        let grows = self.entries.len() + more > self.entries.capacity();
        room::check(self.entries.try_reserve(more), grows)
    }

    pub(crate) fn positions(&self) -> usize {
        self.packed.map_or(self.entries.len(), |packed| packed.positions())
    }

    pub(super) fn entries(&self) -> impl Iterator<Item = (PositionKey, BookEntry)> {
        self.entries.iter().map(|(&key, &entry)| (key, entry))
    }

    pub(crate) fn entry(&self, key: PositionKey) -> Option<BookEntry> {
        self.entries.get(&key).copied().or_else(|| self.packed?.entry(key))
    }

    /// Replaces the old entry, but never a proof by an estimate. Tells whether `entry` went in.
    pub(super) fn insert(&mut self, key: PositionKey, entry: BookEntry) -> bool {
        let keeps_old = |old| Precedence::ProofOverEstimate.keeps(old, entry);
        let is_taken = !self.entry(key).is_some_and(keeps_old);
        if is_taken {
            self.entries.insert(key, entry);
        }
        is_taken
    }

    /// The known moves of a position, best first.
    pub(crate) fn moves(&self, game: &dyn Game) -> Vec<BookMove> {
        let own = self.entry(game.position_key());
        let mv = |(action, to)| {
            let (score, source) = self.score_of_move(own, to)?;
            Some(BookMove { action, to, score, source })
        };
        let mut moves: Vec<_> = game.successors().into_iter().filter_map(mv).collect();
        moves.sort_by_key(|mv| (-mv.score, own.and_then(|own| own.best) != Some(mv.to)));
        moves
    }

    /// The score of the move from the position with the entry `own`, and the entry that it is from.
    pub(super) fn score_of_move(
        &self,
        own: Option<BookEntry>,
        to: PositionKey,
    ) -> Option<(Score, BookEntry)> {
        let as_best = own.filter(|own| own.best == Some(to)).map(|own| (own.score, own));
        self.entry(to).map(|next| (next.worth(), next)).or(as_best)
    }

    /// The start of the book's best play after `action`.
    pub(crate) fn line_after(&self, game: &dyn Game, action: &Action) -> Vec<Action> {
        self.best_play(game, action).take(SHOWN_PLIES).map(|(_, mv)| mv.action).collect()
    }

    /// The book's best moves after `action`, each with its mover. In draughts they may never end.
    pub(super) fn best_play(
        &self,
        game: &dyn Game,
        action: &Action,
    ) -> impl Iterator<Item = (Color, BookMove)> {
        let (mut game, mut last) = (game.duplicate(), action.clone());
        std::iter::from_fn(move || {
            game.play_one(None, &last).ok()?;
            let best = self.moves(&*game).into_iter().next()?;
            last = best.action.clone();
            Some((game.turn(), best))
        })
    }

    /// By how much two moves may differ and still be about equal.
    pub(super) fn margin(&self) -> i32 {
        self.book_key.variant.spec().book_margin
    }

    /// Gives each position that is no leaf the score of its best move, and returns what changed.
    pub(crate) fn back_up(&mut self) -> Result<Vec<BookRow>> {
        room::require(self.positions() * WALK_BYTES)?;
        let mut game = self.book_key.game();
        let (game, mut visited, mut changed) = (&mut *game, HashSet::new(), Vec::new());
        let mut pending: Vec<_> = self.entries.keys().map(|&key| (key, false)).collect();
        pending.sort_unstable();
        // A walk with a stack of its own, since a book's lines may be of any length.
        while let Some((key, is_return)) = pending.pop() {
            let Some(old) = self.entry(key).filter(|old| old.best.is_some() && !old.exact) else {
                continue;
            };
            if !(is_return || visited.insert(key)) || !game.set_up_from_key(key) {
                continue;
            }
            let moves = self.moves(game);
            if !is_return {
                pending.push((key, true));
                pending.extend(moves.iter().map(|mv| (mv.to, false)));
            } else if let Some(best) = moves.first() {
                // Moves that were never tried may avoid a loss, so this stays an estimate.
                let entry =
                    BookEntry { score: best.score.as_estimate(), best: Some(best.to), ..old };
                if entry != old {
                    self.entries.insert(key, entry);
                    changed.push(self.row(key, entry));
                }
            }
        }
        Ok(changed)
    }

    pub(super) fn row(&self, key: PositionKey, entry: BookEntry) -> BookRow {
        BookRow { book_key: self.book_key, key, entry }
    }
}
