//! Game files. `docs/files.md` is the manual.
//!
//! Each format's reader turns text into a `Draft`, which knows no rules. Replaying that gives a
//! [`Sheet`], which is what the writers take.

mod collection;
mod draft;
mod format;
mod ggf;
mod moves;
mod movetext;
mod pgn;
mod quest;
mod sgf;
mod sheet;
#[cfg(test)]
mod tests;
mod transcript;
mod tree;
mod wthor;

pub(crate) use collection::{Collection, load};
pub(crate) use format::{Format, save};
pub(crate) use pgn::numbered_moves;
pub(crate) use sheet::{Decision, Sheet, Tags, today};
pub(crate) use transcript::read_line;
