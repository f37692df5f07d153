//! The only place that lists the games.

use std::fmt;
use std::str::FromStr;

use thiserror::Error;

use super::searcher::{Engine, Searcher};
use crate::draughts::{self, Checkers, International};
use crate::game::Goal;
use crate::othello;
use crate::text::quoted;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Variant {
    Othello,
    Checkers,
    International,
}

#[derive(Debug, Error)]
pub(crate) enum UnknownGame {
    #[error("draughts can mean two games: say checkers (English, 8x8) or international (10x10)")]
    Ambiguous,
    #[error("unknown game {0}: choose othello, checkers or international")]
    Other(String),
}

impl Variant {
    pub(crate) const ALL: [Self; 3] = [Self::Othello, Self::Checkers, Self::International];

    /// A game at its start, with the means to search it.
    pub(crate) fn engine(self, goal: Goal) -> Box<dyn Engine> {
        match self {
            Self::Othello => Searcher::<othello::Board, _>::boxed(goal, othello::Classic(goal)),
            Self::Checkers => {
                Searcher::<draughts::Board<Checkers>, _>::boxed(goal, draughts::Classic(goal))
            }
            Self::International => {
                Searcher::<draughts::Board<International>, _>::boxed(goal, draughts::Classic(goal))
            }
        }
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
            Self::Othello => "othello",
            Self::Checkers => "checkers",
            Self::International => "international",
        })
    }
}
