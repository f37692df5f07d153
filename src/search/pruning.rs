//! Pruning and extending by fixed margins, for games in which a sacrifice may turn any evaluation
//! round.
//!
//! A side that is ahead is pruned on a narrow margin. One that is behind may be in the middle of a
//! combination, so it needs a wider margin, and always gets to try its tactical moves.

use super::probcut::{Cutoff, ProbCut};
use super::score::{Depth, Score};

/// Futility pruning applies up to this depth, and ProbCut beyond it.
const FUTILITY_MAX_DEPTH: Depth = 3;
/// How much ProbCut's shallow search may be hoped to add to the static evaluation.
const PROBCUT_GAIN: i32 = 20;

/// In hundredths of a man.
#[derive(Clone, Copy)]
pub(crate) struct Margin {
    pub(crate) base: i32,
    pub(crate) per_ply: i32,
}

impl Margin {
    #[inline(always)]
    fn at(self, depth: Depth) -> i32 {
        self.base + self.per_ply * depth
    }
}

/// The tunable numbers of one game's search.
#[derive(Clone, Copy)]
pub(crate) struct Margins {
    /// At the horizon, a threatened side gets one more ply if its evaluation is this near to alpha.
    pub(crate) threat_extension: Option<i32>,
    pub(crate) reverse_futility: Margin,
    pub(crate) futility: Margin,
    /// How far above or below alpha ProbCut's shallow search must end.
    pub(crate) probcut_high: Margin,
    pub(crate) probcut_low: Margin,
    /// Internal iterative reductions start at this depth.
    pub(crate) iir_min_depth: Depth,
    /// From `singular_min_depth`, the TT move is extended if all others are this much worse.
    pub(crate) singular: i32,
    pub(crate) singular_min_depth: Depth,
}

impl Margins {
    /// Whether the evaluation is so far above alpha that a shallow node need not be searched.
    #[inline(always)]
    pub(super) fn is_reverse_futile(&self, eval: Score, alpha: Score, depth: Depth) -> bool {
        depth <= FUTILITY_MAX_DEPTH && eval > alpha + self.reverse_futility.at(depth)
    }

    /// The most that a quiet move could score, if that is no more than alpha.
    #[inline(always)]
    pub(super) fn futility_bound(&self, eval: Score, alpha: Score, depth: Depth) -> Option<Score> {
        let bound = eval + self.futility.at(depth);
        (depth <= FUTILITY_MAX_DEPTH && bound <= alpha).then_some(bound)
    }

    /// The shallow search to try, unless the evaluation is too near to alpha for it to succeed.
    #[inline(always)]
    pub(super) fn probcut(&self, eval: Score, alpha: Score, depth: Depth) -> Option<ProbCut> {
        let (high, low) = (alpha + self.probcut_high.at(depth), alpha - self.probcut_low.at(depth));
        let shallow = depth * 2 / 5;
        if depth <= FUTILITY_MAX_DEPTH {
            None
        } else if eval > high - PROBCUT_GAIN {
            Some(ProbCut { cutoff: Cutoff::FailHigh, depth: shallow, bound: high })
        } else if eval <= low && shallow > 1 {
            Some(ProbCut { cutoff: Cutoff::FailLow, depth: shallow, bound: low })
        } else {
            None
        }
    }
}
