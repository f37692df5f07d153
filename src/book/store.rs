//! The SQLite file of a book or of learnt searches.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use rusqlite::{Connection, TransactionBehavior};

use super::entry::{BookEntry, BookKey, Precedence};
use crate::game::PositionKey;
use crate::platform::database::{IfAbsent, Schema, wait};
use crate::platform::files::checksum;
use crate::search::Score;

/// A changed row gets a new `id`, so a reader finds all news above the last one that it saw.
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

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Row {
    pub(crate) book_key: BookKey,
    pub(crate) position_key: PositionKey,
    pub(crate) entry: BookEntry,
}

pub(crate) struct Store {
    path: PathBuf,
    database: Connection,
    /// The `id` of the last row that was read.
    seen: i64,
}

impl Store {
    pub(crate) fn open(path: &Path, if_absent: IfAbsent) -> Result<Self> {
        let database = SCHEMA.open(path, if_absent).map_err(cannot("use", path))?;
        Ok(Self { path: path.into(), database, seen: 0 })
    }

    /// From now on a search's clock is running, so another process is waited for only briefly.
    pub(super) fn hurry(&mut self) -> Result<()> {
        Ok(self.database.busy_handler(Some(wait::<100>))?)
    }

    /// The rows that any process has written since the last call, oldest first.
    pub(crate) fn news(&mut self) -> Result<Vec<Row>> {
        let rows = read(&self.database, "id > ? ORDER BY id", [self.seen]);
        let rows = rows.map_err(cannot("read", &self.path))?;
        self.seen = rows.last().map_or(self.seen, |&(id, _)| id);
        Ok(rows.into_iter().map(|(_, row)| row).collect())
    }

    /// Makes every row news again.
    pub(super) fn start_again(&mut self) {
        self.seen = 0;
    }

    /// Writes all of `rows` or none. The entries that they compete with are read under the same
    /// lock.
    pub(crate) fn write(&mut self, rows: &[Row], rule: Precedence) -> Result<()> {
        let mut write = || {
            let change = self.database.transaction_with_behavior(TransactionBehavior::Immediate)?;
            for row in rows {
                let BookEntry { score, depth, exact, best, ranked, weights } = row.entry;
                let key @ (game, position, _) =
                    &(row.book_key.to_string(), row.position_key.to_bytes(), weights);
                let old = read(&change, "game = ? AND position = ? AND weights = ?", key.clone())?;
                if old.iter().any(|(_, old)| rule.keeps(old.entry, row.entry)) {
                    continue;
                }
                let (score, best) = (score.get(), best.map(PositionKey::to_bytes));
                change
                    .prepare_cached(
                        "REPLACE INTO positions VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                    )?
                    .execute((
                        game,
                        position,
                        weights,
                        score,
                        depth,
                        exact,
                        ranked,
                        best,
                        row.checksum(),
                    ))?;
            }
            Ok(change.commit()?)
        };
        write().map_err(cannot("write", &self.path))
    }
}

impl Row {
    /// SQLite checks its own structure, but not the values in it.
    fn checksum(&self) -> u32 {
        let BookEntry { score, depth, exact, best, ranked, weights } = self.entry;
        let numbers = [weights as i32, score.get(), depth, exact.into(), ranked.into()];
        let (game, best) = (self.book_key.to_string(), best.map_or([0; 24], PositionKey::to_bytes));
        let numbers = numbers.map(i32::to_le_bytes);
        checksum([game.as_bytes(), &self.position_key.to_bytes(), numbers.as_flattened(), &best])
    }
}

fn read(
    database: &Connection,
    condition: &str,
    values: impl rusqlite::Params,
) -> Result<Vec<(i64, Row)>> {
    let mut query =
        database.prepare_cached(&format!("SELECT * FROM positions WHERE {condition}"))?;
    let rows = query.query_and_then(values, |fields| {
        let entry = BookEntry {
            weights: fields.get(3)?,
            score: Score::new(fields.get(4)?),
            depth: fields.get(5)?,
            exact: fields.get(6)?,
            ranked: fields.get(7)?,
            best: fields.get::<_, Option<_>>(8)?.map(PositionKey::from_bytes),
        };
        let book_key = fields.get::<_, String>(1)?.parse().ok().context("it is damaged")?;
        let row = Row { book_key, position_key: PositionKey::from_bytes(fields.get(2)?), entry };
        ensure!(entry.is_in_range() && row.checksum() == fields.get::<_, u32>(9)?, "it is damaged");
        Ok((fields.get(0)?, row))
    })?;
    rows.collect()
}

/// The cause is part of the message, as protocols show only that.
fn cannot(verb: &str, path: &Path) -> impl Fn(anyhow::Error) -> anyhow::Error {
    move |cause| anyhow::anyhow!("cannot {verb} {}: {cause}", path.display())
}
