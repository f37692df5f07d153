//! How Othello is searched.
//!
//! A pass costs no depth and nothing is extended or reduced. So a search as deep as the number of
//! empty squares sees every game to its end, and so did any table entry that is deep enough for it.

use super::board::{Board, CORNERS, Move};
use super::classic::X_SQUARES;
use super::solver::{self, Solver};
use crate::cpu::Cpu;
use crate::game::{Goal, Position, bit};
use crate::search::{Depth, Policy, Score};

/// The score of a game won by all 64 discs.
const WIPE_OUT: i32 = 64 * Score::UNIT;

/// Solving costs about as much as a search that stops this many plies short of the end.
const SOLVE_LEAD: Depth = 10;

impl Board {
    /// An evaluation as a score. It stays short of a wipe-out, so that one is always a proof.
    #[inline(always)]
    pub(super) fn estimate(hundredths: i32) -> Score {
        Score::new(hundredths.clamp(1 - WIPE_OUT, WIPE_OUT - 1))
    }
}

impl Policy for Board {
    const HISTORY_SLOTS: usize = 2 * 64;
    const ASPIRATION: i32 = 150;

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
    fn priority(&self, cpu: impl Cpu, mv: Move, depth: Depth) -> i32 {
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
    fn cost(&self, mv: Move, _choices: usize) -> Depth {
        Depth::from(mv != Move::PASS)
    }

    #[inline(always)]
    fn solve(&self, cpu: impl Cpu, goal: Goal, alpha: Score, depth: Depth) -> Option<(Score, u64)> {
        if self.discs.empties() > depth.min(solver::MAX_EMPTIES) {
            return None;
        }
        let mut solver = Solver::new(cpu, goal);
        let discs = solver.test(self.discs, alpha.get().div_euclid(Score::UNIT));
        Some((Score::new(discs * Score::UNIT), solver.nodes - 1))
    }

    fn next_depth(&self, done: Depth, limit: Depth) -> Depth {
        let empties = self.discs.empties();
        if done > 0 && done + SOLVE_LEAD >= empties && limit >= empties {
            empties
        } else {
            done + 1
        }
    }

    fn is_proof(&self, score: Score, depth: Depth) -> bool {
        depth >= self.discs.empties() || score.get().abs() == WIPE_OUT
    }
}
