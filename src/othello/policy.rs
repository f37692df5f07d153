//! How Othello is searched.

use super::board::{Board, CORNERS, Move, X_SQUARES};
use super::params::{PARAMS, TUNING_STEPS};
use crate::game::{Goal, Key, bit};
use crate::platform::cpu::Cpu;
use crate::search::{Depth, Params, Policy, Score};

/// The score of a game won by all 64 discs.
const WIPE_OUT: i32 = 64 * Score::UNIT;

/// The evaluation beyond which scores are squeezed.
const SQUEEZED: i32 = 56 * Score::UNIT;

/// The top and bottom edges, and those at the sides, each with the X squares.
const EDGES: [u64; 2] = [0xff00_0000_0000_00ff | X_SQUARES, 0x8181_8181_8181_8181 | X_SQUARES];
/// No game from the usual start plays on this square, so a pass has its history.
const PASS_SLOT: usize = 27;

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
    const PARAMS: Params = PARAMS;
    const TUNING_STEPS: Params = TUNING_STEPS;

    #[inline(always)]
    fn final_score(&self, goal: Goal) -> Score {
        Score::new(goal.sign() * self.discs.margin() * Score::UNIT)
    }

    #[inline(always)]
    fn is_quiet(&self, _: impl Cpu) -> bool {
        self.discs.empty() != 0 && self.discs.own != 0
    }

    #[inline(always)]
    fn history_slot(&self, mv: Move) -> u8 {
        mv.square().unwrap_or(PASS_SLOT) as u8
    }

    #[inline(always)]
    fn correction_keys(&self) -> [Key; 2] {
        let key =
            |edges| Key::of::<0>(self.discs.own & edges) ^ Key::of::<1>(self.discs.other & edges);
        [key(EDGES[0]), key(EDGES[1])]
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
    fn is_reducible(&self, _: Move) -> bool {
        true
    }

    #[inline(always)]
    fn is_proof(score: Score) -> bool {
        score.get().abs() >= WIPE_OUT
    }
}
