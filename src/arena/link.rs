//! What a contestant needs of the way to its engine, be that pipes or a socket.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use super::client::Channel;
use super::fault::Fault;

/// The longest wait without a look at the halt flag.
const SLICE: Duration = Duration::from_millis(50);

/// Once it is set, every wait for an engine ends.
pub(super) type Halt = &'static AtomicBool;

pub(super) trait Link: Channel + Send {
    /// Sets the deadline for all that is sent and received from now on.
    fn allow(&mut self, time: Duration);

    /// What the engine has used, where the system tells.
    fn cpu_time(&self) -> Option<Duration>;

    fn is_running(&self) -> bool;

    /// Drops the engine, and describes the fault with whatever else is known about it.
    fn abandon(&mut self, fault: &Fault) -> String;
}

#[derive(Clone, Copy)]
pub(super) struct Deadline {
    pub(super) at: Instant,
    pub(super) halt: Halt,
}

impl Deadline {
    /// How long the next wait may be.
    pub(super) fn patience(self) -> Result<Duration, Fault> {
        if self.halt.load(Relaxed) {
            return Err(Fault::Halted);
        }
        self.slice().ok_or(Fault::Late)
    }

    /// The same, whether or not the match is halted.
    pub(super) fn slice(self) -> Option<Duration> {
        self.at.checked_duration_since(Instant::now()).map(|left| left.min(SLICE))
    }
}
