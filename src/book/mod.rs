//! Scored positions, which serve as an opening book and as a learning file.
//! `docs/books.md` is the manual.

pub(crate) mod edax;
mod entry;
mod expansion;
mod graph;
mod import;
mod learning;
mod learnt;
mod packed;
mod room;
mod store;
#[cfg(test)]
mod tests;
pub(crate) mod text;
mod variety;

pub(crate) use entry::{BookKey, BookRow, Precedence};
pub(crate) use expansion::{BookExpansion, Lines};
pub(crate) use graph::Book;
#[cfg(any(test, fuzzing))]
pub(crate) use import::for_each_exported_row;
pub(crate) use import::for_each_row;
pub(crate) use learning::LearningFile;
pub(crate) use store::BookFile;
