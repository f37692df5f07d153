//! Scored positions, which serve as an opening book and as a learning file.
//! `docs/books.md` is the manual.

mod entry;
mod expansion;
mod graph;
mod learning;
mod learnt;
mod room;
mod store;
#[cfg(test)]
mod tests;
pub(crate) mod text;

pub(crate) use entry::{BookKey, BookRow, Precedence};
pub(crate) use expansion::BookExpansion;
pub(crate) use graph::Book;
pub(crate) use learning::LearningFile;
pub(crate) use store::BookFile;
