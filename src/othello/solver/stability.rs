//! Stability cut-offs: bounds on the score from the discs that can never be flipped.

use std::hint::select_unpredictable;

use super::types::BEST;
use crate::game::Goal;
use crate::othello::board::Discs;
use crate::othello::kernels;
use crate::platform::cpu::Cpu;

/// Below this threshold the mover needs so few stable discs that it pays to count them after each move.
const FEW_NEEDED: i32 = -20;
/// What all the stable discs that the mover needs add to a move's rank.
const FULL_BONUS: i32 = 5000;

/// A bound below the threshold, if the stable discs prove one.
#[inline(always)]
pub(super) fn upper_bound(
    cpu: impl Cpu,
    goal: Goal,
    (discs, empties): (Discs, i32),
    threshold: i32,
) -> Option<i32> {
    let lost = lost(goal, discs);
    // Each empty square keeps a few discs from being stable.
    if score_without(lost) + 4 * empties > threshold {
        return None;
    }
    Some(score_without(kernels::stable(cpu, lost, discs.empty()))).filter(|&most| most < threshold)
}

/// The enhanced stability cut-off: the stable discs after each move, counted before any is searched.
#[derive(Clone, Copy)]
pub(super) struct EnhancedStability {
    goal: Goal,
    bonus_a_point: i32,
}

impl EnhancedStability {
    /// `None` where it would cost more than it saves.
    #[inline(always)]
    pub(super) fn new(goal: Goal, threshold: i32) -> Option<Self> {
        (threshold < FEW_NEEDED)
            .then(|| Self { goal, bonus_a_point: FULL_BONUS / (threshold + BEST + 1).max(1) })
    }

    /// The least score of the move to `child`.
    #[inline(always)]
    pub(super) fn lower_bound(self, cpu: impl Cpu, child: Discs) -> i32 {
        -score_without(kernels::stable(cpu, lost(self.goal, child), child.empty()))
    }

    /// The nearer a move's lower bound is to the threshold, the sooner its tree ends in cut-offs.
    #[inline(always)]
    pub(super) fn rank_bonus(self, lower_bound: i32) -> i32 {
        self.bonus_a_point * (lower_bound + BEST)
    }
}

/// The discs that count against the mover.
#[inline(always)]
fn lost(goal: Goal, discs: Discs) -> u64 {
    select_unpredictable(goal == Goal::Win, discs.other, discs.own)
}

/// The score of a side that has all squares but these in its favour.
#[inline(always)]
fn score_without(lost: u64) -> i32 {
    BEST - 2 * lost.count_ones() as i32
}
