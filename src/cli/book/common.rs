//! What the subcommands of `negaply book` share.

use std::path::Path;

use anyhow::{Result, ensure};
use serde_json::json;

use crate::book::{Book, BookFile, BookKey, Precedence};
use crate::cli::progress::print_either;
use crate::engine::{Game, Variant};
use crate::game::{Action, Goal};
use crate::platform::database::IfAbsent;

pub(super) const BUILTIN: &str = "builtin";

/// A position of a game.
#[derive(clap::Args)]
pub(super) struct PositionFlags {
    #[arg(long, help = Variant::names(), default_value = "othello")]
    game: Variant,
    /// The game that is played to lose
    #[arg(long)]
    losing: bool,
    /// Start from this board string or FEN
    #[arg(long, allow_hyphen_values = true)]
    position: Option<String>,
    /// Go on by these moves
    #[arg(long, default_value = "", hide_default_value = true)]
    moves: String,
}

impl PositionFlags {
    pub(super) fn reach(&self) -> Result<(BookKey, Box<dyn Game>)> {
        let book_key = BookKey { variant: self.game, goal: Goal::losing_if(self.losing) };
        let mut game = book_key.game();
        if let Some(position) = &self.position {
            game.set_board(position)?;
        }
        game.play(None, &Action::read_all(&self.moves)?)?;
        Ok((book_key, game))
    }
}

pub(super) fn summarize(path: &Path, game: &str, positions: usize, json: bool) -> Result<()> {
    let text = format!("{}: {positions} positions of {game}", path.display());
    print_either(json, &json!({"game": game, "positions": positions}), text)
}

/// Opens a book that is to be changed.
pub(super) fn open(path: &Path, if_absent: IfAbsent) -> Result<BookFile> {
    ensure!(path != BUILTIN, "the built-in book cannot be changed: name a file");
    BookFile::open(path, if_absent)
}

/// Gives each position of `book` the value of its best known move, in the file too.
pub(super) fn propagate(book: &mut Book, store: &mut BookFile) -> Result<()> {
    store.write(&book.back_up()?, Precedence::Proof)
}
