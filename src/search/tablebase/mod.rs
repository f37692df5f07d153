//! The tablebase probe, and choosing a move when the root is in the tablebase.

mod distance;
mod material;
mod root;
mod wdl;

use crate::game::Setup;

pub(super) use distance::Distances;
pub(super) use root::probe_root;
pub(super) use wdl::Repeats;
pub(crate) use wdl::{Probe, Wdl};

pub(crate) trait Tablebase: Send + Sync {
    /// No position with more pieces is known.
    fn max_pieces(&self) -> u32;

    fn probe(&self, position: Setup) -> Probe;
}
