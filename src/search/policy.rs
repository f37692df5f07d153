//! What the search needs to know about a game beyond its rules.

use super::probcut::Sigmas;
use super::pruning::Margins;
use super::score::{Depth, Score};
use crate::game::{Goal, Position};
use crate::platform::cpu::Cpu;

/// How one game is searched.
pub(crate) trait Policy: Position {
    /// The size of the history table, which `history_slot` indexes.
    const HISTORY_SLOTS: usize;

    /// Half the width of the first aspiration window.
    const ASPIRATION: i32;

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

    /// Where the history heuristic counts the cut-offs of `mv`.
    fn history_slot(&self, mv: Self::Move) -> usize;

    /// Higher is tried sooner. The move's history, within ±16,384, is added to it.
    fn order_score(&self, cpu: impl Cpu, mv: Self::Move, depth: Depth) -> i32;

    /// The weight in move ordering of the evaluation after the move. At 0 it is not computed.
    #[inline(always)]
    fn order_eval_weight(_depth: Depth) -> i32 {
        0
    }

    /// The depth that `mv` uses up, as one of `move_count` legal moves.
    #[inline(always)]
    fn depth_cost(&self, _mv: Self::Move, _move_count: usize) -> Depth {
        1
    }

    /// Late move reductions (LMR): how much less deeply `mv` is searched at first, after `tried`
    /// other moves.
    #[inline(always)]
    fn late_move_reduction(
        &self,
        _mv: Self::Move,
        _depth: Depth,
        _tried: usize,
        _pv: bool,
    ) -> Depth {
        0
    }
}

/// The static evaluation of quiet positions, and how far the search may trust it.
pub(crate) trait Evaluator<P>: Sync {
    /// What is updated incrementally from move to move.
    type State: Copy;

    fn state(&self, position: &P) -> Self::State;

    /// The state of `after`, given that of the position one move before it.
    fn update(&self, state: &Self::State, before: &P, after: &P) -> Self::State;

    fn evaluate(&self, cpu: impl Cpu, position: &P, state: &Self::State) -> Score;

    /// For an evaluation that is pruned by fixed margins.
    #[inline(always)]
    fn margins(&self) -> Option<&Margins> {
        None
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
