//! A game for people in the terminal, and their score history. `docs/playing.md` is the manual.

mod board;
mod clocks;
mod commands;
mod console;
mod history;

mod table;

pub(crate) use commands::saved_game;
pub(crate) use console::Console;
pub(crate) use history::{History, Standing};
pub(crate) use table::{Seating, Table};
