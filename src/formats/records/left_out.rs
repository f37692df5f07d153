//! Counting the notes that a format cannot hold, to tell the user once.

use super::format::{Format, NotesKept};
use super::notes::{Note, with_depths};
use super::record::GameRecord;
use crate::platform::text::joined;

#[derive(Default)]
pub(crate) struct LeftOut {
    comments: u64,
    marks: u64,
    variations: u64,
    has_stale_notes: bool,
}

impl LeftOut {
    /// Takes in a game that was written.
    pub(crate) fn add(&mut self, format: Format, record: &GameRecord) {
        let notes = record.notes();
        self.has_stale_notes |= notes.len() < record.tags.annotations.len();
        for ((ply, _), (depth, note)) in notes.iter().zip(with_depths(notes)) {
            match (format.notes, note) {
                (NotesKept::All, _) => {}
                (NotesKept::Preface, Note::Comment(_)) if *ply == 0 && depth == 0 => {}
                (_, Note::Comment(_)) => self.comments += 1,
                (_, Note::Mark(_)) => self.marks += 1,
                (_, Note::Open) => self.variations += 1,
                _ => {}
            }
        }
    }

    pub(crate) fn remark(&self) -> Option<String> {
        let counts =
            [(self.comments, "comment"), (self.marks, "mark"), (self.variations, "variation")];
        let counts = counts.into_iter().filter(|it| it.0 > 0);
        let counts = counts
            .map(|(count, kind)| format!("{count} {kind}{}", if count > 1 { "s" } else { "" }));
        match &*joined(counts, ", ") {
            "" if self.has_stale_notes => {
                Some("left out the notes on moves that were taken back".into())
            }
            "" => None,
            counts => Some(format!("left out {counts}, which only .pgn, .sgf and .pdn can hold")),
        }
    }
}
