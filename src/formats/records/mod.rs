//! Game files. `docs/files.md` is the manual.
//!
//! Each format's reader turns text into a `RecordBuilder`, which knows no rules. Replaying that
//! gives a [`GameRecord`], which is what the writers take.

mod builder;
mod collection;
mod fields;
mod format;
mod ggf;
mod moves;
mod movetext;
mod pgn;
mod quest;
mod record;
mod sgf;
#[cfg(test)]
mod tests;
mod transcript;
mod tree;
mod wthor;

pub(crate) use collection::{Collection, load};
pub(crate) use format::{Format, save};
pub(crate) use pgn::numbered_moves;
pub(crate) use record::{Decision, GameRecord, Tags, today};
pub(crate) use transcript::read_line;
