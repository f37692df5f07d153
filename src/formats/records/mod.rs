//! Game files. `docs/files.md` is the manual.
//!
//! `stream` cuts a text into games, and `detection` picks the reader of each. A reader makes a
//! `RecordBuilder`, which knows no rules. `replay` turns that into a [`GameRecord`], which is what the
//! writers take.

mod builder;
mod collection;
mod detection;
mod fields;
mod format;
mod ggf;
mod labels;
mod moves;
mod movetext;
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
mod wthor;

pub(crate) use collection::{Collection, load};
pub(crate) use format::Format;
pub(crate) use pgn::numbered_moves;
pub(crate) use record::{Decision, GameRecord, Tags, today};
pub(crate) use saving::{back_up_collection, refuse_game_file, save};
