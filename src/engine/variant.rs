//! What follows from a row of the catalogue: the game's names, its board, its games and engines.

use std::fmt;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::sync::Arc;

use thiserror::Error;

use super::catalogue::{Variant, for_game};
use super::evaluation::{BadWeights, Evaluation};
use super::game::{Game, TypedGame};
use super::search::Engine;
use super::spec::Family;
use crate::draughts::TablebaseFolder;
use crate::game::{
    Action, BadPosition, GameState, Goal, Notation, Packing, Position, Setup, SquareNames,
};
use crate::platform::cpu::Portable;
use crate::platform::folders;
use crate::platform::text::{alternatives, quoted};

impl Variant {
    pub(crate) fn name(self) -> &'static str {
        for_game!(self, |P| P::NAME)
    }

    /// The games' names as a message offers them.
    pub(crate) fn names() -> String {
        alternatives(Self::ALL)
    }

    pub(crate) fn game(self, goal: Goal) -> Box<dyn Game> {
        for_game!(self, |P| Box::new(TypedGame(self, GameState::new(P::START, goal))))
    }

    pub(crate) fn classic_engine(self, goal: Goal) -> Arc<dyn Engine> {
        for_game!(self, |P| Arc::new(Evaluation::<P>::classic(goal)))
    }

    /// An engine with the built-in weights.
    pub(crate) fn engine(self, goal: Goal) -> Arc<dyn Engine> {
        for_game!(self, |P| Evaluation::<P>::builtin(goal))
    }

    /// An engine with the weights of a file, which must be for this game and goal.
    pub(crate) fn load_engine(
        self,
        goal: Goal,
        path: &Path,
    ) -> Result<Arc<dyn Engine>, BadWeights> {
        for_game!(self, |P| Ok(Evaluation::<P>::from_file(goal, path)?))
    }

    /// The standard first position.
    pub(crate) fn start(self) -> Setup {
        for_game!(self, |P| P::START.setup())
    }

    /// Reads a board string or a FEN, whichever is this game's notation.
    pub(crate) fn read_position(self, text: &str) -> Result<Setup, BadPosition> {
        for_game!(self, |P| Ok(P::read(text)?.setup()))
    }

    /// The text is empty if `setup` is no position of this game.
    pub(crate) fn write_position(self, setup: Setup) -> String {
        for_game!(self, |P| P::from_setup(setup).map(|it| it.to_string()).unwrap_or_default())
    }

    /// The legal moves with all their landing squares, each with the position after it.
    pub(crate) fn moves_in_full(self, setup: Setup) -> Vec<(Action, Setup)> {
        for_game!(self, |P| {
            let Some(position) = P::from_setup(setup) else { return Vec::new() };
            let describe = |mv| (position.spell_in_full(mv), position.after(Portable, mv).setup());
            position.moves().into_iter().map(describe).collect()
        })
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
        for_game!(self, |P| P::SIZE)
    }

    pub(crate) fn square_names(self) -> SquareNames {
        for_game!(self, |P| P::SQUARE_NAMES)
    }

    /// See [`Notation::square_at`].
    pub(crate) fn square_at(self, row: usize, column: usize) -> Option<u8> {
        for_game!(self, |P| P::square_at(row, column))
    }
}

pub(crate) fn default_tablebase_folder() -> Option<PathBuf> {
    Some(folders::cache()?.join("tables"))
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
