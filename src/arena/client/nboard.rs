//! The NBoard protocol, for Othello. It has no error replies, so a wrong option goes unnoticed.

use std::fmt::Write;
use std::time::Duration;

use anyhow::{Result, bail};

use super::interface::{
    Answer, Channel, Client, Conditions, Fault, Start, Turn, read_move, require_plain_othello,
};
use crate::arena::spec::EngineSpec;
use crate::formats::ggf;
use crate::game::ByColor;
use crate::player::TimeControl;

/// A game record must have a clock. This one leaves the depth as the only limit.
const AMPLE_TIME: Duration = Duration::from_hours(10);
/// In plies.
const WHOLE_GAME: u64 = 60;

pub(super) struct NBoard {
    greeting: String,
    clock: ggf::TimeField,
    pings: u32,
}

impl NBoard {
    pub(super) fn new(spec: &EngineSpec, conditions: Conditions) -> Result<Self> {
        require_plain_othello(spec, conditions)?;
        let (base, increment) = match spec.time() {
            TimeControl::Off => (AMPLE_TIME, Duration::ZERO),
            TimeControl::PerGame { base, increment } => (base, increment),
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
        let clock = ggf::TimeField { left: base.as_secs_f64(), increment: increment.as_secs_f64() };
        Ok(Self { greeting, clock, pings: 0 })
    }

    /// Sends `text`, and waits until the engine has dealt with it.
    fn sync(&mut self, channel: &mut dyn Channel, text: &str) -> Result<(), Fault> {
        self.pings += 1;
        channel.send(&format!("{text}ping {}\n", self.pings))?;
        let pong = format!("pong {}", self.pings);
        while !channel.receive()?.ends_with(&pong) {}
        Ok(())
    }
}

impl Client for NBoard {
    fn greet(&mut self, channel: &mut dyn Channel) -> Result<(), Fault> {
        self.sync(channel, &self.greeting.clone())
    }

    fn begin(&mut self, channel: &mut dyn Channel, start: &Start) -> Result<(), Fault> {
        let clocks = ByColor { black: self.clock, white: self.clock }.map(Some);
        let record = ggf::GgfGame { start: start.position, clocks, plies: start.opening.to_vec() };
        self.sync(channel, &format!("set game {record}\n"))
    }

    fn choose(&mut self, channel: &mut dyn Channel, turn: &Turn) -> Answer {
        // `go` plays nothing, so the engine's own move comes back to it. The seconds set its clock.
        let mut text = String::new();
        for ply in turn.own.into_iter().chain(turn.new_moves) {
            _ = writeln!(text, "move {ply}");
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
