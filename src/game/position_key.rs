//! One key for all the positions that are the same but for a symmetry.

use super::{Color, Packing, Setup};

/// The sets of squares of the least of them that has Black to move. Unlike a hash key it never
/// collides, and the position can be made from it again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct PositionKey([u64; 3]);

impl PositionKey {
    pub(crate) fn of<P: Packing>(position: &P) -> Self {
        let for_black =
            position.symmetries().into_iter().filter(|image| image.turn() == Color::Black);
        Self(for_black.map(|image| image.setup().sets()).min().unwrap_or_default())
    }

    /// `None` if it is of no position of this game.
    pub(crate) fn position<P: Packing>(self) -> Option<P> {
        P::from_setup(Setup::from_sets(self.0, Color::Black))
            .filter(|position| Self::of(position) == self)
    }

    /// Black's pieces, White's, and the kings.
    pub(crate) fn sets(self) -> [u64; 3] {
        self.0
    }

    pub(crate) fn to_bytes(self) -> [u8; 24] {
        bytemuck::cast(self.0.map(u64::to_le_bytes))
    }

    pub(crate) fn from_bytes(bytes: [u8; 24]) -> Self {
        Self(bytemuck::cast::<_, [[u8; 8]; 3]>(bytes).map(u64::from_le_bytes))
    }
}
