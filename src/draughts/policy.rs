//! How draughts is searched.

use super::board::{Board, Move};
use super::params::{PARAMS, TUNING_STEPS};
use super::rules::Rules;
use crate::game::{Goal, Key, Position, squares};
use crate::platform::cpu::Cpu;
use crate::search::{Depth, Params, Policy, Score, Solvable};

impl<R: Rules> Policy for Board<R> {
    const PARAMS: Params = PARAMS;
    const TUNING_STEPS: Params = TUNING_STEPS;

    #[inline(always)]
    fn final_score(&self, goal: Goal) -> Score {
        match goal {
            Goal::Win => -Score::WIN,
            Goal::Lose => Score::WIN,
        }
    }

    #[inline(always)]
    fn is_quiet(&self, _: impl Cpu) -> bool {
        self.capturers() == 0 && self.can_step() && !self.has_lost_to_a_king()
    }

    #[inline(always)]
    fn is_threatened(&self) -> bool {
        self.with_turn_passed().capturers() != 0
    }

    #[inline(always)]
    fn is_tactical(&self, cpu: impl Cpu, mv: Move) -> bool {
        let crowns = mv.0 & self.kings == 0 && mv.0 & R::GEOMETRY.crowning_row(self.turn) != 0;
        crowns || self.offers_capture(cpu, mv)
    }

    fn distance_from_pursuers(&self) -> i32 {
        let nearest = |king| squares(self.own).map(|piece| R::GEOMETRY.steps(king, piece)).min();
        squares(self.other & self.kings).filter_map(nearest).sum::<usize>() as i32
    }

    /// By the destination, the diagonal that leads there, and whether a king moves.
    #[inline(always)]
    fn history_slot(&self, mv: Move) -> u8 {
        let (from, to) = (self.origin(mv).trailing_zeros(), self.destination(mv).trailing_zeros());
        (128 * u32::from(self.origin(mv) & self.kings != 0) + 2 * to + (from ^ to) % 2) as u8
    }

    /// The men on each wing, and how many kings there are.
    #[inline(always)]
    fn correction_keys(&self) -> [Key; 2] {
        let left = const { R::GEOMETRY.left_half() };
        let men = |wing: u64| {
            let own = self.own & wing & !self.kings | u64::from(self.kings.count_ones()) << 58;
            Key::of::<0>(own) ^ Key::of::<1>(self.other & wing & !self.kings)
        };
        [men(left), men(!left)]
    }

    #[inline(always)]
    fn order_score(&self, cpu: impl Cpu, mv: Move, _: Depth) -> i32 {
        let victims = self.victims(mv);
        let gain = (victims.count_ones() + (victims & self.kings).count_ones()) as i32;
        16_384 * gain - 6000 * i32::from(self.offers_capture(cpu, mv))
    }

    /// A forced move is free, so that a combination is seen to its end.
    #[inline(always)]
    fn depth_cost(&self, _: Move, move_count: usize) -> Depth {
        Depth::from(move_count > 1)
    }

    /// Late move reductions spare captures.
    #[inline(always)]
    fn is_reducible(&self, mv: Move) -> bool {
        self.victims(mv) == 0
    }

    #[inline(always)]
    fn is_proof(score: Score) -> bool {
        score.plies_to_end().is_some()
    }
}

impl<R: Rules> Solvable for Board<R> {}

impl<R: Rules> Board<R> {
    #[inline(always)]
    fn offers_capture(&self, cpu: impl Cpu, mv: Move) -> bool {
        self.after(cpu, mv).capturers() != 0
    }
}
