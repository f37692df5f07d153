//! What a search is asked for, and when it must end.

use super::score::Depth;
use super::time_manager::{Pondered, TimeBudget};

/// A search ends at the first limit that it meets, but in a real game it always finishes depth 1.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Limits {
    pub(crate) depth: Option<Depth>,
    pub(crate) nodes: Option<u64>,
    pub(crate) time: Option<TimeBudget>,
    pub(crate) pondered: Option<Pondered>,
    /// The solver ends after the first iteration that is this sure, in percent.
    pub(crate) confidence: Option<u8>,
    pub(crate) aim: Aim,
    /// Whether a position that the game has had only once may come again without being a draw. In
    /// play that would let the engine go round in circles, but a review must not charge a move for it.
    pub(crate) may_repeat_once: bool,
    /// The root moves that the full search leaves out.
    pub(crate) excluded: MoveSet,
    /// A textbook algorithm in place of the full search.
    pub(crate) algorithm: Option<Algorithm>,
}

impl Limits {
    /// The confidence of a proof.
    pub(crate) const CERTAIN: u8 = 100;

    pub(crate) fn to_depth(depth: Depth) -> Self {
        Self { depth: Some(depth), ..Self::default() }
    }

    pub(crate) fn multi_pv(self, lines: usize) -> Self {
        Self { aim: Aim::MultiPv(lines), ..self }
    }

    /// Whether the search is likely to be cut short, and its last estimate then used.
    pub(super) fn is_open_ended(self) -> bool {
        let has_budget = self.time.is_some() || self.nodes.is_some();
        matches!(self.aim, Aim::BestMove | Aim::MultiPv(_)) && (has_budget || self.depth.is_none())
    }

    /// How many of the best moves need a score.
    pub(crate) fn lines(self) -> usize {
        match self.aim {
            Aim::MultiPv(count) => count.max(1),
            Aim::BestMove | Aim::Proof | Aim::Wld => 1,
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Aim {
    #[default]
    BestMove,
    /// This many of the best moves, each with its score.
    MultiPv(usize),
    /// The result under perfect play, even where that takes more than deepening.
    Proof,
    /// Only whether it is a win, a loss or a draw. A solver's score then tells no more than that.
    Wld,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Algorithm {
    Minimax,
    Negamax,
    AlphaBeta,
}

/// Some of a position's first 128 moves, by their places in the generated list.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct MoveSet(u128);

impl MoveSet {
    /// From whether each move in turn is a member.
    pub(crate) fn of(members: impl Iterator<Item = bool>) -> Self {
        Self((0..u128::BITS).zip(members).map(|(place, is_in)| u128::from(is_in) << place).sum())
    }

    pub(crate) fn count(self) -> usize {
        self.0.count_ones() as usize
    }

    pub(super) fn contains(self, place: u32) -> bool {
        self.0.unbounded_shr(place) & 1 != 0
    }
}
