//! What the search needs to know about a game beyond its rules.

use super::params::Params;
use super::probcut::Sigmas;
use super::score::{Depth, Score};
use crate::game::{Goal, Key, Position};
use crate::platform::cpu::Cpu;

/// How one game is searched.
pub(crate) trait Policy: Position {
    /// The parameters for weights that bring none of their own.
    const PARAMS: Params;
    /// How far SPSA shifts each parameter to measure its effect. At 0 it is not tuned.
    const TUNING_STEPS: Params;

    /// The score of a position without moves.
    fn final_score(&self, goal: Goal) -> Score;

    /// Whether `score`, if a search finds it, is the true result.
    fn is_proof(score: Score) -> bool;

    /// Whether the static evaluation can be trusted here. If not, the quiescence search goes on.
    fn is_quiet(&self, cpu: impl Cpu) -> bool;

    /// Whether the opponent could capture, if it were to move.
    #[inline(always)]
    fn is_threatened(&self) -> bool {
        false
    }

    /// Whether `mv` may change the evaluation by more than any futility margin.
    #[inline(always)]
    fn is_tactical(&self, _cpu: impl Cpu, _mv: Self::Move) -> bool {
        true
    }

    /// How many steps the opponent's kings are from the mover's pieces, in all.
    fn distance_from_pursuers(&self) -> i32 {
        0
    }

    /// Where the histories of the mover's colour count the cut-offs of `mv`.
    fn history_slot(&self, mv: Self::Move) -> u8;

    /// The keys of two parts of the position that many moves leave alone, for the correction history.
    fn correction_keys(&self) -> [Key; 2];

    /// Higher is tried sooner. The move's histories, each within ±16,384, are added to it.
    fn order_score(&self, cpu: impl Cpu, mv: Self::Move, depth: Depth) -> i32;

    /// The depth that `mv` uses up, as one of `move_count` legal moves.
    #[inline(always)]
    fn depth_cost(&self, _mv: Self::Move, _move_count: usize) -> Depth {
        1
    }

    /// Whether late move reductions (LMR) may apply to `mv`.
    #[inline(always)]
    fn is_reducible(&self, _mv: Self::Move) -> bool {
        false
    }
}

/// The static evaluation of quiet positions, and how far the search may trust it.
pub(crate) trait Evaluator<P>: Sync {
    /// What is updated incrementally from move to move.
    type State: Copy;

    fn state(&self, cpu: impl Cpu, position: &P) -> Self::State;

    /// The state of `after`, given that of the position one move before it.
    fn update(&self, cpu: impl Cpu, state: &Self::State, before: &P, after: &P) -> Self::State;

    fn evaluate(&self, cpu: impl Cpu, position: &P, state: &Self::State) -> Score;

    /// For a position that has no state yet.
    #[inline(always)]
    fn evaluate_from_scratch(&self, cpu: impl Cpu, position: &P) -> Score {
        self.evaluate(cpu, position, &self.state(cpu, position))
    }

    fn params(&self) -> Params;

    /// Whether it is pruned by the fixed margins of its parameters.
    #[inline(always)]
    fn has_margins(&self) -> bool {
        false
    }

    /// For an evaluation that is pruned by Multi-ProbCut: its errors against a search to `depth`.
    #[inline(always)]
    fn sigmas(&self, _position: &P, _depth: Depth) -> Option<Sigmas> {
        None
    }

    /// A list of figures that was fitted to this evaluation, such as a solver's ordering weights.
    fn calibration(&self, _name: &str) -> Option<&[f64]> {
        None
    }
}
