//! The tablebase probe, and choosing a move when the root is in the tablebase.

mod distance;
mod material;
mod root;
mod wdl;

use crate::game::{Position, Setup};

pub(super) use distance::Distances;
pub(super) use root::probe_root;
pub(super) use wdl::Repeats;
pub(crate) use wdl::{Probe, Wdl};

pub(crate) trait Tablebase: Send + Sync {
    /// No position with more pieces is known.
    fn max_pieces(&self) -> u32;

    fn probe(&self, position: Setup) -> Probe;
}

impl dyn Tablebase + '_ {
    /// Nothing if the position has too many pieces.
    pub(super) fn probe_if_held(&self, position: &impl Position) -> Option<Probe> {
        (position.pieces() <= self.max_pieces()).then(|| self.probe(position.setup()))
    }
}
