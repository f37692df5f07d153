//! Hub 2, for every kind of draughts. Checkers goes as pydraughts carries it.

use std::fmt::Write;

use anyhow::{Context, Result, ensure};

use super::interface::{Answer, Channel, Client, Conditions, Fault, Start, Turn, read_move};
use crate::arena::spec::EngineSpec;
use crate::engine::Variant;
use crate::formats::ggf::TimedMove;
use crate::formats::hub::{reinterpret, spell, write_position};
use crate::formats::words::{pair, value};
use crate::game::Goal;
use crate::platform::text::{quoted, shortened};
use crate::player::{GameClock, TimeControl};

pub(super) struct Hub {
    variant: Variant,
    params: Vec<(String, String)>,
    /// The words of `level` that are the same for every move.
    limits: String,
    /// The game's first position in Hub's letters, and the moves since. All go out on each turn, so
    /// that the engine sees repetitions.
    position: String,
    moves: Vec<String>,
}

impl Hub {
    pub(super) fn new(spec: &EngineSpec, conditions: Conditions) -> Result<Self> {
        ensure!(conditions.variant.is_draughts(), "Hub carries only draughts");
        let mut params = spec.options.clone();
        let Conditions { variant, goal, .. } = conditions;
        // The length of a position tells the usual games.
        if (goal == Goal::Lose || !variant.spec().is_usual) && !spec.sets("variant") {
            let found = variant.spec().hub_variants.iter().find(|it| it.1 == goal).map(|it| it.0);
            let name = found.or(variant.spec().is_usual.then_some("losing"));
            let name =
                name.with_context(|| format!("Hub has no name for {}", goal.title(variant)))?;
            params.insert(0, ("variant".into(), name.into()));
        }
        let mut limits = String::new();
        for (key, limit) in [("depth", spec.depth()?), ("nodes", spec.nodes)] {
            _ = limit.map(|limit| write!(limits, " {key}={limit}"));
        }
        if limits.is_empty() && spec.time() == TimeControl::Off {
            // What the native protocol gives a search without a limit.
            limits += " move-time=1";
        }
        let (position, moves) = (String::new(), Vec::new());
        Ok(Self { variant, params, limits, position, moves })
    }

    fn note<'a>(&mut self, plies: impl IntoIterator<Item = &'a TimedMove>) {
        self.moves.extend(plies.into_iter().map(|ply| spell(&ply.action)));
    }
}

impl Client for Hub {
    fn greet(&mut self, channel: &mut dyn Channel) -> Result<(), Fault> {
        channel.send("hub\n")?;
        // An engine ignores what it does not know, so the settings are checked against what it declares.
        let mut undeclared: Vec<_> = self.params.iter().collect();
        await_line(channel, "wait", |line| {
            undeclared.retain(|(name, value)| !declares(line, name, value));
        })?;
        if let Some((name, value)) = undeclared.first() {
            let (name, value) = (quoted(name), quoted(value));
            return Err(Fault::Wrong(format!("it declares no param {name} that can be {value}")));
        }
        let mut text = String::new();
        for (name, value) in &self.params {
            _ = writeln!(text, "set-param {} {}", pair("name", name), pair("value", value));
        }
        channel.send(&(text + "init\n"))?;
        await_line(channel, "ready", |_| {}).map(drop)
    }

    fn begin(&mut self, channel: &mut dyn Channel, start: &Start) -> Result<(), Fault> {
        (self.position, self.moves) = (write_position(self.variant, start.position), Vec::new());
        self.note(start.opening);
        channel.send("new-game\nping\n")?;
        await_line(channel, "pong", |_| {}).map(drop)
    }

    fn choose(&mut self, channel: &mut dyn Channel, turn: &Turn) -> Answer {
        self.note(turn.own.into_iter().chain(turn.new_moves));
        let mut text = format!("pos pos={}", self.position);
        if !self.moves.is_empty() {
            _ = write!(text, " moves=\"{}\"", self.moves.join(" "));
        }
        channel.send(&format!("{text}\nlevel{}{}\ngo think\n", self.limits, time(turn.clock)))?;
        let done = await_line(channel, "done", |_| {})?;
        let word = value(&done, "move").unwrap_or(&done);
        read_move(word).map(reinterpret).map(Some)
    }
}

/// The next line that starts with `command`. Those before it go to `other`.
fn await_line(
    channel: &mut dyn Channel,
    command: &str,
    mut other: impl FnMut(&str),
) -> Result<String, Fault> {
    loop {
        let line = channel.receive()?;
        match line.split(' ').next() {
            Some(first) if first == command => return Ok(line),
            Some("error") => {
                let message = shortened(value(&line, "message").unwrap_or(&line), 300);
                return Err(Fault::Wrong(format!("it reported an error: {message}")));
            }
            _ => other(&line),
        }
    }
}

fn declares(line: &str, name: &str, wanted: &str) -> bool {
    line.starts_with("param ")
        && value(line, "name") == Some(name)
        && value(line, "values").is_none_or(|values| values.split(' ').any(|one| one == wanted))
}

fn time(clock: GameClock) -> String {
    let left = clock.left().as_secs_f64();
    match clock.control {
        TimeControl::Off => String::new(),
        TimeControl::PerMove(_) => format!(" move-time={left:.3}"),
        TimeControl::PerPeriod { .. } | TimeControl::Canadian { .. } => {
            format!(" moves={} time={left:.3}", clock.moves_to_go())
        }
        // Hub adds the increment before the move, and the referee after it.
        TimeControl::PerGame { increment, .. } => {
            let increment = increment.as_secs_f64().min(left);
            format!(" time={:.3} inc={increment:.3}", left - increment)
        }
    }
}
