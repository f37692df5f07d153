//! The formats that can be written, each known by its extension.

use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::record::GameRecord;
use super::{ggf, pgn, sgf, transcript};
use crate::engine::Variant;
use crate::platform::text::joined;

#[derive(Clone, Copy)]
pub(crate) struct Format {
    extension: &'static str,
    holds: fn(Variant) -> bool,
    write: fn(&GameRecord) -> String,
    pub(super) notes: NotesKept,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum NotesKept {
    All,
    /// The comments before the first move.
    Preface,
    Nothing,
}

const FORMATS: [Format; 5] = [
    Format {
        extension: "pgn",
        holds: |game| !game.is_draughts(),
        write: pgn::write,
        notes: NotesKept::All,
    },
    Format {
        extension: "ggf",
        holds: |game| !game.is_draughts(),
        write: ggf::write,
        notes: NotesKept::Preface,
    },
    Format {
        extension: "sgf",
        holds: |game| !game.is_draughts(),
        write: sgf::write,
        notes: NotesKept::All,
    },
    Format {
        extension: "pdn",
        holds: Variant::is_draughts,
        write: pgn::write,
        notes: NotesKept::All,
    },
    Format {
        extension: "txt",
        holds: |_| true,
        write: transcript::write,
        notes: NotesKept::Nothing,
    },
];

impl Format {
    pub(crate) fn of(path: &Path) -> Result<Self> {
        let extension = path.extension().unwrap_or_default();
        let found = FORMATS.into_iter().find(|it| extension.eq_ignore_ascii_case(it.extension));
        found.with_context(|| format!("the name must end in {}", extensions(|_| true)))
    }

    /// The extension of a format that keeps all about a game.
    pub(crate) fn usual_extension(variant: Variant) -> &'static str {
        FORMATS.iter().find(|it| (it.holds)(variant)).map_or("txt", |it| it.extension)
    }

    pub(crate) fn holds_notes(self) -> bool {
        self.notes == NotesKept::All
    }

    pub(crate) fn require(self, variant: Variant) -> Result<()> {
        let (own, others) = (self.extension, || extensions(|it| (it.holds)(variant)));
        ensure!((self.holds)(variant), ".{own} cannot hold {variant}: use {}", others());
        Ok(())
    }

    /// Whole lines. A file of several games is their texts one after another.
    pub(crate) fn text(self, record: &GameRecord) -> Result<String> {
        self.require(record.variant()).map(|()| (self.write)(record))
    }
}

fn extensions(filter: impl FnMut(&&Format) -> bool) -> String {
    joined(FORMATS.iter().filter(filter).map(|it| format!(".{}", it.extension)), " or ")
}
