//! What the players aim for, and how a game ended.

use std::fmt;

use super::{ByColor, Color};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Goal {
    Win,
    /// The same moves with the result turned round.
    Lose,
}

impl Goal {
    pub(crate) fn losing_if(losing: bool) -> Self {
        if losing { Self::Lose } else { Self::Win }
    }

    /// The factor that turns an advantage in the ordinary game into one under this goal.
    #[inline(always)]
    pub(crate) fn sign(self) -> i32 {
        match self {
            Self::Win => 1,
            Self::Lose => -1,
        }
    }

    /// The game with this goal, as `newgame` takes it.
    pub(crate) fn title(self, game: impl fmt::Display) -> String {
        match self {
            Self::Win => game.to_string(),
            Self::Lose => format!("{game} losing"),
        }
    }

    /// Who wins under this goal when `leader` would win the ordinary game.
    pub(crate) fn winner(self, leader: Color) -> Color {
        match self {
            Self::Win => leader,
            Self::Lose => !leader,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Outcome {
    pub(crate) winner: Option<Color>,
    pub(crate) reason: Reason,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Reason {
    /// The final count of Othello, with the empty squares given to the side that has more discs.
    Discs(ByColor<u32>),
    NoMove(Color),
    FirstKing,
    Repetition,
    MoveCount {
        plies: u32,
    },
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.winner {
            Some(color) => write!(f, "{color} wins ({})", self.reason),
            None => write!(f, "draw ({})", self.reason),
        }
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Discs(discs) => write!(f, "{}-{}", discs.black, discs.white),
            Self::NoMove(color) => write!(f, "{color} has no move"),
            Self::Repetition => write!(f, "third repetition"),
            Self::FirstKing => write!(f, "the first king"),
            Self::MoveCount { plies } => write!(f, "{plies} plies without progress"),
        }
    }
}
