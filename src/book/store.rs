//! The SQLite file of a book or of learnt searches.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use rusqlite::{Connection, ErrorCode, TransactionBehavior};

use super::entry::{BookEntry, BookKey, BookRow, Precedence};
use super::graph::Book;
use super::room;
use crate::game::PositionKey;
use crate::platform::database::{IfAbsent, Schema, wait};
use crate::platform::files::checksum;
use crate::search::Score;

/// A changed row gets a new `id`, so a reader finds all changes above the last one that it saw.
const SCHEMA: Schema = Schema {
    name: "book or learning file",
    application_id: *b"NGPB",
    version: 1,
    tables: "CREATE TABLE positions (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        game TEXT NOT NULL,
        position BLOB NOT NULL,
        weights INTEGER NOT NULL,
        score INTEGER NOT NULL,
        depth INTEGER NOT NULL,
        exact INTEGER NOT NULL,
        ranked INTEGER NOT NULL,
        best BLOB,
        checksum INTEGER NOT NULL,
        UNIQUE (game, position, weights)
    )",
};

/// An import writes all over the index, which should mostly stay in memory. Counting the positions
/// afterwards takes as much again.
const IMPORT_CACHE_KIB: i32 = 64 << 10;

/// Another process holds the file, so a later attempt may succeed.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub(super) struct Busy(String);

pub(crate) struct BookFile {
    path: PathBuf,
    database: Connection,
    /// The `id` of the last row that was read. At 0, the next read begins with the first.
    seen: i64,
}

impl BookFile {
    pub(crate) fn open(path: &Path, if_absent: IfAbsent) -> Result<Self> {
        let database = SCHEMA.open(path, if_absent).map_err(cannot("use", path))?;
        Ok(Self { path: path.into(), database, seen: 0 })
    }

    /// From now on a search's clock is running, so another process is waited for only briefly.
    pub(super) fn wait_briefly(&mut self) -> Result<()> {
        Ok(self.database.busy_handler(Some(wait::<100>))?)
    }

    /// Hands `take` each row that any process has written since the last call, oldest first.
    pub(super) fn for_new_rows(
        &mut self,
        mut take: impl FnMut(BookRow) -> Result<()>,
    ) -> Result<()> {
        let read = read(&self.database, "id > ? ORDER BY id", [self.seen], |id, row| {
            take(row).map(|()| self.seen = id)
        });
        read.map_err(cannot("read", &self.path))
    }

    /// The same rows as a list.
    pub(crate) fn read_new_rows(&mut self) -> Result<Vec<BookRow>> {
        let mut rows = Vec::new();
        self.for_new_rows(|row| room::push(&mut rows, row))?;
        Ok(rows)
    }

    /// A book for each game and goal that the file has, in the order of their names.
    pub(crate) fn read_books(&mut self) -> Result<Vec<Book>> {
        let mut books = HashMap::new();
        self.seen = 0;
        self.for_new_rows(|BookRow { book_key, key, entry }| {
            let book = books.entry(book_key).or_insert_with(|| Book::empty(book_key));
            book.reserve(1).map(|()| _ = book.insert(key, entry))
        })?;
        let mut books: Vec<_> = books.into_values().collect();
        books.sort_by_key(|book| book.book_key.to_string());
        Ok(books)
    }

    /// The book of one game and goal, which may be empty.
    pub(crate) fn read_book(&mut self, book_key: BookKey) -> Result<Book> {
        let found = self.read_books()?.into_iter().find(|book| book.book_key == book_key);
        Ok(found.unwrap_or_else(|| Book::empty(book_key)))
    }

    /// Writes all of `rows` or none. The entries that they compete with are read under the same
    /// lock.
    pub(crate) fn write(&mut self, rows: &[BookRow], rule: Precedence) -> Result<()> {
        let mut write_all = || {
            let change = self.database.transaction_with_behavior(TransactionBehavior::Immediate)?;
            rows.iter().try_for_each(|row| write(&change, row, rule))?;
            Ok(change.commit()?)
        };
        write_all().map_err(cannot("write", &self.path))
    }

