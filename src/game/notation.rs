//! Positions and moves as text.

use std::fmt::Display;

use thiserror::Error;

use super::{Action, Color, Position, SquareNames};

/// How a game is written. `Display` gives the form that `read` takes back.
pub(crate) trait Notation: Position + Display {
    /// The squares along one side of the board.
    const SIZE: usize;
    const SQUARE_NAMES: SquareNames = SquareNames::Numbers;

    /// The number that an [`Action`] has for the square in a row and column from the top left. The
    /// light squares of draughts have none.
    fn square_at(row: usize, column: usize) -> Option<u8>;

    /// Reads a position as people paste it.
    fn read(text: &str) -> Result<Self, BadPosition>;

    /// The board for people, in lines without an empty one.
    fn diagram(&self) -> String;

    /// What stands on a square, by its number in an [`Action`].
    fn piece(&self, square: u8) -> Option<Piece>;

    /// A legal move in the shortest form that names only it.
    fn spell(&self, mv: Self::Move) -> Action;

    /// The same with every landing square.
    fn spell_in_full(&self, mv: Self::Move) -> Action {
        self.spell(mv)
    }

    /// The legal move that `action` names.
    fn interpret(&self, action: &Action) -> Result<Self::Move, Objection>;
}

/// A disc, a man or a king.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Piece {
    pub(crate) color: Color,
    pub(crate) is_king: bool,
}

#[derive(Debug, Error, PartialEq, Eq)]
#[error("bad position: {0}")]
pub(crate) struct BadPosition(pub(crate) String);

/// Why a move cannot be played.
#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Objection {
    Illegal(String),
    /// It could mean any of these.
    Ambiguous(Vec<Action>),
}
