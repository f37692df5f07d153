//! What a game tells its network about a position, and evaluating a network of any shape.

use super::kernels::{self, add_embedding};
use super::network::{Calibration, Network};
use super::shape::{Head, LANES, Shape, VALUE_BITS, Vector, WEIGHT_BITS};
use crate::game::Goal;
use crate::platform::cpu::{Cpu, Portable, dispatch};
use crate::search::{Evaluator, Policy, Score};

pub(crate) trait Features: Policy {
    type Trained: Evaluator<Self> + Send;

    /// Names the meaning and order of the features. Any change needs a new name.
    const PATTERN_SET: &str;
    /// The phases of a new network, and of every file of version 1.
    const PHASES: usize;
    const PREDICTION: Prediction;

    fn feature_count() -> usize;

    /// Which of so many `phases` the game is in.
    fn phase(&self, phases: usize) -> usize;

    /// The calibration of a new network, and of every file of version 1.
    fn default_calibration() -> Calibration {
        Calibration::new()
    }

    /// Calls `visit` with the half, 0 or 1, and the number of each feature of the position.
    fn features(&self, cpu: impl Cpu, visit: impl FnMut(usize, usize));

    /// The score that the network's output is added to.
    #[inline(always)]
    fn prior(&self, _: Goal) -> i32 {
        0
    }

    fn trained(network: Network, goal: Goal) -> Self::Trained;

    /// The classic evaluation, which is written by hand and needs no weights.
    fn classic_eval(&self, goal: Goal) -> Score;

    /// The output for the summed embeddings. `shape` must be the network's own. The fast path passes
    /// it as a constant, so that the loops are unrolled.
    #[inline(always)]
    fn output(&self, cpu: impl Cpu, network: &Network, shape: Shape, sums: &mut [Vector]) -> i32 {
        let head = Head::new(shape, &network.heads, self.phase(shape.phases));
        let output = i64::from(kernels::output(cpu, head, sums));
        ((output * Self::PREDICTION.scale() as i64) >> (VALUE_BITS + WEIGHT_BITS)) as i32
    }

    /// The fast path: the output of a standard network, whose embeddings the game has summed.
    #[inline(always)]
    fn standard_output(&self, cpu: impl Cpu, network: &Network, mut halves: [Vector; 2]) -> i32 {
        self.output(cpu, network, Shape::standard(network.shape.phases), &mut halves)
    }

    /// The output of a network of any shape. It is slower, as it lists the features from nothing.
    #[cold]
    #[inline(never)]
    fn general_output(&self, network: &Network) -> i32 {
        let (shape, parts) = (network.shape, network.shape.width / LANES);
        let sums = &mut [Vector::default(); 2 * Shape::MAX_LAYER / LANES][..2 * parts];
        dispatch!(|cpu| cpu.enter(
            #[inline(always)]
            || {
                self.features(cpu, |half, feature| {
                    let embedding = &network.embeddings[feature * parts..][..parts];
                    for (sum, part) in sums[half * parts..].iter_mut().zip(embedding) {
                        add_embedding(Portable, sum, part);
                    }
                });
                self.output(cpu, network, shape, sums)
            }
        ))
    }
}

/// What a score predicts. The scale, in steps of a score, is about the error of a good evaluation.
#[derive(Clone, Copy)]
pub(crate) enum Prediction {
    /// The final margin.
    Margin { scale: f32 },
    /// The expected points, through the logistic function.
    Odds { scale: f32 },
}

impl Prediction {
    #[inline(always)]
    pub(crate) fn scale(self) -> f32 {
        let (Self::Margin { scale } | Self::Odds { scale }) = self;
        scale
    }

    /// The prediction for a score in units of the scale. The opponent's is its negative.
    #[inline(always)]
    pub(crate) fn expectation(self, scaled: f32) -> f32 {
        match self {
            Self::Margin { .. } => scaled,
            Self::Odds { .. } => 1.0 / (1.0 + (-scaled).exp()) - 0.5,
        }
    }
}
