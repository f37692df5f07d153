//! A running engine: the connection to it, and the client that talks over that.

use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow};

use super::client::{self, Client, Conditions, Fault, Start, Turn};
use super::connection::{Connection, Stop};
use super::process::Process;
use super::spec::EngineSpec;
use super::timeouts::Timeouts;
use crate::game::Action;

/// What all engines of a match are run with.
#[derive(Clone, Copy)]
pub(super) struct Settings {
    pub(super) conditions: Conditions,
    pub(super) timeouts: Timeouts,
    pub(super) stop: Stop,
}

pub(super) struct RunningEngine<'a> {
    pub(super) spec: &'a EngineSpec,
    client: Box<dyn Client>,
    pub(super) connection: Connection,
    timeouts: Timeouts,
    /// The time spent on moves. It stands in for the CPU time where the system does not tell that.
    thinking: Duration,
    /// The CPU time that earlier games account for.
    reported: Duration,
}

impl<'a> RunningEngine<'a> {
    pub(super) fn start(spec: &'a EngineSpec, settings: Settings) -> Result<Self> {
        let Settings { conditions, timeouts, stop } = settings;
        let start = || {
            let mut client = client::for_spec(spec, conditions)?;
            let mut connection = Connection::open(spec, timeouts.for_set_up(), stop)?;
            connection.deadline = Instant::now() + timeouts.for_set_up();
            client.greet(&mut connection).map_err(|fault| {
                match (connection.close(&fault), fault) {
                    (why, Fault::Late) => anyhow!("{why}; is its protocol {}?", spec.protocol),
                    (why, _) => anyhow!(why),
                }
            })?;
            let (thinking, reported) = Default::default();
            anyhow::Ok(Self { spec, client, connection, timeouts, thinking, reported })
        };
        start().with_context(|| format!("engine '{}' cannot play", spec.name))
    }

    pub(super) fn begin(&mut self, start: &Start) -> Result<(), Fault> {
        self.connection.deadline = Instant::now() + self.timeouts.for_set_up();
        self.client.begin(&mut self.connection, start)
    }

    /// The engine's move, and the time from the question to the answer.
    pub(super) fn choose(&mut self, turn: &Turn) -> Result<(Option<Action>, Duration), Fault> {
        let (allowed, asked) = (self.timeouts.for_move(turn.clock), Instant::now());
        self.connection.deadline = asked + allowed;
        let (choice, spent) = (self.client.choose(&mut self.connection, turn), asked.elapsed());
        self.thinking += spent;
        choice.and_then(|it| if spent > allowed { Err(Fault::Late) } else { Ok((it, spent)) })
    }

    /// The CPU time since the last call, or since the start.
    pub(super) fn take_cpu_time(&mut self) -> Duration {
        let measured = self.connection.process.as_ref().and_then(Process::cpu_time);
        let total = measured.unwrap_or(self.thinking).max(self.reported);
        total.saturating_sub(std::mem::replace(&mut self.reported, total))
    }
}
