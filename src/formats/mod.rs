//! How other programs spell positions, moves, messages and games. The dialects that this engine
//! speaks, the clients that drive other engines, and the game files in `records` all share it.

mod cells;
pub(crate) mod dxp;
pub(crate) mod edax_book;
pub(crate) mod ggf;
pub(crate) mod hub;
pub(crate) mod obf;
pub(crate) mod properties;
pub(crate) mod records;
pub(crate) mod rows;
pub(crate) mod words;
