//! The stop flag and the hard limits: counting nodes, and stopping every thread at a limit.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

use super::clock::SearchClock;
use super::limits::Limits;

/// The nodes between two looks at the clock: well under a tenth of a millisecond.
const POLL_INTERVAL: u64 = 512;

/// Enough for depth 1 of any real game, so that even the shortest search has a sensible move.
const FIRST_BATCH: u64 = 20_000;

/// The search was cut short, so the score that it was working on is unknown.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Stopped;

/// Tells every thread of one search when to stop.
pub(crate) struct StopFlag<'a> {
    limits: Limits,
    clock: &'a dyn SearchClock,
    nodes: AtomicU64,
    is_set: AtomicBool,
}

impl<'a> StopFlag<'a> {
    pub(crate) fn new(limits: Limits, clock: &'a dyn SearchClock) -> Self {
        Self { limits, clock, nodes: AtomicU64::new(0), is_set: AtomicBool::new(false) }
    }

    pub(super) fn set(&self, is_set: bool) {
        self.is_set.store(is_set, Relaxed);
    }

    pub(super) fn nodes(&self) -> u64 {
        self.nodes.load(Relaxed)
    }

    fn must_stop(&self) -> bool {
        self.is_set.load(Relaxed)
            || self.limits.nodes.is_some_and(|limit| self.nodes() >= limit)
            || self.limits.time.is_some_and(|budget| self.clock.elapsed() >= budget.hard)
            || self.clock.interrupted()
    }
}

/// One thread's count. It is added to the total in batches, so that threads share no hot cache line.
pub(crate) struct NodeCounter<'a> {
    stop: &'a StopFlag<'a>,
    reported: u64,
    unreported: u64,
    batch: u64,
}

impl<'a> NodeCounter<'a> {
    pub(super) fn new(stop: &'a StopFlag<'a>) -> Self {
        Self { stop, reported: 0, unreported: 0, batch: FIRST_BATCH }
    }

    #[inline(always)]
    pub(crate) fn add(&mut self, nodes: u64) -> Result<(), Stopped> {
        self.unreported += nodes;
        if self.unreported >= self.batch { self.poll() } else { Ok(()) }
    }

    /// The nodes of this thread alone.
    pub(super) fn own(&self) -> u64 {
        self.reported + self.unreported
    }

    /// Adds this thread's count to the total of all threads, and returns that.
    pub(crate) fn total(&mut self) -> u64 {
        let nodes = std::mem::take(&mut self.unreported);
        self.reported += nodes;
        self.stop.nodes.fetch_add(nodes, Relaxed) + nodes
    }

    /// Updates the total, and checks the limits.
    #[cold]
    pub(crate) fn poll(&mut self) -> Result<(), Stopped> {
        let allowed = self.stop.limits.nodes.unwrap_or(u64::MAX).saturating_sub(self.total());
        self.batch = allowed.min(POLL_INTERVAL);
        if self.stop.must_stop() { Err(Stopped) } else { Ok(()) }
    }
}
