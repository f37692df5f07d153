//! One name for all the positions that are the same but for a symmetry.

use super::{Color, Packing};

/// The sets of squares of one of them, which has Black to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct PositionKey([u64; 3]);

impl PositionKey {
    pub(crate) fn of<P: Packing>(position: &P) -> Self {
        let for_black = position.images().into_iter().filter(|image| image.turn() == Color::Black);
        Self(for_black.map(|image| image.sets()).min().unwrap_or_default())
    }

    /// `None` if it is of no position of this game.
    pub(crate) fn position<P: Packing>(self) -> Option<P> {
        P::from_sets(self.0, Color::Black).filter(|position| Self::of(position) == self)
    }

    pub(crate) fn to_bytes(self) -> [u8; 24] {
        bytemuck::cast(self.0.map(u64::to_le_bytes))
    }

    pub(crate) fn from_bytes(bytes: [u8; 24]) -> Self {
        Self(bytemuck::cast::<_, [[u8; 8]; 3]>(bytes).map(u64::from_le_bytes))
    }
}
