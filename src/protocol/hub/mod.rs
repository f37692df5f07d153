//! Hub 2, the protocol of the draughts GUI of that name and of the Python draughts libraries.

mod params;
mod searches;

use std::io;
use std::sync::Arc;

use anyhow::{Context, Error, Result};

use super::inbox::{Inbox, Urgency};
use super::output::{await_reader, explained, has_unread};
use super::session::{Adapter, Command, Controller, Session};
use crate::formats::{hub, words};
use crate::game::Action;
use crate::platform::text::quoted;
use crate::player::{GameClock, Player};
use crate::search::Limits;

#[derive(Default)]
pub(super) struct Hub {
    pace: Pace,
    /// What the last `level` said.
    caps: Limits,
    clock: Option<GameClock>,
    /// Whether the last `pos` was refused, so that a move would be one for another position.
    is_lost: bool,
    /// The `done` line of a `go ponder`, which waits to see whether the guess was right.
    pondered: Option<String>,
}

pub(super) fn serve(mut player: Player, inbox: Arc<Inbox>, paced: bool) -> io::Result<()> {
    if !player.variant().is_draughts()
        && let Some(&(_, variant, _)) = hub::variants().first()
    {
        player.new_game(variant, player.game().goal());
    }
    Session::serve(player, inbox, Hub { pace: Pace { paced }, ..Hub::default() })
}

impl Adapter for Hub {
    const COMMANDS: &[Command<Self>] = &[
        ("hub", params::declare),
        ("set-param", params::set),
        ("init", init),
        ("new-game", new_game),
        ("pos", position),
        ("level", searches::level),
        ("go", searches::go),
        ("ponder-hit", searches::ponder_hit),
        ("stop", Session::accept),
        ("ping", |hub, _| hub.send("pong")),
        ("quit", Session::quit),
    ];

    fn urgency(name: &str) -> Urgency {
        match name {
            "stop" => Urgency::Interrupt,
            "ping" => Urgency::Overtake,
            _ if Self::COMMANDS.iter().any(|&(known, _)| known == name) => Urgency::Queue,
            _ => Urgency::Ignore,
        }
    }

    fn refuse(hub: &mut Session<Self>, line: &str, cause: &Error) {
        _ = hub.send(&format!("error {}", words::pair("message", &explained(cause))));
        // pydraughts passes over errors, and would wait for ever.
        if searches::is_go(line) {
            _ = hub.send("done");
        }
    }

    fn before(hub: &mut Session<Self>, name: &str) {
        if let Some(done) = hub.state.pondered.take_if(|_| !matches!(name, "ponder-hit" | "ping")) {
            _ = hub.send(&done);
        }
        // Until it has been accepted.
        hub.state.is_lost |= name == "pos";
    }
}

/// py-draughts waits for news on the pipe but reads through a buffer, so it overlooks a line that
/// arrives together with another.
#[derive(Clone, Copy, Default)]
struct Pace {
    paced: bool,
}

impl Pace {
    fn say(self, controller: &Controller, line: &str) {
        if self.paced {
            await_reader(|| controller.inbox.is_abandoned());
        }
        controller.say(line);
    }

    /// Whether `say` would have to wait.
    fn is_blocked(self) -> bool {
        self.paced && has_unread()
    }
}

impl Session<Hub> {
    fn send(&self, line: &str) -> Result<()> {
        self.state.pace.say(&self.controller, line);
        Ok(())
    }
}

fn init(hub: &mut Session<Hub>, _: &str) -> Result<()> {
    hub.player.warm_up();
    hub.send("ready")
}

fn new_game(hub: &mut Session<Hub>, _: &str) -> Result<()> {
    hub.player.end_game();
    hub.player.forget_searches();
    Ok(())
}

fn position(hub: &mut Session<Hub>, arguments: &str) -> Result<()> {
    let text = required(arguments, "pos")?;
    let (variant, start) = hub::read_position(text, hub.player.variant()).with_context(|| {
        format!("{} is not W or B and then 50 or 32 of w, b, W, B and e", quoted(text))
    })?;
    let moves = Action::read_all(words::value(arguments, "moves").unwrap_or(""))?;
    let moves: Vec<_> = moves.into_iter().map(hub::reinterpret).collect();
    hub.player.set_game(variant, start, &moves)?;
    hub.state.is_lost = false;
    Ok(())
}

fn pairs(arguments: &str) -> Result<Vec<(&str, &str)>> {
    words::pairs(arguments)
        .context("write each argument as a key and a value, and close the quotes")
}

fn required<'a>(arguments: &'a str, key: &str) -> Result<&'a str> {
    pairs(arguments)?;
    words::value(arguments, key).with_context(|| format!("the argument {key} is missing"))
}

#[cfg(test)]
#[test]
fn the_manual_has_exactly_the_commands_of_the_table() {
    super::manual::assert_commands_are_documented::<Hub>("| Hub command |");
}
