//! The games of a file, one after another, in bounded memory.

use std::io::{Cursor, Read};
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail};

use super::record::GameRecord;
use super::stream::TextStream;
use super::wthor::{self, Wthor};
use crate::engine::Variant;
use crate::platform::files;

pub(crate) struct Collection {
    source: Source,
    /// The number of the last game that was read.
    pub(crate) count: u64,
    /// The game of the last record, as a collection tends to be of one.
    likely: Variant,
    /// The game of every record that does not name its own.
    assumed: Option<Variant>,
}

enum Source {
    Text(TextStream),
    Wthor(Wthor),
}

/// Game `number` of a file, from 1. `likely` is its variant where the file does not tell.
pub(crate) fn load(path: &Path, number: u64, likely: Variant) -> Result<GameRecord> {
    let find = || Collection { likely, ..Collection::at(path)? }.find(number);
    find().map_err(|cause| anyhow!("cannot load {}: {cause:#}", path.display()))
}

impl Collection {
    /// Opens a regular file.
    pub(crate) fn at(path: &Path) -> Result<Self> {
        Self::open(files::open(path)?, path)
    }

    /// Tells the format from the content. `path` serves only to find WTHOR's name files.
    pub(crate) fn open(mut input: impl Read + 'static, path: &Path) -> Result<Self> {
        let mut start = Vec::new();
        input.by_ref().take(wthor::HEADER as u64).read_to_end(&mut start)?;
        let source = if wthor::begins(&start) {
            Source::Wthor(Wthor::open(&start, Box::new(input), path)?)
        } else {
            Source::Text(TextStream::open(Cursor::new(start).chain(input))?)
        };
        Ok(Self { source, count: 0, likely: Variant::Othello, assumed: None })
    }

    pub(crate) fn assuming(self, variant: Variant) -> Self {
        Self { assumed: Some(variant), ..self }
    }

    /// After a bad game the next can be read. After an error of the file itself, none can.
    pub(crate) fn next_game(&mut self) -> Result<Option<Result<GameRecord>>> {
        let builder = match &mut self.source {
            Source::Text(text) => {
                text.next_record(self.assumed.map(Variant::is_draughts).filter(|&it| it))?
            }
            Source::Wthor(wthor) => wthor.next_record()?,
        };
        let Some(builder) = builder else { return Ok(None) };
        let record = builder.and_then(|mut builder| {
            builder.variant = builder.variant.or(self.assumed);
            builder.replay(self.likely)
        });
        self.count += 1;
        self.likely = record.as_ref().map_or(self.likely, GameRecord::variant);
        Ok(Some(record))
    }

    /// Reads on to game `number`, from 1.
    pub(crate) fn find(&mut self, number: u64) -> Result<GameRecord> {
        while let Some(record) = self.next_game()? {
            if self.count == number {
                return record.context(format!("game {number}"));
            }
        }
        bail!("there is no game {number}, as it has {}", self.count)
    }

    /// Where the last game stands, as in `line 7`.
    pub(crate) fn place(&self) -> String {
        match &self.source {
            Source::Text(text) => format!("line {}", text.game_line),
            Source::Wthor(_) => format!("game {}", self.count),
        }
    }

    /// Names the text so far that was neither a game nor a comment.
    pub(crate) fn passed_over(&self) -> Option<String> {
        match &self.source {
            Source::Text(text) => text.passed_over(),
            Source::Wthor(_) => None,
        }
    }
}
