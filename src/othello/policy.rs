//! How Othello is searched. It has no late move reductions, which gain nothing beside ProbCut.

use super::board::{Board, CORNERS, Move, X_SQUARES};

use crate::game::{Goal, Position, bit};
use crate::platform::cpu::Cpu;
use crate::search::{Depth, Policy, Score};

/// The score of a game won by all 64 discs.
const WIPE_OUT: i32 = 64 * Score::UNIT;

/// The evaluation beyond which scores are squeezed.
const SQUEEZED: i32 = 56 * Score::UNIT;

/// From this depth a move's evaluation repays its cost in ordering, and counts this much.
const ORDER_EVAL_MIN_DEPTH: Depth = 4;
const ORDER_EVAL_WEIGHT: i32 = 120;

impl Board {
    /// An evaluation as a score. It stays short of a wipe-out, so that one is always a proof.
    /// Large ones are squeezed, since cutting them off would leave no move better than another.
    #[inline(always)]
    pub(super) fn estimate(hundredths: i32) -> Score {
        let (excess, room) = (hundredths.abs() - SQUEEZED, WIPE_OUT - 1 - SQUEEZED);
        if excess <= 0 {
            return Score::new(hundredths);
        }
        Score::new(hundredths.signum() * (WIPE_OUT - 1 - room * room / (excess + room)))
    }
}

impl Policy for Board {
    const HISTORY_SLOTS: usize = 2 * 64;
    const ASPIRATION: i32 = 120;

    #[inline(always)]
    fn final_score(&self, goal: Goal) -> Score {
        Score::new(goal.sign() * self.discs.margin() * Score::UNIT)
    }

    #[inline(always)]
    fn is_quiet(&self, _: impl Cpu) -> bool {
        self.discs.empty() != 0 && self.discs.own != 0
    }

    #[inline(always)]
    fn history_slot(&self, mv: Move) -> usize {
        self.turn() as usize * 64 + mv.square().unwrap_or(0)
    }

    #[inline(always)]
    fn order_score(&self, cpu: impl Cpu, mv: Move, depth: Depth) -> i32 {
        let Some(square) = mv.square() else { return 0 };
        let place = i32::from(bit(square) & CORNERS != 0) - i32::from(bit(square) & X_SQUARES != 0);
        // Next to the horizon, counting the replies costs as much as searching the move.
        let replies = match depth {
            ..=1 => 0,
            _ => self.discs.after_placing(cpu, square).weighted_mobility(cpu),
        };
        8192 * (2 * place - replies)
    }

    #[inline(always)]
    fn depth_cost(&self, mv: Move, _move_count: usize) -> Depth {
        Depth::from(mv != Move::PASS)
    }

    #[inline(always)]
    fn order_eval_weight(depth: Depth) -> i32 {
        if depth >= ORDER_EVAL_MIN_DEPTH { ORDER_EVAL_WEIGHT } else { 0 }
    }

    #[inline(always)]
    fn is_proof(score: Score) -> bool {
        score.get().abs() >= WIPE_OUT
    }
}
