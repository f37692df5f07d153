//! Pruning by fixed margins, for games in which a sacrifice may turn any evaluation round.
//!
//! A side that is ahead is soon believed. One that is behind may be in the middle of a combination,
//! so it needs a wider margin, and always gets to try its sharp moves.

use super::probcut::Omen;
use super::request::Depth;
use super::score::Score;

/// So many hundredths, and more for each ply of depth.
#[derive(Clone, Copy)]
pub(crate) struct Margin(pub(crate) i32, pub(crate) i32);

impl Margin {
    #[inline(always)]
    fn at(self, depth: Depth) -> i32 {
        self.0 + self.1 * depth
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Margins {
    /// At the horizon, a threat gets one more ply if the evaluation is this near to alpha.
    pub(crate) threat: i32,
    /// Near the horizon, an unthreatened side that is this far above alpha is not searched.
    pub(crate) safe: Margin,
    /// Near the horizon, a side that is this far below alpha tries only its sharp moves.
    pub(crate) futile: Margin,
    /// ProbCut: how far above or below alpha a shallow search must end to stand for the deep one.
    pub(crate) ahead: Margin,
    pub(crate) behind: Margin,
    /// The table's move is extended if all others are this much worse.
    pub(crate) singular: i32,
}

/// Up to this depth a node is near the horizon, and beyond it is probed.
const SHALLOW: Depth = 3;
/// From this depth, a node for which the table has no move is searched one ply less deeply.
pub(super) const UNGUIDED_DEPTH: Depth = 4;
pub(super) const SINGULAR_DEPTH: Depth = 8;
/// How much a probe may be hoped to add to the evaluation.
const PROBE_GAIN: i32 = 20;

impl Margins {
    #[inline(always)]
    pub(super) fn read(
        self,
        evaluation: Score,
        alpha: Score,
        depth: Depth,
        is_threatened: impl FnOnce() -> bool,
    ) -> Omen {
        let (lead, probe) = (evaluation.get() - alpha.get(), depth * 2 / 5);
        let (ahead, behind) = (self.ahead.at(depth), self.behind.at(depth));
        if depth <= SHALLOW {
            let is_safe = lead > self.safe.at(depth) && !is_threatened();
            if is_safe { Omen::Clear { is_above: true } } else { Omen::Unclear }
        } else if lead > ahead - PROBE_GAIN {
            Omen::Likely { is_above: true, probe, bar: alpha + ahead }
        } else if lead <= -behind && probe > 1 {
            Omen::Likely { is_above: false, probe, bar: alpha - behind }
        } else {
            Omen::Unclear
        }
    }

    /// The most that a quiet move could score, if that is no more than alpha.
    #[inline(always)]
    pub(super) fn futility(self, evaluation: Score, alpha: Score, depth: Depth) -> Option<Score> {
        Some(evaluation + self.futile.at(depth)).filter(|&hope| depth <= SHALLOW && hope <= alpha)
    }
}
