//! An engine for Othello, English checkers and international draughts.
//!
//! The product is the `negaply` program and its text protocol, which `protocol.md` describes.
//! `docs/architecture.md` is the map of this crate.

// Each module imports only from those above it; the blank lines keep rustfmt from sorting them.
mod cpu;

mod encoding;
mod files;
mod lines;
mod room;
mod text;

mod database;
mod threads;

mod game;

mod header;
mod random;
mod shard;

mod search;

mod weights;

mod draughts;
mod othello;

mod engine;

mod book;
mod train;

mod wire;

mod records;

mod player;

mod review;

mod protocol;

mod arena;

mod terminal;

mod cli;
#[cfg(fuzzing)]
mod fuzz;

pub use cli::run;
#[cfg(fuzzing)]
pub use fuzz::fuzz;
