//! Going over games: where one went wrong, and how many went on from a position. `docs/study.md` is
//! the manual.

mod annotation;
mod explorer;
mod judge;
pub(crate) mod page;
mod standings;
mod summary;
mod table;

pub(crate) use annotation::annotated;
pub(crate) use explorer::{Explorer, Results, Visit};
pub(crate) use judge::{Effort, Review, ReviewedMove};
pub(crate) use standings::Standings;
pub(crate) use table::{overview, table};
