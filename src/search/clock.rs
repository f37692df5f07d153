//! Time and interruptions, as a search sees them.

use std::time::{Duration, Instant};

/// The search's only view of the outside world.
pub(crate) trait SearchClock: Sync {
    /// The time since the search was asked for.
    fn elapsed(&self) -> Duration;

    fn interrupted(&self) -> bool;
}

/// Tells a search, from any thread, whether it should end now.
pub(crate) type Interrupt<'a> = &'a (dyn Fn() -> bool + Sync);

/// Real time, and the caller's interrupt.
pub(crate) struct Stopwatch<'a> {
    started: Instant,
    interrupt: Interrupt<'a>,
}

impl<'a> Stopwatch<'a> {
    pub(crate) fn start(interrupt: Interrupt<'a>) -> Self {
        Self { started: Instant::now(), interrupt }
    }
}

impl SearchClock for Stopwatch<'_> {
    fn elapsed(&self) -> Duration {
        self.started.elapsed()
    }

    fn interrupted(&self) -> bool {
        (self.interrupt)()
    }
}
