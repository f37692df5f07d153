//! Pruning by fixed margins, for games in which a sacrifice may turn any evaluation round.
//!
//! A side that is ahead is pruned on a narrow margin. One that is behind may be in the middle of a
//! combination, so it needs a wider margin, and always gets to try its tactical moves.

use super::params::Params;
use super::probcut::{Cutoff, ProbCut};
use super::score::{Depth, Score};

/// Which quiet moves of a node are left out.
#[derive(Clone, Copy)]
pub(super) struct Futility {
    /// Those that come after so many moves.
    pub(super) after: usize,
    /// The most that they are taken to score.
    pub(super) bound: Score,
}

impl Futility {
    pub(super) const NONE: Self = Self { after: usize::MAX, bound: Score::DRAW };
}

impl Params {
    /// Whether the evaluation is so far above alpha that a shallow node need not be searched.
    #[inline(always)]
    pub(super) fn is_reverse_futile(&self, eval: Score, alpha: Score, depth: Depth) -> bool {
        depth <= self.futility_depth
            && eval > alpha + self.reverse_futility + self.reverse_futility_ply * depth
    }

    /// Futility pruning where the evaluation is far below alpha, and late move pruning where it is
    /// below at all.
    #[inline(always)]
    pub(super) fn futility(&self, eval: Score, alpha: Score, depth: Depth) -> Futility {
        let bound = eval + self.futility + self.futility_ply * depth;
        if depth > self.futility_depth || eval > alpha {
            Futility::NONE
        } else if bound <= alpha {
            Futility { after: 0, bound }
        } else {
            let after = (self.late_moves + self.late_moves_ply * depth) as usize / 4;
            Futility { after, bound: alpha }
        }
    }

    /// The shallow search to try, unless the evaluation is too near to alpha for it to succeed.
    #[inline(always)]
    pub(super) fn probcut(&self, eval: Score, alpha: Score, depth: Depth) -> Option<ProbCut> {
        if depth <= self.futility_depth {
            return None;
        }
        let high = alpha + self.probcut_high + self.probcut_high_ply * depth;
        let low = alpha - self.probcut_low - self.probcut_low_ply * depth;
        let shallow = (depth * self.probcut_depth / 100).min(depth - 2);
        if eval > high - self.probcut_gain && shallow > 0 {
            Some(ProbCut { cutoff: Cutoff::FailHigh, depth: shallow, bound: high })
        } else if eval <= low && shallow > 1 {
            Some(ProbCut { cutoff: Cutoff::FailLow, depth: shallow, bound: low })
        } else {
            None
        }
    }
}
