//! Knowledge about positions, which serves as an opening book and as the memory of searches.
//! `docs/books.md` is the manual.

mod entry;
mod graph;
mod growth;
mod memory;
mod store;
#[cfg(test)]
mod tests;
pub(crate) mod text;

pub(crate) use entry::{Precedence, Topic};
pub(crate) use graph::Book;
pub(crate) use growth::Gardener;
pub(crate) use memory::Memory;
pub(crate) use store::{Row, Store};
