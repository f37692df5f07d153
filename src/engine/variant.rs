//! What follows from a row of the catalogue: the game's names, its board, its games and engines.

use std::fmt;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::sync::Arc;

use thiserror::Error;

use super::catalogue::Variant;
use super::evaluation::{BadWeights, Evaluation, ForGame, Playable};
use super::game::{Game, TypedGame};
use super::search::Engine;
use super::spec::Family;
use crate::draughts::TablebaseFolder;
use crate::game::{BadPosition, GameState, Goal, Setup};
use crate::platform::files;
use crate::platform::text::{alternatives, quoted};
use crate::search::TtLayout;

type Loaded = Result<Arc<dyn Engine>, BadWeights>;

/// What needs the game's board type, with that type erased.
struct Erased {
    start: Setup,
    tt_layout: TtLayout,
    board_size: usize,
    square_at: fn(usize, usize) -> Option<u8>,
    read: fn(&str) -> Result<Setup, BadPosition>,
    write: fn(Setup) -> Option<String>,
    game: fn(Variant, Goal) -> Box<dyn Game>,
    classic: fn(Goal) -> Arc<dyn Engine>,
    builtin: fn(Goal) -> Arc<dyn Engine>,
    load: fn(Goal, &Path) -> Loaded,
}

struct Erase;

impl ForGame for Erase {
    type Output = Erased;

    fn run<P: Playable>(self) -> Erased {
        Erased {
            start: P::START.setup(),
            tt_layout: P::TT_LAYOUT,
            board_size: P::SIZE,
            square_at: P::square_at,
            read: |text| Ok(P::read(text)?.setup()),
            write: |setup| Some(P::from_setup(setup)?.to_string()),
            game: |variant, goal| Box::new(TypedGame(variant, GameState::new(P::START, goal))),
            classic: |goal| Evaluation::<P>::classic(goal),
            builtin: |goal| Evaluation::<P>::builtin(goal),
            load: |goal, path| Ok(Evaluation::<P>::from_file(goal, path)?),
        }
    }
}

impl Variant {
    /// The games' names as a message offers them: `othello, checkers or international`.
    pub(crate) fn names() -> String {
        alternatives(Self::ALL)
    }

    pub(crate) fn game(self, goal: Goal) -> Box<dyn Game> {
        (self.apply(Erase).game)(self, goal)
    }

    pub(crate) fn classic_engine(self, goal: Goal) -> Arc<dyn Engine> {
        (self.apply(Erase).classic)(goal)
    }

    /// An engine with the built-in weights.
    pub(crate) fn engine(self, goal: Goal) -> Arc<dyn Engine> {
        (self.apply(Erase).builtin)(goal)
    }

    /// An engine with the weights of a file, which must be for this game and goal.
    pub(crate) fn load_engine(self, goal: Goal, path: &Path) -> Loaded {
        (self.apply(Erase).load)(goal, path)
    }

    pub(crate) fn tt_layout(self) -> TtLayout {
        self.apply(Erase).tt_layout
    }

    /// The standard first position.
    pub(crate) fn start(self) -> Setup {
        self.apply(Erase).start
    }

    /// Reads a board string or a FEN, whichever is this game's notation.
    pub(crate) fn read_position(self, text: &str) -> Result<Setup, BadPosition> {
        (self.apply(Erase).read)(text)
    }

    /// The text is empty if `setup` is no position of this game.
    pub(crate) fn write_position(self, setup: Setup) -> String {
        (self.apply(Erase).write)(setup).unwrap_or_default()
    }

    /// The tablebase in a folder, with no slice loaded yet, if the game has one.
    pub(crate) fn tablebase(self, folder: &Path) -> Option<Box<dyn TablebaseFolder>> {
        self.spec().tablebase.map(|open| open(folder))
    }

    pub(crate) fn is_draughts(self) -> bool {
        self.spec().family == Family::Draughts
    }

    /// The squares along one side of the board.
    pub(crate) fn board_size(self) -> usize {
        self.apply(Erase).board_size
    }

    /// See [`Notation::square_at`](crate::game::Notation::square_at).
    pub(crate) fn square_at(self, row: usize, column: usize) -> Option<u8> {
        (self.apply(Erase).square_at)(row, column)
    }
}

pub(crate) fn default_tablebase_folder() -> Option<PathBuf> {
    Some(files::user_folders()?.cache_dir().join("tables"))
}

#[derive(Debug, Error)]
pub(crate) enum UnknownGame {
    #[error("{0} can mean two games: say {1}")]
    Ambiguous(String, String),
    #[error("unknown game {0}: choose {names}", names = Variant::names())]
    Other(String),
}

impl FromStr for Variant {
    type Err = UnknownGame;

    fn from_str(text: &str) -> Result<Self, UnknownGame> {
        let name = text.to_ascii_lowercase();
        let is_named = |game: &Self| game.name() == name || game.spec().aliases.contains(&&*name);
        let hinted = |game: &Self| format!("{game} ({})", game.spec().hint);
        match &Self::ALL.into_iter().filter(is_named).collect::<Vec<_>>()[..] {
            [] => Err(UnknownGame::Other(quoted(text))),
            [game] => Ok(*game),
            games => Err(UnknownGame::Ambiguous(name, alternatives(games.iter().map(hinted)))),
        }
    }
}

impl fmt::Display for Variant {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(self.name())
    }
}
