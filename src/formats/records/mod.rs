//! Game files. `docs/files.md` is the manual.
//!
//! `stream` cuts a text into games, and `detection` picks the reader of each. A reader makes a
//! `RecordBuilder`, which knows no rules. `replay` turns that into a [`GameRecord`], which is what the
//! writers take.

mod annotated;
mod branches;
mod builder;
mod collection;
mod detection;
mod fields;
mod format;
mod ggf;
mod labels;
mod left_out;
mod moves;
mod movetext;
#[cfg(test)]
mod note_tests;
mod notes;
mod pgn;
mod quest;
mod record;
mod replay;
mod results;
mod saving;
mod sgf;
#[cfg(test)]
mod spelling_tests;
mod stream;
mod tags;
#[cfg(test)]
mod tests;
mod tokens;
mod transcript;
mod tree;
mod variations;
mod wthor;

pub(crate) use collection::{Collection, load};
pub(crate) use format::Format;
pub(crate) use left_out::LeftOut;
pub(crate) use notes::{Annotations, Note, notes_after, with_depths};
pub(crate) use pgn::numbered_moves;
pub(crate) use record::{Decision, GameRecord, Tags, today};
pub(crate) use saving::{back_up_collection, refuse_game_file, save};
