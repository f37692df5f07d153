//! The games of a file or of stdin.

use std::fs::File;
use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use indicatif::ProgressBar;

use super::progress::{progress_bar, warn};
use crate::engine::Variant;
use crate::formats::records::{Collection, GameRecord};

pub(super) struct GameInput {
    path: PathBuf,
    games: Collection,
    /// Warnings must not run into it.
    pub(super) bar: ProgressBar,
    pub(super) bad: u64,
    names_file: bool,
}

/// What a progress bar counts.
#[derive(Clone, Copy)]
pub(super) enum Progress {
    /// The file as it is read.
    Bytes,
    /// The games, which the caller counts as they are finished.
    Games,
}

pub(super) fn is_stdin(path: &Path) -> bool {
    path == "-"
}

pub(super) fn name_of(path: &Path) -> String {
    if is_stdin(path) { "stdin".into() } else { path.display().to_string() }
}

pub(super) fn open(path: &Path) -> Result<Box<dyn Read>> {
    if is_stdin(path) {
        return Ok(Box::new(io::stdin()));
    }
    Ok(Box::new(File::open(path).with_context(|| cannot_read(path))?))
}

fn cannot_read(path: &Path) -> String {
    format!("cannot read {}", name_of(path))
}

impl GameInput {
    /// `assumed` is the game of each record that does not name its own.
    pub(super) fn open(path: &Path, assumed: Option<Variant>, progress: Progress) -> Result<Self> {
        let (mut input, bar) = (open(path)?, progress_bar(0)?);
        let is_measurable = !is_stdin(path) && path.is_file() && io::stderr().is_terminal();
        match progress {
            Progress::Bytes => {
                bar.set_length(path.metadata().map_or(0, |it| it.len()));
                input = Box::new(bar.wrap_read(input));
            }
            Progress::Games if is_measurable => bar.set_length(count_games(path)),
            Progress::Games => bar.unset_length(),
        }
        let mut games = Collection::open(input, path).with_context(|| cannot_read(path))?;
        if let Some(variant) = assumed {
            games = games.assuming(variant);
        }
        Ok(Self { path: path.into(), games, bar, bad: 0, names_file: true })
    }

    /// Warnings then name a game by its number alone.
    pub(super) fn with_bare_numbers(self) -> Self {
        Self { names_file: false, ..self }
    }

    /// Game `number` alone. The games before it may be bad.
    pub(super) fn only(mut self, number: u64) -> Result<GameRecord> {
        let record = self.games.find(number);
        let record = record.with_context(|| format!("cannot load {}", name_of(&self.path)))?;
        record.tags.remarks.iter().for_each(warn);
        Ok(record)
    }

    /// The next legal game and its number. Those that are bad are named.
    pub(super) fn next(&mut self) -> Result<Option<(u64, GameRecord)>> {
        while let Some(game) = self.games.next_game().with_context(|| cannot_read(&self.path))? {
            match game {
                Ok(record) => {
                    record
                        .tags
                        .remarks
                        .iter()
                        .for_each(|remark| self.warn(self.games.count, remark));
                    return Ok(Some((self.games.count, record)));
                }
                Err(cause) => self.refuse(self.games.count, &cause),
            }
        }
        Ok(None)
    }

    /// Names a game as bad.
    pub(super) fn refuse(&mut self, number: u64, cause: &anyhow::Error) {
        self.warn(number, &format!("{cause:#}"));
        self.bad += 1;
    }

    fn warn(&self, number: u64, text: &str) {
        let file = self.names_file.then(|| format!(" of {}", name_of(&self.path)));
        self.bar
            .suspend(|| warn(format_args!("game {number}{}: {text}", file.unwrap_or_default())));
    }

    /// Fails if a game was bad.
    pub(super) fn finish(self) -> Result<()> {
        self.bar.finish_and_clear();
        if let Some(remark) = self.games.passed_over() {
            warn(format_args!("{}: {remark}", name_of(&self.path)));
        }
        ensure!(self.bad == 0, "the games named above were left out");
        Ok(())
    }
}

/// Reading takes little time beside searching.
fn count_games(path: &Path) -> u64 {
    let mut games = Collection::at(path).ok();
    std::iter::from_fn(|| games.as_mut()?.next_game().ok()?).flatten().count() as u64
}
