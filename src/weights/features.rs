//! A trained evaluation as the trainer sees it.

use crate::search::{Evaluator, Policy};

/// An evaluation is the sum of each feature's amount times its weight. A feature has a weight at
/// each of a few knots along the game, and between two knots they are blended.
pub(crate) trait Features: Policy {
    type Trained: Evaluator<Self> + Send;

    /// Names the meaning and order of the features. Any change to either needs a new name.
    const PATTERN_SET: &str;
    const KNOTS: usize;
    /// How many steps of a stored weight make one step of a score.
    const RESOLUTION: i32;
    const LINK: Link;

    fn feature_count() -> usize;

    /// Where the position lies among the knots, from 0 to `KNOTS - 1`.
    fn phase(&self) -> f32;

    /// Calls `visit` with each feature of the position and its amount, for the side to move.
    fn features(&self, visit: impl FnMut(usize, i32));

    /// The evaluation with these weights: every knot of the first feature, then of the next.
    fn trained(weights: Vec<i16>) -> Self::Trained;
}

/// What a score predicts. The scale, in steps of a score, is about the error of a good evaluation.
#[derive(Clone, Copy)]
pub(crate) enum Link {
    /// The final margin.
    Margin { scale: f32 },
    /// The expected points, through the logistic function.
    Odds { scale: f32 },
}

impl Link {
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
