//! The file of `--out`: one game a line.

use std::fs::{self, File};
use std::io::{Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::entry::Entry;
use crate::engine::Variant;

pub(crate) struct GameFile {
    path: PathBuf,
    file: File,
    variant: Variant,
    /// Where the old file was copied to, if lines had to be taken out of it.
    pub(crate) backup: Option<PathBuf>,
}

impl GameFile {
    pub(crate) fn check_name(path: &Path) -> Result<()> {
        let is_text = path.extension().is_some_and(|end| end.eq_ignore_ascii_case("txt"));
        ensure!(is_text, "cannot write games to {}: the name must end in .txt", path.display());
        Ok(())
    }

    /// Opens the file, and makes it end with `played`. What stands before the first of those games
    /// is from other matches, and stays.
    pub(crate) fn open(path: &Path, variant: Variant, played: &[Entry]) -> Result<Self> {
        let open = || {
            let file = File::options().create(true).append(true).read(true).open(path)?;
            let mut opened = Self { path: path.into(), file, variant, backup: None };
            let games: String = played.iter().map(|entry| opened.line(entry)).collect();
            opened.end_with(games.as_bytes())?;
            anyhow::Ok(opened)
        };
        open().with_context(|| cannot_write(path))
    }

    pub(crate) fn append(&mut self, entry: &Entry) -> Result<()> {
        self.file.write_all(self.line(entry).as_bytes()).with_context(|| cannot_write(&self.path))
    }

    fn end_with(&mut self, games: &[u8]) -> Result<()> {
        let mut old = Vec::new();
        (&self.file).take(self.file.metadata()?.len()).read_to_end(&mut old)?;
        let first_game = games.split_inclusive(|&byte| byte == b'\n').next();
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

    fn line(&self, entry: &Entry) -> String {
        let moves = match self.variant {
            Variant::Othello => entry.moves.split(' ').filter(|&word| word != "pass").collect(),
            Variant::Checkers | Variant::International => entry.moves.clone(),
        };
        match &entry.position {
            Some(position) => format!("{position};{moves}\n"),
            None => moves + "\n",
        }
    }
}

fn cannot_write(path: &Path) -> String {
    format!("cannot write games to {}", path.display())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::arena::entry::Winner;
    use crate::arena::plan::Plan;

    /// The file and its backup, once a match with these games has opened a file that held `old`.
    fn after_opening(old: &str, games: &[&str]) -> (String, Option<String>) {
        let (folder, plan) = (tempfile::tempdir().unwrap(), Plan::between("ab", 2));
        let path = folder.path().join("games.txt");
        fs::write(&path, old).unwrap();
        let played: Vec<_> =
            games.iter().map(|moves| Entry::of(&plan, 1, Winner::Draw, moves)).collect();
        let backup = GameFile::open(&path, Variant::Othello, &played).unwrap().backup;
        (fs::read_to_string(path).unwrap(), backup.map(|path| fs::read_to_string(path).unwrap()))
    }

    #[test]
    fn missing_games_are_added_and_other_matches_stay() {
        let whole = "c4\nf5d6\nf5f6\n";
        for length in 2..=whole.len() {
            let opened = after_opening(&whole[..length], &["f5 d6", "f5 pass f6"]);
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
