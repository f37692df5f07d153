//! Writing a file without losing the games that it held.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};

use super::collection::Collection;
use super::format::Format;
use super::left_out::LeftOut;
use super::record::GameRecord;
use crate::platform::files::{self, AtomicFile};
use crate::platform::text::joined;

/// Replaces the file by one game. The answer tells the user of any backup and of notes that were
/// left out, and is else empty.
pub(crate) fn save(path: &Path, record: &GameRecord) -> Result<String> {
    let save = || {
        let (format, mut left_out) = (Format::of(path)?, LeftOut::default());
        let text = format.text(record)?;
        left_out.add(format, record);
        let mut file = AtomicFile::new(path)?;
        file.write(text.as_bytes())?;
        let backup = backup_name(path);
        // An earlier backup may be all that is left of another collection.
        if backup.is_file() && holds_collection(path) {
            std::fs::rename(&backup, files::free_backup_name(path))?;
        }
        let remark = back_up_collection(path)?;
        file.keep()?;
        anyhow::Ok(joined(remark.into_iter().chain(left_out.remark()), "; "))
    };
    save().map_err(|cause| anyhow!("cannot save {}: {cause:#}", path.display()))
}

/// Copies a file of several games to `FILE.bak`, and says so.
pub(crate) fn back_up_collection(path: &Path) -> Result<Option<String>> {
    if !holds_collection(path) {
        return Ok(None);
    }
    let backup = backup_name(path);
    let (name, kept) = (path.display(), backup.display());
    files::copy(path, &backup).with_context(|| format!("cannot keep its games as {kept}"))?;
    Ok(Some(format!("{name} held several games, which are kept as {kept}")))
}

/// For an output that is no game file: fails if `path` is one.
pub(crate) fn refuse_game_file(path: &Path) -> Result<()> {
    let has_game = first_games(path, 10).any(|game| game.is_ok());
    ensure!(!has_game, "{} holds games, which would be lost", path.display());
    Ok(())
}

/// Bad games count too, as they may be of a variant that another program plays.
fn holds_collection(path: &Path) -> bool {
    first_games(path, 2).count() == 2
}

fn first_games(path: &Path, count: usize) -> impl Iterator<Item = Result<GameRecord>> {
    let mut games = Collection::at(path).ok();
    std::iter::from_fn(move || games.as_mut()?.next_game().ok()?).take(count)
}

fn backup_name(path: &Path) -> PathBuf {
    path.with_added_extension("bak")
}
