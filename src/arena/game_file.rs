//! The file of `--out`, to which each game is added as it ends.

use std::fs::{self, File};
use std::io::{Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::result::GameResult;
use super::tournament::Tournament;
use crate::engine::Variant;
use crate::formats::records::{Collection, Format, GameRecord};
use crate::platform::files;

pub(crate) struct GameFile<'a> {
    path: PathBuf,
    file: File,
    format: Format,
    plan: &'a Tournament,
    /// Where the old file was copied to, if lines had to be taken out of it.
    pub(crate) backup: Option<PathBuf>,
}

impl<'a> GameFile<'a> {
    /// Fails unless the name is of a format that can hold the game, where that is known.
    pub(crate) fn check_name(path: &Path, variant: Option<Variant>) -> Result<()> {
        let format = Format::of(path).with_context(|| cannot_write(path))?;
        files::refuse_other_kind(path, b"").with_context(|| cannot_write(path))?;
        variant.map_or(Ok(()), |it| format.require(it)).with_context(|| cannot_write(path))
    }

    /// Opens the file, and makes it end with `played`. What stands before the first of those games
    /// is from other matches, and stays.
    pub(crate) fn open(path: &Path, plan: &'a Tournament, played: &[GameResult]) -> Result<Self> {
        let open = || {
            let format = Format::of(path)?;
            format.require(plan.game)?;
            files::require_regular(path)?;
            let file = File::options().create(true).append(true).read(true).open(path)?;
            let mut opened = Self { path: path.into(), file, format, plan, backup: None };
            opened.end_with(played)?;
            anyhow::Ok(opened)
        };
        open().with_context(|| cannot_write(path))
    }

    pub(crate) fn append(&mut self, entry: &GameResult) -> Result<()> {
        self.write(self.text(entry)?.as_bytes()).with_context(|| cannot_write(&self.path))
    }

    fn write(&self, bytes: &[u8]) -> Result<()> {
        Ok(files::append(&self.file, &self.path, bytes)?)
    }

    fn end_with(&mut self, played: &[GameResult]) -> Result<()> {
        let texts = played.iter().map(|entry| self.text(entry)).collect::<Result<Vec<_>>>()?;
        let (games, mut old) = (texts.concat().into_bytes(), Vec::new());
        // Without games to look for, all that matters is whether the last line has its end.
        if games.is_empty() && self.file.metadata()?.len() > 0 {
            self.file.seek(SeekFrom::End(-1))?;
        }
        self.file.read_to_end(&mut old)?;
        let mut line_starts = (0..old.len()).filter(|&at| at == 0 || old[at - 1] == b'\n');
        let start = line_starts.find(|&at| {
            games.starts_with(&old[at..])
                || texts.first().is_some_and(|game| old[at..].starts_with(game.as_bytes()))
        });
        let Some(start) = start else {
            let line_end = if old.last().is_some_and(|&last| last != b'\n') { "\n" } else { "" };
            let missing = texts[self.games_at_end(played)..].concat();
            return self.write(format!("{line_end}{missing}").as_bytes());
        };
        if let Some(missing) = games.strip_prefix(&old[start..]) {
            return self.write(missing);
        }
        fs::copy(&self.path, self.backup.insert(files::free_backup_name(&self.path)))?;
        File::options().write(true).open(&self.path)?.set_len(start as u64)?;
        self.write(&games)
    }

    /// How many of the first games of `played` end the file in another spelling, as after an
    /// editor or an earlier release has written it.
    fn games_at_end(&self, played: &[GameResult]) -> usize {
        let is_game = |index: usize, found: &GameRecord| {
            let record = played.get(index).and_then(|entry| entry.record(self.plan).ok());
            record.is_some_and(|it| it.plies() == found.plies())
        };
        let mut games = (!played.is_empty()).then(|| Collection::at(&self.path).ok()).flatten();
        let records = std::iter::from_fn(|| games.as_mut()?.next_game().ok()?);
        records.fold(0, |count, record| match record {
            Ok(record) if is_game(count, &record) => count + 1,
            Ok(record) if is_game(0, &record) => 1,
            _ => 0,
        })
    }

    fn text(&self, entry: &GameResult) -> Result<String> {
        self.format.text(&entry.record(self.plan)?)
    }
}

fn cannot_write(path: &Path) -> String {
    format!("cannot write games to {}", path.display())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::arena::result::Winner;

    /// The file and its backup, once a match with these games has opened a file that held `old`.
    fn after_opening(old: &str, games: &[&str]) -> (String, Option<String>) {
        let (folder, plan) = (tempfile::tempdir().unwrap(), Tournament::between("ab", 2));
        let path = folder.path().join("games.txt");
        fs::write(&path, old).unwrap();
        let played: Vec<_> =
            games.iter().map(|moves| GameResult::of(&plan, 1, Winner::Draw, moves)).collect();
        let backup = GameFile::open(&path, &plan, &played).unwrap().backup;
        (fs::read_to_string(path).unwrap(), backup.map(|path| fs::read_to_string(path).unwrap()))
    }

    #[test]
    fn missing_games_are_added_and_other_matches_stay() {
        let whole = "c4\nf5d6\nf5f6\n";
        for length in 2..=whole.len() {
            let opened = after_opening(&whole[..length], &["f5 d6", "f5 f6"]);
            assert_eq!(opened, (whole.into(), None), "cut at {length}");
        }
        assert_eq!(after_opening("c4", &[]), ("c4\n".into(), None));
    }

    #[test]
    fn games_in_another_spelling_are_not_added_again() {
        let opened = after_opening("c4\r\nF5D6\r\n", &["f5 d6", "f5 f6"]);
        assert_eq!(opened, ("c4\r\nF5D6\r\nf5f6\n".into(), None));
    }

    #[test]
    fn games_that_the_journal_lacks_survive_in_a_backup() {
        let old = "c4\nf5d6\nf5f6\n";
        assert_eq!(after_opening(old, &["f5 d6"]), ("c4\nf5d6\n".into(), Some(old.into())));
    }
}
