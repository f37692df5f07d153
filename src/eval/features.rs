//! A trained evaluation as the trainer sees it.

use super::network::Network;
use crate::game::Goal;
use crate::platform::cpu::Cpu;
use crate::search::{Evaluator, Policy};

/// What a [`Network`] is told about a position.
pub(crate) trait Features: Policy {
    type Trained: Evaluator<Self> + Send;

    /// Names the meaning and order of the features and phases. Any change needs a new name.
    const PATTERN_SET: &str;
    const PHASES: usize;
    const PREDICTION: Prediction;

    fn feature_count() -> usize;

    fn phase(&self) -> usize;

    /// Calls `visit` with the half, 0 or 1, and the number of each feature of the position.
    fn features(&self, cpu: impl Cpu, visit: impl FnMut(usize, usize));

    /// The score that the network's output is added to.
    #[inline(always)]
    fn prior(&self, _: Goal) -> i32 {
        0
    }

    fn trained(network: Network, goal: Goal) -> Self::Trained;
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
