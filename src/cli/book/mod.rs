//! `negaply book`: making, looking at and moving opening books.

mod common;
mod exchange;
mod expansion;

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use clap::Subcommand;
use serde_json::json;

use self::common::{BUILTIN, PositionFlags, open, propagate, summarize};
use self::exchange::{Export, Import};
use self::expansion::{Add, Build};
use super::progress::{print, print_either};
use crate::book::{Book, BookFile};
use crate::engine::ReportedScore;
use crate::game::Action;
use crate::platform::database::IfAbsent;

/// Build, extend, show, import or export an opening book
///
/// One file can hold all the games. `set book FILE` plays from it. Where a book is only read, the
/// name builtin stands for the one in this program.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  negaply book build my.book --game checkers --positions 500
  negaply book add my.book games.pdn
  negaply book show my.book --game checkers --moves '11-15 23-19'")]
pub(super) struct Arguments {
    #[command(subcommand)]
    task: Task,
    /// Write JSON, one object a line
    #[arg(long, global = true)]
    json: bool,
}

#[derive(Subcommand)]
enum Task {
    #[command(visible_alias = "extend")]
    Build(Build),
    Add(Add),
    /// Give each position the value of its best known move; build and add do so themselves
    #[command(after_help = "Example:\n  negaply book propagate my.book")]
    Propagate {
        /// The book's file
        book: PathBuf,
    },
    /// List the moves that the book knows in a position
    #[command(after_help = "Example:\n  negaply book show builtin --game othello --moves f5d6")]
    Show {
        /// The book's file, or builtin
        book: PathBuf,
        #[command(flatten)]
        position: PositionFlags,
    },
    Export(Export),
    Import(Import),
}

pub(super) fn run(Arguments { task, json }: &Arguments) -> Result<()> {
    match task {
        Task::Build(arguments) => expansion::build(arguments, *json),
        Task::Add(arguments) => expansion::add(arguments, *json),
        Task::Propagate { book } => propagate_all(book, *json),
        Task::Show { book, position } => show(book, position, *json),
        Task::Export(_) if *json => bail!("export writes a book, and no JSON"),
        Task::Export(arguments) => exchange::export(arguments),
        Task::Import(arguments) => exchange::import(arguments, *json),
    }
}

fn propagate_all(path: &Path, json: bool) -> Result<()> {
    let mut store = open(path, IfAbsent::Fail)?;
    for mut book in store.read_books()? {
        propagate(&mut book, &mut store)?;
        summarize(path, &book.book_key.to_string(), book.positions(), json)?;
    }
    Ok(())
}

fn show(path: &Path, position: &PositionFlags, json: bool) -> Result<()> {
    let (book_key, game) = position.reach()?;
    let book = if path == BUILTIN {
        Book::builtin(book_key)
    } else {
        BookFile::open(path, IfAbsent::Fail)?.read_book(book_key)?
    };
    let game = &*game;
    let known_moves = book.moves(game);
    if !json {
        print(format!("{book_key}, {}\n{}", game.status(), game.diagram()))?;
        let (positions, moves) = (book.positions(), known_moves.len());
        print(format!("The book has {positions} positions, and {moves} moves here."))?;
    }
    for known in known_moves {
        let (mv, exact, depth) = (known.action.to_string(), known.source.exact, known.source.depth);
        let score = ReportedScore::of(known.score, exact, book_key.variant.is_draughts());
        let line: Vec<_> =
            book.line_after(game, &known.action).iter().map(Action::to_string).collect();
        let certainty = if exact { "exact".into() } else { format!("depth {depth}") };
        let text = format!("{mv:7} {:>6}  {certainty:9} {}", score.to_string(), line.join(" "));
        let score = score.number(ReportedScore::WIN);
        let object =
            json!({"move": mv, "score": score, "exact": exact, "depth": depth, "line": line});
        print_either(json, &object, text.trim_end())?;
    }
    Ok(())
}
