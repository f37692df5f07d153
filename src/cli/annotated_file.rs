//! The file of `review --out`, which may be the one that is reviewed.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::progress::warn;
use crate::engine::Variant;
use crate::formats::records::{Collection, Format, GameRecord, back_up_collection};
use crate::platform::files::{self, AtomicFile};

pub(super) struct AnnotatedFile {
    path: PathBuf,
    format: Format,
    file: AtomicFile,
    /// If the file replaces its source, the games that were not reviewed are copied from here.
    source: Option<Collection>,
    written: u64,
    left_out: u64,
}

impl AnnotatedFile {
    pub(super) fn begin(path: &Path, source: &Path, assumed: Option<Variant>) -> Result<Self> {
        let begin = || {
            let format = Format::of(path)?;
            ensure!(format.holds_notes(), "only .pgn, .sgf and .pdn can hold a review");
            files::check_writable(path, b"")?;
            let mut source =
                files::is_same(path, source).then(|| Collection::at(path)).transpose()?;
            if let Some(variant) = assumed {
                source = source.map(|games| games.assuming(variant));
            }
            let file = AtomicFile::new(path)?;
            Ok(Self { path: path.into(), format, file, source, written: 0, left_out: 0 })
        };
        begin().with_context(|| cannot_write(path))
    }

    pub(super) fn require(&self, variant: Variant) -> Result<()> {
        self.format.require(variant).with_context(|| cannot_write(&self.path))
    }

    /// The games must come in the order of their numbers.
    pub(super) fn add(&mut self, number: u64, record: &GameRecord) -> Result<()> {
        self.copy_up_to(number)?;
        self.write(number, record)
    }

    pub(super) fn keep(mut self) -> Result<()> {
        self.copy_up_to(u64::MAX)?;
        let Self { path, file, source, written, left_out, .. } = self;
        ensure!(written > 0, "{} can hold none of the games", path.display());
        let keep = || {
            // Clocks, titles and bad games are not written again, so the source is always kept.
            if source.map(drop).is_some() {
                let backup = files::free_backup_name(&path);
                files::copy(&path, &backup)?;
                warn(format_args!("{} as it was is kept as {}", path.display(), backup.display()));
            } else {
                back_up_collection(&path)?.inspect(|remark| warn(remark));
            }
            anyhow::Ok(file.keep()?)
        };
        keep().with_context(|| cannot_write(&path))?;
        ensure!(left_out == 0, "the games named above were left out of {}", path.display());
        Ok(())
    }

    /// Copies the source's games before this one, and passes over that.
    fn copy_up_to(&mut self, end: u64) -> Result<()> {
        while let Some(source) = &mut self.source
            && let Some(game) = source.next_game()?
            && let number = source.count
            && number < end
        {
            match game {
                Ok(record) => self.write(number, &record)?,
                Err(_) => self.leave_out(number, "it is bad"),
            }
        }
        Ok(())
    }

    fn write(&mut self, number: u64, record: &GameRecord) -> Result<()> {
        match self.format.text(record) {
            Ok(text) => {
                self.file.write(text.as_bytes()).with_context(|| cannot_write(&self.path))?;
                self.written += 1;
            }
            Err(refusal) => self.leave_out(number, &refusal.to_string()),
        }
        Ok(())
    }

    fn leave_out(&mut self, number: u64, cause: &str) {
        warn(format_args!("game {number} is not written: {cause}"));
        self.left_out += 1;
    }
}

fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}
