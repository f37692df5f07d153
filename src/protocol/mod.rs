//! Talking to a controller, in the native protocol or in a GUI's dialect.
//!
//! The calling thread runs the commands, searches included, one after another. A reader thread
//! queues the lines meanwhile, and a search asks the [`inbox::Inbox`] whether one of them ends it.

#![expect(clippy::unnecessary_wraps, reason = "every command has the signature of its table")]

mod arguments;
mod cassio;
pub(crate) mod checkerboard;
pub(crate) mod command;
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
mod session;
mod xboard;

use std::io;
use std::sync::Arc;

use self::edax::ConsoleSettings;
use self::inbox::{Inbox, Priority};
use self::session::priority;
use crate::platform::lines::{Line, lines};
use crate::player::Player;

pub(crate) use self::dialect::Dialect;

/// The target under which the conversation is logged.
pub(crate) const LOG_TARGET: &str = module_path!();

/// Serves `player` on stdin and stdout until `quit`, the end of input, or until nobody reads the
/// replies. Without a `dialect`, the first command chooses one.
pub(crate) fn serve(
    player: Player,
    dialect: Option<Dialect>,
    console: ConsoleSettings,
) -> io::Result<()> {
    let inbox = Inbox::open(lines(io::stdin()), classifier(dialect))?;
    inbox.abandon_on_hang_up()?;
    converse(player, inbox, dialect, console)
}

/// Runs a script without waiting for any search.
#[cfg(fuzzing)]
pub(crate) fn run_script(player: Player, script: Vec<Line>, dialect: Dialect) -> io::Result<()> {
    let inbox = Inbox::stopped(script, classifier(Some(dialect)));
    converse(player, inbox, Some(dialect), ConsoleSettings::default())
}

/// Gives lines their priority in `dialect`, or else in that of the first command.
fn classifier(mut dialect: Option<Dialect>) -> impl FnMut(&Line) -> Priority {
    let (mut native, mut is_first) = (native::classifier(), true);
    move |line| {
        if std::mem::take(&mut is_first) && dialect == Some(Dialect::Edax) {
            dialect = Some(Dialect::after_prompt(&line.text));
        }
        if dialect.is_none() && (line.text.is_empty() || line.text.starts_with('#')) {
            return Priority::Ignore;
        }
        match dialect.get_or_insert_with(|| Dialect::opened_by(&line.text)) {
            Dialect::Native => native(line),
            Dialect::Hub { .. } => priority::<hub::Hub>(line),
            Dialect::NBoard => priority::<nboard::NBoard>(line),
            Dialect::XBoard => priority::<xboard::XBoard>(line),
            Dialect::Edax => priority::<edax::Console>(line),
            Dialect::Cassio => priority::<cassio::Cassio>(line),
        }
    }
}

fn converse(
    player: Player,
    inbox: Arc<Inbox>,
    dialect: Option<Dialect>,
    console: ConsoleSettings,
) -> io::Result<()> {
    match dialect.or_else(|| inbox.peek().map(|line| Dialect::opened_by(&line.text))) {
        None | Some(Dialect::Native) => native::serve(player, inbox),
        Some(Dialect::Hub { paced }) => hub::serve(player, inbox, paced),
        Some(Dialect::NBoard) => nboard::serve(player, inbox),
        Some(Dialect::XBoard) => xboard::serve(player, inbox),
        Some(Dialect::Edax) => {
            let session = edax::start(player, inbox.clone(), console);
            match inbox.peek().map(|line| Dialect::after_prompt(&line.text)) {
                None | Some(Dialect::Edax) => session.converse(),
                other => {
                    session.controller.say("");
                    converse(session.player, inbox, other, console)
                }
            }
        }
        Some(Dialect::Cassio) => cassio::serve(player, inbox),
    }
}
