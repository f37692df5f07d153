//! Opening a SQLite file of ours, and no other.

use std::io::{self, Read};
use std::path::Path;
use std::time::Duration;

use anyhow::{Result, bail, ensure};
use rusqlite::{Connection, OpenFlags, TransactionBehavior};

use crate::platform::files;

pub(crate) const MAGIC: &[u8] = b"SQLite format 3\0";

pub(crate) struct Schema {
    /// What the file is, for messages.
    pub(crate) name: &'static str,
    pub(crate) application_id: [u8; 4],
    pub(crate) version: u32,
    pub(crate) tables: &'static str,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum IfAbsent {
    Create,
    Fail,
}

impl Schema {
    /// The file keeps SQLite's rollback journal, so that at rest it is whole and can be copied.
    pub(crate) fn open(&self, path: &Path, if_absent: IfAbsent) -> Result<Connection> {
        self.refuse_foreign(path, if_absent)?;
        let mut flags = OpenFlags::SQLITE_OPEN_READ_WRITE;
        flags.set(OpenFlags::SQLITE_OPEN_CREATE, if_absent == IfAbsent::Create);
        // An absolute path cannot be taken for a URI or for `:memory:`.
        let mut database = Connection::open_with_flags(std::path::absolute(path)?, flags)?;
        database.busy_handler(Some(wait::<10_000>))?;
        database.pragma_update(None, "synchronous", "normal")?;
        if version(&database)? == 0 && if_absent == IfAbsent::Create {
            self.create(&mut database)?;
        }
        match version(&database)? {
            0 => bail!("it is damaged"),
            found if found > self.version => {
                bail!("its format is version {found}, which needs a newer negaply")
            }
            _ => {}
        }
        let health: String = database.query_row("PRAGMA quick_check(1)", [], |row| row.get(0))?;
        ensure!(health == "ok", "it is damaged");
        Ok(database)
    }

    /// Goes by the header's bytes, as SQLite may write to a file that it only opens.
    fn refuse_foreign(&self, path: &Path, if_absent: IfAbsent) -> Result<()> {
        let (mut header, may_create) = (Vec::new(), if_absent == IfAbsent::Create);
        match files::open(path) {
            Err(error) if may_create && error.kind() == io::ErrorKind::NotFound => {}
            file => _ = file?.take(72).read_to_end(&mut header)?,
        }
        let is_ours = header.starts_with(MAGIC) && header.get(68..) == Some(&self.application_id);
        ensure!(is_ours || (may_create && header.is_empty()), "it is not a negaply {}", self.name);
        Ok(())
    }

    fn create(&self, database: &mut Connection) -> Result<()> {
        let change = database.transaction_with_behavior(TransactionBehavior::Immediate)?;
        // Another process may have come first.
        if version(&change)? == 0 {
            let id = i32::from_be_bytes(self.application_id);
            change.pragma_update(None, "application_id", id)?;
            change.pragma_update(None, "user_version", self.version)?;
            change.execute_batch(self.tables)?;
        }
        Ok(change.commit()?)
    }
}

fn version(database: &Connection) -> rusqlite::Result<u32> {
    database.pragma_query_value(None, "user_version", |row| row.get(0))
}

/// Waits for another process that holds a lock. SQLite's own waits grow ever longer, so that
/// a busy writer could keep another out for good.
pub(crate) fn wait<const MILLISECONDS: i32>(attempts: i32) -> bool {
    std::thread::sleep(Duration::from_millis(1));
    attempts < MILLISECONDS
}
