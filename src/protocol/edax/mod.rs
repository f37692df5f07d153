//! Edax's console, settings and problem files, for the scripts that were written for Edax.

mod console;
mod opening;
mod output;
mod problems;
mod settings;

pub(super) use self::console::{Console, start};
pub(crate) use self::problems::solve_file;
#[cfg(test)]
pub(super) use self::settings::{CONSOLE_SETTINGS, PLAYER_SETTINGS};
pub(crate) use self::settings::{ConsoleSettings, Setting};
