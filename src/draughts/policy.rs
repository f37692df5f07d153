//! How draughts is searched.

use super::board::{Board, Move};
use super::rules::Rules;
use crate::cpu::Cpu;
use crate::game::Goal;
use crate::search::{Depth, Policy, Score};

impl<R: Rules> Policy for Board<R> {
    const HISTORY_SLOTS: usize = 2 * 64 * 64;
    const ASPIRATION: i32 = 15;

    #[inline(always)]
    fn final_score(&self, goal: Goal) -> Score {
        match goal {
            Goal::Win => -Score::WIN,
            Goal::Lose => Score::WIN,
        }
    }

    #[inline(always)]
    fn is_quiet(&self, _: impl Cpu) -> bool {
        self.capturers() == 0 && self.can_step()
    }

    #[inline(always)]
    fn history_slot(&self, mv: Move) -> usize {
        let (from, to) = (self.origin(mv).trailing_zeros(), self.destination(mv).trailing_zeros());
        (self.turn as usize * 64 + from as usize) * 64 + to as usize
    }

    #[inline(always)]
    fn priority(&self, _: impl Cpu, mv: Move, _: Depth) -> i32 {
        let victims = self.victims(mv);
        16_384 * (victims.count_ones() + (victims & self.kings).count_ones()) as i32
    }

    /// A forced move is free, so that a combination is seen to its end.
    #[inline(always)]
    fn cost(&self, _: Move, choices: usize) -> Depth {
        Depth::from(choices > 1)
    }

    #[inline(always)]
    fn reduction(&self, mv: Move, depth: Depth, tried: usize, on_pv: bool) -> Depth {
        let late = if on_pv { 3 } else { 2 };
        if depth < 3 || tried < late || self.victims(mv) != 0 {
            return 0;
        }
        1 + Depth::from(!on_pv && tried >= 5)
    }

    #[inline(always)]
    fn is_proof(score: Score) -> bool {
        score.plies_to_end().is_some()
    }
}
