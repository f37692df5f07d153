//! Knowledge about positions, which serves as an opening book and as the memory of searches.
//! `docs/books.md` is the manual.

mod entry;
mod expansion;
mod graph;
mod learning;
mod store;
#[cfg(test)]
mod tests;
pub(crate) mod text;

pub(crate) use entry::{BookKey, Precedence};
pub(crate) use expansion::BookExpansion;
pub(crate) use graph::Book;
pub(crate) use learning::LearningFile;
pub(crate) use store::{Row, Store};
