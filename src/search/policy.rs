//! What the search needs to know about a game beyond its rules.

use super::request::Depth;
use super::score::Score;
use crate::cpu::Cpu;
use crate::game::{Goal, Position};

/// How one game is searched.
pub(crate) trait Policy: Position {
    /// The size of the table that `history_slot` indexes.
    const HISTORY_SLOTS: usize;

    /// Half the width of the first window around the previous depth's score.
    const ASPIRATION: i32;

    /// The score of a position without moves.
    fn final_score(&self, goal: Goal) -> Score;

    /// Whether an evaluation can be trusted here. If not, the search goes on past its horizon.
    fn is_quiet(&self, cpu: impl Cpu) -> bool;

    /// Moves that share a slot share their record of cut-offs.
    fn history_slot(&self, mv: Self::Move) -> usize;

    /// Higher is tried sooner. The move's history, within ±16,384, is added to it.
    fn priority(&self, cpu: impl Cpu, mv: Self::Move, depth: Depth) -> i32;

    /// The depth that `mv` uses up, as one of `choices` legal moves.
    #[inline(always)]
    fn cost(&self, _mv: Self::Move, _choices: usize) -> Depth {
        1
    }

    /// How much less deeply `mv` is tried at first, after `tried` other moves.
    #[inline(always)]
    fn reduction(&self, _mv: Self::Move, _depth: Depth, _tried: usize, _on_pv: bool) -> Depth {
        0
    }

    /// A specialised solver's answer to the null window above `alpha`, and the nodes it took.
    #[inline(always)]
    fn solve(&self, _: impl Cpu, _: Goal, _alpha: Score, _depth: Depth) -> Option<(Score, u64)> {
        None
    }

    /// The depth to search after `done`, which is below `limit`.
    fn next_depth(&self, done: Depth, _limit: Depth) -> Depth {
        done + 1
    }

    /// Whether `score`, from a finished search of this position to `depth`, is the true result.
    fn is_proof(&self, score: Score, depth: Depth) -> bool;
}

/// Estimates quiet positions.
pub(crate) trait Evaluator<P>: Sync {
    /// Whatever is cheaper to carry from move to move than to work out from the position.
    type State: Copy;

    fn state(&self, position: &P) -> Self::State;

    /// The state of `after`, given that of the position one move before it.
    fn update(&self, state: &Self::State, before: &P, after: &P) -> Self::State;

    fn evaluate(&self, cpu: impl Cpu, position: &P, state: &Self::State) -> Score;
}
