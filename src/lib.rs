//! An engine for Othello, English checkers and eight more kinds of draughts.
//!
//! The product is the `negaply` program and its text protocol, which `protocol.md` describes.
//! `docs/architecture.md` is the map of this crate.

// Each module imports only from those above it; the blank lines keep rustfmt from sorting them.
mod platform;

mod game;

mod search;

mod eval;

mod draughts;
mod othello;

mod engine;

mod formats;

mod book;
mod train;

mod player;

mod review;

mod arena;
mod protocol;
mod terminal;

mod cli;

#[cfg(fuzzing)]
pub use cli::fuzz::fuzz;
pub use cli::run;
pub use protocol::checkerboard::{CheckerBoard, MoveRequest};
