//! The file of `--out`, to which each game is added as it ends.

use std::fs::{self, File};
use std::io::{Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::result::GameResult;
use super::tournament::Tournament;
use crate::engine::Variant;
use crate::formats::records::Format;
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
            let games =
                played.iter().map(|entry| opened.text(entry)).collect::<Result<Vec<_>>>()?;
            opened.end_with(games.concat().as_bytes(), games.first().map(String::as_bytes))?;
            anyhow::Ok(opened)
        };
        open().with_context(|| cannot_write(path))
    }

    pub(crate) fn append(&mut self, entry: &GameResult) -> Result<()> {
        self.file.write_all(self.text(entry)?.as_bytes()).with_context(|| cannot_write(&self.path))
    }

    fn end_with(&mut self, games: &[u8], first_game: Option<&[u8]>) -> Result<()> {
        let mut old = Vec::new();
        // Without games to look for, all that matters is whether the last line has its end.
        if games.is_empty() && self.file.metadata()?.len() > 0 {
            self.file.seek(SeekFrom::End(-1))?;
        }
        self.file.read_to_end(&mut old)?;
        let mut line_starts = (0..=old.len()).filter(|&at| at == 0 || old[at - 1] == b'\n');
        let start = line_starts.find(|&at| {
            games.starts_with(&old[at..])
                || first_game.is_some_and(|game| old[at..].starts_with(game))
        });
        let Some(start) = start else { return Ok(self.file.write_all(&[b"\n", games].concat())?) };
        if let Some(missing) = games.strip_prefix(&old[start..]) {
            return Ok(self.file.write_all(missing)?);
        }
        let mut names = (1..).map(|number| self.path.with_added_extension(format!("{number}.bak")));
        let backup = names.find(|name| !name.exists()).unwrap_or_default();
        fs::copy(&self.path, self.backup.insert(backup))?;
        File::options().write(true).open(&self.path)?.set_len(start as u64)?;
        Ok(self.file.write_all(games)?)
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
    fn games_that_the_journal_lacks_survive_in_a_backup() {
        let old = "c4\nf5d6\nf5f6\n";
        assert_eq!(after_opening(old, &["f5 d6"]), ("c4\nf5d6\n".into(), Some(old.into())));
    }
}
