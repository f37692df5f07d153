//! ProbCut: leaving out a deep search whose side of alpha is all but known from cheaper estimates.

use super::request::Depth;
use super::score::Score;

// These three are percentages of a deviation.

/// From where the search trusts a forecast. Trusting early and going deeper wins matches.
pub(super) const CONFIDENCE: i32 = 66;
/// How much more is asked of the bare evaluation than of a probe.
const STATIC_DOUBT: i32 = 85;
/// A probe seldom moves the score further than this from the evaluation.
const PROBE_REACH: i32 = 50;

/// How far a deep search tends to land from cheaper estimates, as standard deviations.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Forecast {
    pub(crate) from_evaluation: i32,
    /// The depth of the probe, a shallow search. At 0 there is none.
    pub(crate) probe: Depth,
    pub(crate) from_probe: i32,
}

/// What an evaluation says about the side of alpha on which the search would end.
#[derive(Clone, Copy)]
pub(crate) enum Omen {
    Clear {
        is_above: bool,
    },
    /// It is clear if a search to `probe` ends on the same side of `bar`.
    Likely {
        is_above: bool,
        probe: Depth,
        bar: Score,
    },
    Unclear,
}

impl Forecast {
    /// `confidence` is the percentage of a deviation by which an estimate must clear alpha.
    #[inline(always)]
    pub(crate) fn read(self, evaluation: Score, alpha: Score, confidence: i32) -> Omen {
        let (is_above, distance) =
            (evaluation > alpha, 100 * (evaluation.get() - alpha.get()).abs());
        let margin = confidence * self.from_probe;
        if distance > (confidence + STATIC_DOUBT) * self.from_evaluation {
            Omen::Clear { is_above }
        } else if self.probe > 0 && distance >= margin - PROBE_REACH * self.from_evaluation {
            let bar = if is_above { alpha + margin / 100 } else { alpha - margin / 100 };
            Omen::Likely { is_above, probe: self.probe, bar }
        } else {
            Omen::Unclear
        }
    }
}
