//! Talking to a controller, in the native protocol or in a GUI's dialect.
//!
//! The calling thread runs the commands, searches included, one after another. A reader thread
//! queues the lines meanwhile, and a search asks the [`inbox::Inbox`] whether one of them ends it.

#![expect(
    clippy::needless_pass_by_value,
    clippy::unnecessary_wraps,
    reason = "every command has the signature that its table asks for"
)]

mod arguments;
mod dialect;
pub(crate) mod dxp;
pub(crate) mod edax;
mod hub;
mod inbox;
#[cfg(test)]
mod manual;
mod native;
mod nboard;
mod othello;
mod output;
mod session;
mod xboard;

use std::io;
use std::sync::Arc;

pub(crate) use self::dialect::Dialect;
use self::inbox::Inbox;
use crate::platform::lines::lines;
use crate::player::Player;

/// The target under which the conversation is logged.
pub(crate) const LOG_TARGET: &str = module_path!();

const NAME: &str = env!("CARGO_PKG_NAME");
const VERSION: &str = env!("CARGO_PKG_VERSION");

/// Serves `player` on stdin and stdout until `quit`, the end of input, or until nobody reads the
/// replies. Without a `dialect`, the first command chooses one.
pub(crate) fn serve(player: Player, dialect: Option<Dialect>) -> io::Result<()> {
    let inbox = Inbox::open(lines(io::stdin()), dialect::Triage::new(dialect))?;
    inbox.abandon_on_hang_up()?;
    converse(player, inbox, dialect)
}

/// Runs a script without waiting for any search.
#[cfg(fuzzing)]
pub(crate) fn rehearse(
    player: Player,
    script: impl Iterator<Item = crate::platform::lines::Line>,
    dialect: Dialect,
) -> io::Result<()> {
    converse(player, Inbox::hurried(script, dialect::Triage::new(Some(dialect))), Some(dialect))
}

fn converse(player: Player, inbox: Arc<Inbox>, dialect: Option<Dialect>) -> io::Result<()> {
    match dialect.or_else(|| inbox.peek().map(|line| Dialect::opened_by(&line.text))) {
        None | Some(Dialect::Native) => native::serve(player, &inbox),
        Some(Dialect::Hub { paced }) => hub::serve(player, inbox, paced),
        Some(Dialect::NBoard) => nboard::serve(player, inbox),
        Some(Dialect::XBoard) => xboard::serve(player, inbox),
        Some(Dialect::Edax { quiet }) => edax::serve(player, inbox, quiet),
    }
}
