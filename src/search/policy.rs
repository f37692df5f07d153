//! What the search needs to know about a game beyond its rules.

use super::leader::Leader;
use super::margins::Margins;
use super::probcut::Forecast;
use super::request::{Depth, MAX_DEPTH};
use super::score::Score;
use super::table::TtLayout;
use crate::game::{Goal, Position};
use crate::platform::cpu::Cpu;

/// How one game is searched.
pub(crate) trait Policy: Position {
    /// The size of the table that `history_slot` indexes.
    const HISTORY_SLOTS: usize;

    /// Half the width of the first window around the previous depth's score.
    const ASPIRATION: i32;

    const TT_LAYOUT: TtLayout = TtLayout::SearchOnly;

    /// The score of a position without moves.
    fn final_score(&self, goal: Goal) -> Score;

    /// Whether an evaluation can be trusted here. If not, the search goes on past its horizon.
    fn is_quiet(&self, cpu: impl Cpu) -> bool;

    /// Whether the opponent could capture, if it were to move.
    #[inline(always)]
    fn is_threatened(&self) -> bool {
        false
    }

    /// Whether `mv` may change the evaluation by more than any margin.
    #[inline(always)]
    fn is_sharp(&self, _cpu: impl Cpu, _mv: Self::Move) -> bool {
        true
    }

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

    /// What an evaluation of the position after a move adds to its priority, for each step of score.
    #[inline(always)]
    fn foresight(_depth: Depth) -> i32 {
        0
    }

    /// Whether `score`, if a search finds it, is the true result.
    fn is_proof(score: Score) -> bool;

    /// In a game with a solver, the depth at which a search would see every line to its end.
    fn plies_to_end(&self) -> Option<Depth> {
        None
    }

    /// The last depth before the solver takes over, if the limits allow a search to the end.
    /// It is asked again after each depth, with the score.
    fn last_depth_before_solving(&self, _score: Score) -> Depth {
        MAX_DEPTH
    }

    /// Takes the search over from there.
    fn solve<E: Evaluator<Self>>(_: impl Cpu, _: &mut Leader<Self, E>) {}
}

/// Estimates quiet positions.
pub(crate) trait Evaluator<P>: Sync {
    /// Whatever is cheaper to carry from move to move than to work out from the position.
    type State: Copy;

    /// How the search is pruned and extended, where that goes by margins and not by forecasts.
    const MARGINS: Option<Margins> = None;

    fn state(&self, position: &P) -> Self::State;

    /// The state of `after`, given that of the position one move before it.
    fn update(&self, state: &Self::State, before: &P, after: &P) -> Self::State;

    fn evaluate(&self, cpu: impl Cpu, position: &P, state: &Self::State) -> Score;

    /// How a search to `depth` is foretold.
    #[inline(always)]
    fn forecast(&self, _position: &P, _depth: Depth) -> Option<Forecast> {
        None
    }
}