    /// Writes all the rows that `source` hands on, or none. A row is left out if the book has played
    /// from a better one, whichever weights made that.
    pub(crate) fn import(
        &mut self,
        source: impl FnOnce(&mut dyn FnMut(BookRow) -> Result<()>) -> Result<()>,
    ) -> Result<()> {
        self.for_new_rows(|_| Ok(()))?;
        let import = || {
            self.database.pragma_update(None, "cache_size", -IMPORT_CACHE_KIB)?;
            let change = self.database.transaction_with_behavior(TransactionBehavior::Immediate)?;
            source(&mut |row| {
                let mut in_use: Option<BookEntry> = None;
                // The plus signs keep SQLite to the index of positions.
                let condition = "game = ? AND position = ? AND +id <= ? ORDER BY +id";
                let values = (row.book_key.to_string(), row.key.to_bytes(), self.seen);
                read(&change, condition, values, |_, BookRow { entry, .. }| {
                    let stays = |&old: &BookEntry| Precedence::ProofOverEstimate.keeps(old, entry);
                    in_use = in_use.filter(stays).or(Some(entry));
                    Ok(())
                })?;
                let is_outranked = in_use.is_some_and(|old| old.outranks(row.entry));
                if is_outranked { Ok(()) } else { write(&change, &row, Precedence::Rank) }
            })?;
            Ok(change.commit()?)
        };
        import().map_err(cannot("write", &self.path))
    }

    /// The title of each game and goal that the file has, and its number of positions.
    pub(crate) fn sizes(&self) -> Result<Vec<(String, usize)>> {
        let sql = "SELECT game, COUNT(*) FROM (SELECT DISTINCT game, position FROM positions) GROUP BY game";
        let size = |row: &rusqlite::Row| Ok((row.get(0)?, row.get::<_, u32>(1)? as usize));
        let sizes =
            || Ok(self.database.prepare(sql)?.query_map([], size)?.collect::<Result<_, _>>()?);
        sizes().map_err(cannot("read", &self.path))
    }
}

impl BookRow {
    /// SQLite checks its own structure, but not the values in it.
    fn checksum(&self) -> u32 {
        let BookEntry { score, depth, exact, best, ranked, weights } = self.entry;
        let numbers = [weights as i32, score.get(), depth, exact.into(), ranked.into()];
        let (game, best) = (self.book_key.to_string(), best.map_or([0; 24], PositionKey::to_bytes));
        let numbers = numbers.map(i32::to_le_bytes);
        checksum([game.as_bytes(), &self.key.to_bytes(), numbers.as_flattened(), &best])
    }
}

fn write(database: &Connection, row: &BookRow, rule: Precedence) -> Result<()> {
    let BookEntry { score, depth, exact, best, ranked, weights } = row.entry;
    let unique @ (game, position, _) = &(row.book_key.to_string(), row.key.to_bytes(), weights);
    let mut stays = false;
    read(database, "game = ? AND position = ? AND weights = ?", unique.clone(), |_, old| {
        stays = rule.keeps(old.entry, row.entry);
        Ok(())
    })?;
    if !stays {
        let (score, best) = (score.get(), best.map(PositionKey::to_bytes));
        let sql = "REPLACE INTO positions VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?)";
        let values = (game, position, weights, score, depth, exact, ranked, best, row.checksum());
        database.prepare_cached(sql)?.execute(values)?;
    }
    Ok(())
}

fn read(
    database: &Connection,
    condition: &str,
    values: impl rusqlite::Params,
    mut take: impl FnMut(i64, BookRow) -> Result<()>,
) -> Result<()> {
    let mut query =
        database.prepare_cached(&format!("SELECT * FROM positions WHERE {condition}"))?;
    let mut rows = query.query(values)?;
    while let Some(fields) = rows.next()? {
        let entry = BookEntry {
            weights: fields.get(3)?,
            score: Score::new(fields.get(4)?),
            depth: fields.get(5)?,
            exact: fields.get(6)?,
            ranked: fields.get(7)?,
            best: fields.get::<_, Option<_>>(8)?.map(PositionKey::from_bytes),
        };
        let book_key = fields.get::<_, String>(1)?.parse().ok().context("it is damaged")?;
        let row = BookRow { book_key, key: PositionKey::from_bytes(fields.get(2)?), entry };
        ensure!(entry.is_in_range() && row.checksum() == fields.get::<_, u32>(9)?, "it is damaged");
        take(fields.get(0)?, row)?;
    }
    Ok(())
}

/// The cause is part of the message, as protocols show only that.
fn cannot(verb: &str, path: &Path) -> impl Fn(anyhow::Error) -> anyhow::Error {
    move |cause| {
        let code = cause.downcast_ref().and_then(rusqlite::Error::sqlite_error_code);
        let message = format!("cannot {verb} {}: {cause}", path.display());
        if code == Some(ErrorCode::DatabaseBusy) { Busy(message).into() } else { anyhow!(message) }
    }
}
