//! The small network that turns the features of a position into a score, in integers.
//!
//! Each feature has an *embedding*, a short vector. The embeddings of a position are summed in two
//! halves, and a *head* for the phase of the game reads the sums. A plain sum of weights could not
//! know that a spare move is worth little beside five others, or a man much less in a drawn ending.

use std::collections::BTreeMap;

use super::shape::{Embedding, LANES, Shape, Vector};
use crate::search::Params;

/// Named lists of figures that tune the search to a network, such as ProbCut's deviations.
pub(crate) type Calibration = BTreeMap<String, Vec<f64>>;

#[derive(Clone, PartialEq)]
pub(crate) struct Network {
    pub(crate) shape: Shape,
    /// Each feature has as many as its width needs, one after another.
    pub(crate) embeddings: Vec<Embedding>,
    pub(crate) heads: Vec<Vector>,
    pub(crate) calibration: Calibration,
}

impl Network {
    /// The parameters of the search: those of the calibration, and else the game's `usual` ones.
    pub(crate) fn params(&self, usual: Params) -> Params {
        let tuned = |name: &str| Some(*self.calibration.get(name)?.first()? as i32);
        usual.map(|name, value| tuned(name).unwrap_or(value))
    }

    /// Whether the fast path can evaluate it.
    #[inline(always)]
    pub(crate) fn is_narrow(&self) -> bool {
        self.shape.width == LANES && self.shape.hidden <= 2 * LANES
    }

    pub(crate) fn feature_count(&self) -> usize {
        self.embeddings.len() * LANES / self.shape.width
    }
}
