//! `negaply book`: making, looking at and moving opening books.

mod common;
mod expansion;

use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use clap::Subcommand;
use serde_json::json;

use self::common::{BUILTIN, PositionFlags, open, propagate, summarize};
use self::expansion::{Add, Build};
use super::progress::{print, print_either};
use crate::book::{Book, BookFile, BookRow, Precedence, text};
use crate::engine::{ReportedScore, Variant};
use crate::formats::records::refuse_game_file;
use crate::game::Action;
use crate::platform::database::IfAbsent;
use crate::platform::files::{self, AtomicFile};
use crate::platform::lines::file_lines;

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
    /// Write the whole book as text
    #[command(after_help = "Example:\n  negaply book export my.book my-book.txt")]
    Export {
        /// The book's file, or builtin
        book: PathBuf,
        /// The file to write [default: stdout]
        text: Option<PathBuf>,
    },
    /// Add the positions of an exported text, unless the book knows them better
    #[command(after_help = "Example:\n  negaply book import my.book my-book.txt")]
    Import {
        /// The book's file, which is made if need be
        book: PathBuf,
        /// The file to read
        text: PathBuf,
    },
}

pub(super) fn run(Arguments { task, json }: &Arguments) -> Result<()> {
    match task {
        Task::Build(arguments) => expansion::build(arguments, *json),
        Task::Add(arguments) => expansion::add(arguments, *json),
        Task::Propagate { book } => propagate_all(book, *json),
        Task::Show { book, position } => show(book, position, *json),
        Task::Export { .. } if *json => bail!("export writes text, and no JSON"),
        Task::Export { book, text } => export(book, text.as_deref()),
        Task::Import { book, text } => import(book, text, *json),
    }
}

fn rows_of(book: &Path) -> Result<Vec<BookRow>> {
    if book == BUILTIN {
        return Ok(Variant::ALL.into_iter().flat_map(text::builtin).collect());
    }
    BookFile::open(book, IfAbsent::Fail)?.read_new_rows()
}

fn propagate_all(path: &Path, json: bool) -> Result<()> {
    let mut store = open(path, IfAbsent::Fail)?;
    for mut book in store.read_books()? {
        propagate(&mut book, &mut store)?;
        summarize(path, &book, json)?;
    }
    Ok(())
}

fn show(path: &Path, position: &PositionFlags, json: bool) -> Result<()> {
    let (book_key, game) = position.reach()?;
    let book = if path == BUILTIN {
        Book::of(book_key, &text::builtin(book_key.variant))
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

fn export(book: &Path, out: Option<&Path>) -> Result<()> {
    let mut lines = text::write(rows_of(book)?)?.map(|line| line + "\n");
    let Some(out) = out else {
        let mut stdout = BufWriter::new(io::stdout().lock());
        lines.try_for_each(|line| stdout.write_all(line.as_bytes()))?;
        return Ok(stdout.flush()?);
    };
    ensure!(!files::is_same(book, out), "the text needs a file of its own");
    refuse_game_file(out)?;
    let mut save = || {
        let mut file = AtomicFile::new(out)?;
        lines.try_for_each(|line| file.write(line.as_bytes()))?;
        file.keep()
    };
    save().with_context(|| format!("cannot write {}", out.display()))
}

fn import(path: &Path, source: &Path, json: bool) -> Result<()> {
    let read =
        || text::read(file_lines(files::open(source)?).map(|line| Ok(line?.whole()?.to_owned())));
    let mut rows = read().with_context(|| format!("cannot import {}", source.display()))?;
    let mut store = open(path, IfAbsent::Create)?;
    // The store compares only entries of the same weights, and a book plays from those of any.
    for book in store.read_books()? {
        rows.retain(|row| {
            row.book_key != book.book_key
                || book.entry(row.key).is_none_or(|old| !old.outranks(row.entry))
        });
    }
    store.write(&rows, Precedence::Rank)?;
    drop(rows);
    store.read_books()?.iter().try_for_each(|book| summarize(path, book, json))
}
