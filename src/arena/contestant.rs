//! A running engine: the link to it, and the client that talks over that.

use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow};

use super::client::{self, Client, Conditions, Start, Turn};
use super::fault::Fault;
use super::link::{Halt, Link};
use super::process::Process;
use super::socket::Socket;
use super::spec::{Protocol, Spec};
use super::tolerance::Tolerance;
use crate::game::Action;

pub(super) struct Contestant<'a> {
    pub(super) spec: &'a Spec,
    client: Box<dyn Client>,
    link: Box<dyn Link>,
    tolerance: Tolerance,
    /// The time spent on moves. It stands in for the CPU time where the system does not tell that.
    thinking: Duration,
    /// The CPU time that earlier games account for.
    reported: Duration,
}

impl<'a> Contestant<'a> {
    pub(super) fn start(
        spec: &'a Spec,
        conditions: Conditions,
        tolerance: Tolerance,
        halt: Halt,
    ) -> Result<Self> {
        let start = || {
            let mut client = client::for_spec(spec, conditions)?;
            let mut link: Box<dyn Link> = match spec.protocol {
                Protocol::Dxp => Box::new(Socket::open(spec, tolerance.for_set_up(), halt)?),
                _ => Box::new(Process::spawn(spec, halt)?),
            };
            link.allow(tolerance.for_set_up());
            client.greet(&mut *link).map_err(|fault| match (link.abandon(&fault), fault) {
                (why, Fault::Late) => anyhow!("{why}; is its protocol {}?", spec.protocol),
                (why, _) => anyhow!(why),
            })?;
            let (thinking, reported) = Default::default();
            anyhow::Ok(Self { spec, client, link, tolerance, thinking, reported })
        };
        start().with_context(|| format!("engine '{}' cannot play", spec.name))
    }

    pub(super) fn begin(&mut self, start: &Start) -> Result<(), Fault> {
        self.link.allow(self.tolerance.for_set_up());
        self.client.begin(&mut *self.link, start)
    }

    /// The engine's choice, and the time from the question to the answer.
    pub(super) fn choose(&mut self, turn: &Turn) -> Result<(Option<Action>, Duration), Fault> {
        let (allowed, asked) = (self.tolerance.for_move(turn.clock), Instant::now());
        self.link.allow(allowed);
        let choice = self.client.choose(&mut *self.link, turn);
        let spent = asked.elapsed();
        self.thinking += spent;
        choice
            .and_then(|choice| if spent > allowed { Err(Fault::Late) } else { Ok((choice, spent)) })
    }

    /// The CPU time since the last call, or since the start.
    pub(super) fn take_cpu_time(&mut self) -> Duration {
        let total = self.link.cpu_time().unwrap_or(self.thinking).max(self.reported);
        total.saturating_sub(std::mem::replace(&mut self.reported, total))
    }

    /// Kills the engine, and tells what went wrong.
    pub(super) fn dismiss(&mut self, fault: &Fault) -> String {
        self.link.abandon(fault)
    }

    pub(super) fn is_running(&self) -> bool {
        self.link.is_running()
    }
}
