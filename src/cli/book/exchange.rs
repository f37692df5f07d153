//! The subcommands of `negaply book` that move a book from one form to another.

use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;

use super::common::{BUILTIN, open, summarize};
use crate::book::{Book, BookFile, BookKey, BookRow, edax, for_each_row, text};
use crate::cli::progress::progress_bar;
use crate::engine::Variant;
use crate::formats::records::refuse_game_file;
use crate::game::Goal;
use crate::platform::database::IfAbsent;
use crate::platform::files::{self, AtomicFile};

/// Write the whole book as text, or for Edax
#[derive(clap::Args)]
#[command(after_help = "Examples:
  negaply book export my.book my-book.txt
  negaply book export builtin book.dat --format edax")]
pub(super) struct Export {
    /// The book's file, or builtin
    book: PathBuf,
    /// The file to write [default: stdout]
    out: Option<PathBuf>,
    /// What to write
    #[arg(long, default_value = "text", ignore_case = true)]
    format: Format,
    /// Leave out the positions that have only a score and no move, which are about half of them
    #[arg(long)]
    no_leaves: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Format {
    /// A line for each position
    Text,
    /// Edax's book.dat, of the Othello positions
    Edax,
    /// The form of the built-in books, of the lines from the start
    Packed,
}

/// Add the positions of another book, unless this one knows them better
#[derive(clap::Args)]
#[command(after_help = "Examples:
  negaply book import my.book my-book.txt
  negaply book import my.book book.dat")]
pub(super) struct Import {
    /// The book's file, which is made if need be
    book: PathBuf,
    /// Edax's book.dat, a book's file, builtin, or anything that export writes
    source: PathBuf,
}

pub(super) fn export(Export { book, out, format, no_leaves }: &Export) -> Result<()> {
    let mut rows = rows_of(book)?;
    rows.retain(|row| !no_leaves || row.entry.best.is_some());
    let Some(out) = out else {
        ensure!(*format == Format::Text, "name a file to write, as this format is no text");
        let mut stdout = BufWriter::new(io::stdout().lock());
        format.write(rows, &mut |bytes| stdout.write_all(bytes))?;
        return Ok(stdout.flush()?);
    };
    ensure!(!files::is_same(book, out), "the export needs a file of its own");
    refuse_game_file(out)?;
    let save = || {
        let mut file = AtomicFile::new(out)?;
        format.write(rows, &mut |bytes| file.write(bytes))?;
        anyhow::Ok(file.keep()?)
    };
    save().with_context(|| format!("cannot write {}", out.display()))
}

impl Format {
    fn write(
        self,
        rows: Vec<BookRow>,
        write: &mut dyn FnMut(&[u8]) -> io::Result<()>,
    ) -> Result<()> {
        let mut keys = Variant::ALL
            .into_iter()
            .flat_map(|variant| [Goal::Win, Goal::Lose].map(|goal| BookKey { variant, goal }))
            .filter(|&key| rows.iter().any(|row| row.book_key == key));
        match self {
            Self::Text => Ok(text::write(rows)?.try_for_each(|it| write((it + "\n").as_bytes()))?),
            Self::Packed => keys.try_for_each(|key| Ok(write(&Book::of(key, &rows)?.to_packed())?)),
            Self::Edax => {
                ensure!(keys.any(|key| key == edax::BOOK_KEY), "the book has no Othello positions");
                edax::write(&Book::of(edax::BOOK_KEY, &rows)?, write)
            }
        }
    }
}

fn builtin_rows() -> impl Iterator<Item = BookRow> {
    Variant::ALL.into_iter().flat_map(Book::builtin_rows)
}

fn rows_of(book: &Path) -> Result<Vec<BookRow>> {
    if book == BUILTIN {
        return Ok(builtin_rows().collect());
    }
    BookFile::open(book, IfAbsent::Fail)?.read_new_rows()
}

pub(super) fn import(Import { book, source }: &Import, json: bool) -> Result<()> {
    let cannot_import = || format!("cannot import {}", source.display());
    ensure!(!files::is_same(book, source), "a book cannot be imported into itself");
    let rows = |take: &mut dyn FnMut(BookRow) -> Result<()>| {
        if source == BUILTIN {
            builtin_rows().try_for_each(take)
        } else {
            for_each_row(source, take)
        }
    };
    // The source is read twice, so that a bad one leaves no new book behind.
    let mut count = 0;
    let mut add_one = |_| {
        count += 1;
        Ok(())
    };
    rows(&mut add_one).with_context(cannot_import)?;
    let (mut store, bar) = (open(book, IfAbsent::Create)?, progress_bar(count)?);
    store.import(|take| rows(&mut |row| take(row).map(|()| bar.inc(1))))?;
    bar.finish_and_clear();
    store.sizes()?.into_iter().try_for_each(|(game, size)| summarize(book, &game, size, json))
}
