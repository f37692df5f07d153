//! A game's annotations: comments, marks and variations.
//!
//! They are a flat list in the order of PGN, so that no nesting can exhaust the stack.

use super::record::GameRecord;
use crate::engine::Game;
use crate::game::{Action, Color, Setup};

/// The marks that every format with marks has, in the order of their NAGs from `$1`.
pub(super) const USUAL_MARKS: [&str; 6] = ["!", "?", "!!", "??", "!?", "?!"];

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Note {
    Comment(String),
    /// Such as `!?` or `$14`.
    Mark(String),
    /// Begins a variation, which replaces the move before it.
    Open,
    Close,
    /// A legal move of a variation.
    Move(Color, Action),
    /// A variation's move as it was written, if it or one before it is illegal.
    Unplayable(String),
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Annotations {
    /// Each follows so many plies of the main line. They are sorted by that.
    notes: Vec<(usize, Note)>,
    /// The main line's positions, as the game may be taken back and go on in another way.
    positions: Vec<Setup>,
}

impl Annotations {
    pub(crate) fn new(game: &dyn Game, notes: Vec<(usize, Note)>) -> Self {
        if notes.is_empty() { Self::default() } else { Self { notes, positions: game.positions() } }
    }

    pub(super) fn len(&self) -> usize {
        self.notes.len()
    }
}

impl GameRecord {
    /// The notes on those moves that the game still has, each after so many plies.
    pub(crate) fn notes(&self) -> &[(usize, Note)] {
        let Annotations { notes, positions } = &self.tags.annotations;
        if notes.is_empty() {
            return &[];
        }
        let same = self.game.positions().iter().zip(positions).take_while(|(a, b)| a == b).count();
        &notes[..notes.partition_point(|(ply, _)| *ply < same)]
    }
}

/// Those of `notes` that follow this ply.
pub(crate) fn notes_after(notes: &[(usize, Note)], ply: usize) -> &[(usize, Note)] {
    &notes[notes.partition_point(|it| it.0 < ply)..notes.partition_point(|it| it.0 <= ply)]
}

/// Each note with the number of variations that it is in. A parenthesis is in its own.
pub(crate) fn with_depths(notes: &[(usize, Note)]) -> impl Iterator<Item = (usize, &Note)> {
    notes.iter().scan(0, |depth, (_, note)| {
        let own = *depth + usize::from(*note == Note::Open);
        *depth = own.saturating_sub(usize::from(*note == Note::Close));
        Some((own, note))
    })
}

/// Which of the [`USUAL_MARKS`] this is, in either spelling.
pub(super) fn usual_mark(mark: &str) -> Option<usize> {
    match mark.strip_prefix('$') {
        Some(nag) => nag.parse::<usize>().ok()?.checked_sub(1).filter(|&it| it < USUAL_MARKS.len()),
        None => USUAL_MARKS.iter().position(|it| *it == mark),
    }
}
