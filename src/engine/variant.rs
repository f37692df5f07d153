//! The only place that lists the games.

use std::fmt;
use std::str::FromStr;

use thiserror::Error;

use super::playable::{Builtin, Playable};
use super::searcher::{Engine, Searcher};
use crate::draughts::{self, Checkers, International};
use crate::game::{Goal, Position};
use crate::othello;
use crate::search::Tenancy;
use crate::text::quoted;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Variant {
    Othello,
    Checkers,
    International,
}

/// Work that is generic over the game.
pub(crate) trait ForGame {
    type Output;

    fn run<P: Playable>(self) -> Self::Output;
}

macro_rules! playable {
    ($board:ty, $classic:path, $weights:literal) => {
        impl Playable for $board {
            type Classic = $classic;

            fn classic(goal: Goal) -> $classic {
                $classic(goal)
            }

            fn builtin() -> &'static Builtin<Self> {
                static BUILTIN: Builtin<$board> = Builtin::new(include_bytes!($weights));
                &BUILTIN
            }
        }
    };
}

playable!(othello::Board, othello::Classic, "../othello/data/othello.weights");
playable!(draughts::Board<Checkers>, draughts::Classic, "../draughts/data/checkers.weights");
playable!(
    draughts::Board<International>,
    draughts::Classic,
    "../draughts/data/international.weights"
);

#[derive(Debug, Error)]
pub(crate) enum UnknownGame {
    #[error("draughts can mean two games: say checkers (English, 8x8) or international (10x10)")]
    Ambiguous,
    #[error("unknown game {0}: choose othello, checkers or international")]
    Other(String),
}

impl Variant {
    pub(crate) const ALL: [Self; 3] = [Self::Othello, Self::Checkers, Self::International];

    /// Does `task` with this game's own types.
    pub(crate) fn apply<T: ForGame>(self, task: T) -> T::Output {
        match self {
            Self::Othello => task.run::<othello::Board>(),
            Self::Checkers => task.run::<draughts::Board<Checkers>>(),
            Self::International => task.run::<draughts::Board<International>>(),
        }
    }

    /// A game at its start, which searches with the classic evaluation.
    pub(crate) fn engine(self, goal: Goal) -> Box<dyn Engine> {
        struct Start(Goal);
        impl ForGame for Start {
            type Output = Box<dyn Engine>;

            fn run<P: Playable>(self) -> Box<dyn Engine> {
                Box::new(Searcher::<P>::new(self.0))
            }
        }
        self.apply(Start(goal))
    }

    pub(crate) fn tenancy(self) -> Tenancy {
        struct Ask;
        impl ForGame for Ask {
            type Output = Tenancy;

            fn run<P: Playable>(self) -> Tenancy {
                P::TENANCY
            }
        }
        self.apply(Ask)
    }

    /// The squares along one side of the board.
    pub(crate) fn board_size(self) -> usize {
        match self {
            Self::Othello | Self::Checkers => 8,
            Self::International => 10,
        }
    }
}

impl FromStr for Variant {
    type Err = UnknownGame;

    fn from_str(name: &str) -> Result<Self, UnknownGame> {
        match name.to_ascii_lowercase().as_str() {
            "othello" | "reversi" => Ok(Self::Othello),
            "checkers" | "english" | "american" => Ok(Self::Checkers),
            "international" => Ok(Self::International),
            "draughts" => Err(UnknownGame::Ambiguous),
            _ => Err(UnknownGame::Other(quoted(name))),
        }
    }
}

impl fmt::Display for Variant {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(match self {
            Self::Othello => othello::Board::NAME,
            Self::Checkers => draughts::Board::<Checkers>::NAME,
            Self::International => draughts::Board::<International>::NAME,
        })
    }
}
