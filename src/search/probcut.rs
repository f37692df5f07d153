//! ProbCut: skipping a deep search when the static evaluation or a shallow search all but shows
//! on which side of alpha it would end. With a fitted error for each depth and stage of the game,
//! this is Buro's Multi-ProbCut.

use super::score::{Depth, Score};

/// How far estimates must clear alpha, in percentages of their standard deviations.
#[derive(Clone, Copy)]
pub(crate) struct CutThresholds {
    pub(crate) of_static_eval: i32,
    pub(crate) of_shallow_search: i32,
    /// A shallow search seldom moves the score further than this from the static evaluation.
    pub(crate) reach: i32,
}

/// The side of a null window on which a node is pruned.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Cutoff {
    FailLow,
    FailHigh,
}

impl Cutoff {
    #[inline(always)]
    pub(super) fn of(score: Score, alpha: Score) -> Self {
        if score > alpha { Self::FailHigh } else { Self::FailLow }
    }

    /// The score of a node that is pruned in the null window above `alpha`.
    #[inline(always)]
    pub(super) fn score(self, alpha: Score) -> Score {
        alpha + i32::from(self == Self::FailHigh)
    }
}

/// A node is pruned with `cutoff` if a search to `depth` ends on that side of `bound`.
#[derive(Clone, Copy)]
pub(crate) struct ProbCut {
    pub(super) cutoff: Cutoff,
    pub(super) depth: Depth,
    pub(super) bound: Score,
}

/// The standard deviations of a deep search's score from the two cheaper estimates.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Sigmas {
    pub(crate) of_static_eval: i32,
    pub(crate) of_shallow_search: i32,
    /// The depth of the shallow search. At 0 there is none.
    pub(crate) shallow_depth: Depth,
}

impl Sigmas {
    /// ProbCut on the static evaluation alone.
    #[inline(always)]
    pub(crate) fn static_cutoff(
        self,
        eval: Score,
        alpha: Score,
        thresholds: CutThresholds,
    ) -> Option<Cutoff> {
        let is_clear = distance(eval, alpha) > thresholds.of_static_eval * self.of_static_eval;
        is_clear.then_some(Cutoff::of(eval, alpha))
    }

    /// The shallow search to try, unless the evaluation is too near to alpha for it to succeed.
    #[inline(always)]
    pub(crate) fn probcut(
        self,
        eval: Score,
        alpha: Score,
        thresholds: CutThresholds,
    ) -> Option<ProbCut> {
        let (margin, depth) =
            (thresholds.of_shallow_search * self.of_shallow_search, self.shallow_depth);
        let is_promising = distance(eval, alpha) >= margin - thresholds.reach * self.of_static_eval;
        let bound = if eval > alpha { alpha + margin / 100 } else { alpha - margin / 100 };
        (depth > 0 && is_promising).then_some(ProbCut {
            cutoff: Cutoff::of(eval, alpha),
            depth,
            bound,
        })
    }
}

/// Times 100, to be compared with percentages.
#[inline(always)]
fn distance(eval: Score, alpha: Score) -> i32 {
    100 * (eval.get() - alpha.get()).abs()
}
