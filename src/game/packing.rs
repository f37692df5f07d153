//! Positions as bytes, for files that must outlive any change of the board's inner layout.

use super::{Color, Position};

/// A position is its mover and a few sets of squares. Bit 0 of a set is a1, or square 1.
pub(crate) trait Packing: Position {
    /// The bytes of each set.
    const SET_BYTES: usize;
    const SETS: usize;

    /// Black's squares, White's, and in draughts the kings'.
    fn sets(&self) -> [u64; 3];

    /// `None` if the sets are no position.
    fn from_sets(sets: [u64; 3], turn: Color) -> Option<Self>;

    /// The position under each symmetry of the game, swapping the colours among them.
    fn images(&self) -> Vec<Self>;
}
