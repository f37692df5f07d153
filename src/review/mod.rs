//! Going over a game to find where it went wrong.

mod diagram;
mod judge;
mod page;
mod table;

pub(crate) use judge::{Review, ReviewedMove};
pub(crate) use page::page;
pub(crate) use table::table;
