//! The only place that lists the games.

use std::fmt;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use thiserror::Error;

use std::sync::Arc;

use super::evaluation::{BadWeights, Builtin, Engine, Evaluation, Playable};
use super::game::Game;
use crate::draughts::{self, Checkers, International, Slices, TablebaseFolder};
use crate::game::{Color, GameState, Goal, Position, Setup};
use crate::othello;
use crate::platform::files;
use crate::platform::text::quoted;
use crate::search::TtLayout;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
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
    ($board:ty, $classic:path, $data:literal) => {
        impl Playable for $board {
            type Classic = $classic;

            fn classic(goal: Goal) -> $classic {
                $classic(goal)
            }

            fn builtin(goal: Goal) -> &'static Builtin<Self> {
                static TO_WIN: Builtin<$board> =
                    Builtin::new(include_bytes!(concat!($data, ".weights")));
                static TO_LOSE: Builtin<$board> =
                    Builtin::new(include_bytes!(concat!($data, "-losing.weights")));
                if goal == Goal::Win { &TO_WIN } else { &TO_LOSE }
            }
        }
    };
}

playable!(othello::Board, othello::Classic, "../othello/data/othello");
playable!(draughts::Board<Checkers>, draughts::Classic, "../draughts/data/checkers");
playable!(draughts::Board<International>, draughts::Classic, "../draughts/data/international");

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

    /// A game at its start.
    pub(crate) fn game(self, goal: Goal) -> Box<dyn Game> {
        struct Start(Goal);
        impl ForGame for Start {
            type Output = Box<dyn Game>;

            fn run<P: Playable>(self) -> Box<dyn Game> {
                Box::new(GameState::new(P::START, self.0))
            }
        }
        self.apply(Start(goal))
    }

    pub(crate) fn classic_engine(self, goal: Goal) -> Arc<dyn Engine> {
        struct Open(Goal);
        impl ForGame for Open {
            type Output = Arc<dyn Engine>;

            fn run<P: Playable>(self) -> Self::Output {
                Evaluation::<P>::classic(self.0)
            }
        }
        self.apply(Open(goal))
    }

    /// An engine with the built-in weights.
    pub(crate) fn engine(self, goal: Goal) -> Arc<dyn Engine> {
        struct Open(Goal);
        impl ForGame for Open {
            type Output = Arc<dyn Engine>;

            fn run<P: Playable>(self) -> Self::Output {
                Evaluation::<P>::builtin(self.0)
            }
        }
        self.apply(Open(goal))
    }

    /// An engine with the weights of a file, which must be for this game and goal.
    pub(crate) fn load_engine(
        self,
        goal: Goal,
        path: &Path,
    ) -> Result<Arc<dyn Engine>, BadWeights> {
        struct Open<'a>(Goal, &'a Path);
        impl ForGame for Open<'_> {
            type Output = Result<Arc<dyn Engine>, BadWeights>;

            fn run<P: Playable>(self) -> Self::Output {
                Ok(Evaluation::<P>::from_file(self.0, self.1)?)
            }
        }
        self.apply(Open(goal, path))
    }

    pub(crate) fn tt_layout(self) -> TtLayout {
        struct Ask;
        impl ForGame for Ask {
            type Output = TtLayout;

            fn run<P: Playable>(self) -> TtLayout {
                P::TT_LAYOUT
            }
        }
        self.apply(Ask)
    }

    /// The endgame tables of a folder, with none of them loaded yet. Othello has none.
    pub(crate) fn tables(self, folder: &Path) -> Option<Box<dyn TablebaseFolder>> {
        match self {
            Self::Othello => None,
            Self::Checkers => Some(Box::new(Slices::<Checkers>::empty(folder))),
            Self::International => Some(Box::new(Slices::<International>::empty(folder))),
        }
    }

    /// The opening book that the build embeds, as `book export` writes it.
    pub(crate) fn builtin_book(self) -> &'static str {
        match self {
            Self::Othello => include_str!("../othello/data/othello.book"),
            Self::Checkers => include_str!("../draughts/data/checkers.book"),
            Self::International => include_str!("../draughts/data/international.book"),
        }
    }

    pub(crate) fn first_mover(self) -> Color {
        self.game(Goal::Win).turn()
    }

    /// The usual first position, as text, with `mover` to move.
    pub(crate) fn start_with(self, mover: Color) -> String {
        struct Ask(Color);
        impl ForGame for Ask {
            type Output = String;

            fn run<P: Playable>(self) -> String {
                P::from_setup(Setup { turn: self.0, ..P::START.setup() })
                    .unwrap_or(P::START)
                    .to_string()
            }
        }
        self.apply(Ask(mover))
    }

    /// What scores are counted in.
    pub(crate) fn unit(self) -> &'static str {
        if self.is_draughts() { "men" } else { "discs" }
    }

    pub(crate) fn is_draughts(self) -> bool {
        self != Self::Othello
    }

    /// The number that an [`Action`](crate::game::Action) has for the square in a row and column
    /// from the top left. The light squares of draughts have none.
    pub(crate) fn square_at(self, row: usize, column: usize) -> Option<u8> {
        let size = self.board_size();
        match self {
            Self::Othello => Some((row * size + column) as u8),
            _ => draughts::number_at(size, row, column).map(|number| number as u8),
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

pub(crate) fn default_tablebase_folder() -> Option<PathBuf> {
    Some(files::user_folders()?.cache_dir().join("tables"))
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
