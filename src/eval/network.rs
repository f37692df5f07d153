//! The small network that turns the features of a position into a score, in integers.
//!
//! Each feature has an *embedding*, a short vector. The embeddings of a position are summed in two
//! halves, and a *head* for the phase of the game reads the sums. A plain sum of weights could not
//! know that a spare move is worth little beside five others, or a man much less in a drawn ending.

use std::collections::BTreeMap;

use super::kernels;
use super::shape::{Embedding, Head, Shape, VALUE_BITS, Vector, WEIGHT_BITS};
use crate::platform::cpu::Cpu;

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
    /// Whether the fast path can evaluate it.
    #[inline(always)]
    pub(crate) fn is_standard(&self) -> bool {
        self.shape == Shape::standard(self.shape.phases)
    }

    /// The output for the summed embeddings, where 1 is worth `scale`. `shape` must be the network's
    /// own. The fast path passes it as a constant, so that the loops are unrolled.
    #[inline(always)]
    pub(super) fn output(
        &self,
        cpu: impl Cpu,
        (shape, phase): (Shape, usize),
        sums: &mut [Vector],
        scale: f32,
    ) -> i32 {
        let output = kernels::output(cpu, Head::new(shape, &self.heads, phase), sums);
        ((i64::from(output) * scale as i64) >> (VALUE_BITS + WEIGHT_BITS)) as i32
    }
}
