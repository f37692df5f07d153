//! What the machine and its system provide: CPU features, memory, threads, processes, signals, files
//! and text. Nothing here knows a game.

pub(crate) mod cpu;
pub(crate) mod database;
pub(crate) mod encoding;
pub(crate) mod files;
pub(crate) mod folders;
pub(crate) mod lines;
pub(crate) mod memory;
pub(crate) mod process;
pub(crate) mod shard;
pub(crate) mod signals;
pub(crate) mod stdout;
pub(crate) mod text;
pub(crate) mod threads;
#[cfg(windows)]
mod windows;
