//! A position as plain data: the form in which it crosses layers and is stored in files.

use super::{ByColor, Color};

/// A position of any game. Bit 0 of a set is a1 or square 1, whatever the board's inner layout is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Setup {
    pub(crate) pieces: ByColor<u64>,
    /// The kings of both sides. Othello has none. Above the squares, Frisian draughts has its counts of
    /// kings' moves here.
    pub(crate) kings: u64,
    pub(crate) turn: Color,
}

impl Setup {
    pub(crate) fn from_sets([black, white, kings]: [u64; 3], turn: Color) -> Self {
        Self { pieces: ByColor { black, white }, kings, turn }
    }

    /// The sets of squares in the order in which files have them.
    pub(crate) fn sets(self) -> [u64; 3] {
        [self.pieces.black, self.pieces.white, self.kings]
    }
}
