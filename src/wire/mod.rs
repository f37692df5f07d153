//! How other programs spell moves, positions and messages. Both ends of a protocol share it: the
//! dialects that this engine speaks, and the clients that drive other engines.

mod cells;
pub(crate) mod dxp;
pub(crate) mod ggf;
pub(crate) mod hub;
pub(crate) mod obf;
pub(crate) mod properties;
pub(crate) mod rows;
pub(crate) mod words;
