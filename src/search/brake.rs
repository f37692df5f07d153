//! Counting nodes, and stopping every thread when a limit is met.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

use super::request::Limits;
use super::watch::Watch;

/// The nodes between two looks at the clock: well under a tenth of a millisecond.
const POLL_INTERVAL: u64 = 512;

/// Enough for depth 1 of any real game, so that even the shortest search has a sensible move.
const FIRST_BATCH: u64 = 20_000;

/// The search was cut short. What it had not finished is worthless.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Stopped;

/// What the threads of one search share.
pub(super) struct Brake<'a> {
    limits: Limits,
    watch: &'a dyn Watch,
    nodes: AtomicU64,
    pulled: AtomicBool,
}

impl<'a> Brake<'a> {
    pub(super) fn new(limits: Limits, watch: &'a dyn Watch) -> Self {
        Self { limits, watch, nodes: AtomicU64::new(0), pulled: AtomicBool::new(false) }
    }

    pub(super) fn pull(&self) {
        self.pulled.store(true, Relaxed);
    }

    pub(super) fn release(&self) {
        self.pulled.store(false, Relaxed);
    }

    pub(super) fn nodes(&self) -> u64 {
        self.nodes.load(Relaxed)
    }

    pub(super) fn is_on(&self) -> bool {
        self.pulled.load(Relaxed)
            || self.limits.nodes.is_some_and(|limit| self.nodes() >= limit)
            || self.limits.time.is_some_and(|budget| self.watch.elapsed() >= budget.hard)
            || self.watch.interrupted()
    }
}

/// One thread's count. It reaches the brake in batches, so that threads share no hot cache line.
pub(crate) struct Counter<'a> {
    brake: &'a Brake<'a>,
    unreported: u64,
    batch: u64,
}

impl<'a> Counter<'a> {
    pub(super) fn new(brake: &'a Brake<'a>) -> Self {
        Self { brake, unreported: 0, batch: FIRST_BATCH }
    }

    #[inline(always)]
    pub(crate) fn add(&mut self, nodes: u64) -> Result<(), Stopped> {
        self.unreported += nodes;
        if self.unreported >= self.batch { self.poll() } else { Ok(()) }
    }

    /// The nodes of all threads.
    pub(crate) fn total(&mut self) -> u64 {
        let nodes = std::mem::take(&mut self.unreported);
        self.brake.nodes.fetch_add(nodes, Relaxed) + nodes
    }

    /// Hands in the count, and looks at the limits.
    #[cold]
    pub(crate) fn poll(&mut self) -> Result<(), Stopped> {
        let allowed = self.brake.limits.nodes.unwrap_or(u64::MAX).saturating_sub(self.total());
        self.batch = allowed.min(POLL_INTERVAL);
        if self.brake.is_on() { Err(Stopped) } else { Ok(()) }
    }
}
