//! What a game tells its network about a position, and evaluating a network of any shape.

use super::kernels::{self, add_embedding};
use super::network::{Calibration, Network};
use super::shape::{Head, LANES, Shape, VALUE_BITS, Vector, WEIGHT_BITS};
use crate::game::Goal;
use crate::platform::cpu::{Cpu, Portable, dispatch};
use crate::search::{Evaluator, Params, Policy, Score};

/// Names the meaning and order of a game's features. Any change needs a new name.
#[derive(Clone, Copy)]
pub(crate) struct PatternSet {
    pub(crate) name: &'static str,
    pub(crate) features: usize,
}

pub(crate) trait Features: Policy {
    type Trained: Evaluator<Self> + Send;

    /// The hidden units of a new network.
    const HIDDEN: usize;
    /// The phases of a new network, and of every file of version 1.
    const PHASES: usize;
    const PREDICTION: Prediction;
    /// For the classic evaluation. They are never tuned, as the named levels rest on them.
    const CLASSIC_PARAMS: Params;

    /// From the first to the one that new networks have. Each adds features after those of the one
    /// before.
    fn pattern_sets() -> Vec<PatternSet>;

    fn feature_count() -> usize {
        Self::pattern_sets().last().map_or(0, |set| set.features)
    }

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

    /// The fast path: the output of a narrow network, whose embeddings the game has summed.
    #[inline(always)]
    fn narrow_output(&self, cpu: impl Cpu, network: &Network, mut halves: [Vector; 2]) -> i32 {
        let smallest = Shape::smallest(network.shape.phases);
        if network.shape == smallest {
            self.output(cpu, network, smallest, &mut halves)
        } else {
            self.output(cpu, network, Shape { hidden: 2 * LANES, ..smallest }, &mut halves)
        }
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
                    // A network of an earlier pattern set has no embeddings for the later features.
                    let embedding = network.embeddings.get(feature * parts..(feature + 1) * parts);
                    let embedding = embedding.unwrap_or_default();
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
