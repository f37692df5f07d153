//! The NBoard protocol, for Othello. It has no error replies, so a wrong option goes unnoticed.

use std::fmt::Write;
use std::time::Duration;

use anyhow::{Result, bail};

use super::{Channel, Client, Ply, Start, Terms, Turn, read_move, require_plain_othello};
use crate::arena::fault::Fault;
use crate::arena::spec::Spec;
use crate::game::{Action, Color};
use crate::player::TimeControl;

/// A game record must have a clock. This one leaves the depth as the only limit.
const AMPLE_TIME: Duration = Duration::from_hours(10);
/// In plies.
const WHOLE_GAME: u64 = 60;

pub(super) struct NBoard {
    greeting: String,
    /// The time control, as a game record has it.
    clock: String,
    pings: u32,
}

impl NBoard {
    pub(super) fn new(spec: &Spec, terms: Terms) -> Result<Self> {
        require_plain_othello(spec, terms)?;
        let clock = match spec.time() {
            TimeControl::Off => minutes(AMPLE_TIME),
            TimeControl::PerGame { base, increment } if increment.as_secs() == 0 => minutes(base),
            TimeControl::PerGame { base, increment } => {
                format!("{}/{}", minutes(base), minutes(increment))
            }
            _ => bail!(
                "NBoard has only a time for the whole game: give this engine one, such as \
                 time=60+0, or a level and time=off"
            ),
        };
        let mut greeting = String::from("nboard 2\n");
        // Some engines do not move before they have a depth, so a clock comes with the greatest.
        let unlimited = (spec.time() != TimeControl::Off).then_some(WHOLE_GAME);
        if let Some(depth) = spec.depth()?.map(u64::from).or(unlimited) {
            _ = writeln!(greeting, "set depth {depth}");
        }
        for (name, value) in &spec.options {
            _ = writeln!(greeting, "set {name} {value}");
        }
        Ok(Self { greeting, clock, pings: 0 })
    }

    /// Sends `text`, and waits until the engine has dealt with it.
    fn settle(&mut self, channel: &mut dyn Channel, text: &str) -> Result<(), Fault> {
        self.pings += 1;
        channel.send(&format!("{text}ping {}\n", self.pings))?;
        let pong = format!("pong {}", self.pings);
        while !channel.receive()?.ends_with(&pong) {}
        Ok(())
    }
}

impl Client for NBoard {
    fn greet(&mut self, channel: &mut dyn Channel) -> Result<(), Fault> {
        self.settle(channel, &self.greeting.clone())
    }

    fn begin(&mut self, channel: &mut dyn Channel, start: &Start) -> Result<(), Fault> {
        let (clock, board) = (&self.clock, start.position.replace('X', "*"));
        let mut text = format!(
            "set game (;GM[Othello]PC[negaply]PB[black]PW[white]RE[?]TI[{clock}]TY[8]BO[8 {board}]"
        );
        for Ply { color, action, .. } in start.opening {
            _ = write!(
                text,
                "{}[{}]",
                if *color == Color::Black { 'B' } else { 'W' },
                spell(action)
            );
        }
        self.settle(channel, &(text + ";)\n"))
    }

    fn choose(&mut self, channel: &mut dyn Channel, turn: &Turn) -> Result<Option<Action>, Fault> {
        // `go` plays nothing, so the engine's own move comes back to it. The seconds set its clock.
        let mut text = String::new();
        for Ply { action, spent, .. } in turn.own.into_iter().chain(turn.news) {
            _ = writeln!(text, "move {}/0.00/{:.3}", spell(action), spent.as_secs_f64());
        }
        channel.send(&(text + "go\n"))?;
        loop {
            if let Some(answer) = channel.receive()?.strip_prefix("=== ") {
                let word = answer.trim_start().split(['/', ' ']).next().unwrap_or(answer);
                return read_move(word).map(Some);
            }
        }
    }
}

fn spell(action: &Action) -> String {
    if *action == Action::Pass { "PA".into() } else { action.to_string().to_ascii_uppercase() }
}

fn minutes(time: Duration) -> String {
    format!("{}:{:02}", time.as_secs() / 60, time.as_secs() % 60)
}
