//! Split points for the young brothers wait concept (YBWC): nodes whose remaining moves any idle
//! thread may take.

use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicI32, AtomicUsize};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};

use super::types::{Best, Child, NO_SCORE, Selectivity};
use crate::search::Stopped;

/// With fewer empty squares, a move is searched in less time than handing it over takes.
pub(super) const MIN_EMPTIES: i32 = 14;

/// How often an idle thread looks for work before it sleeps. Waking takes longer than most waits.
const SPINS: usize = 2000;

pub(super) struct SplitPoint {
    parent: Option<Arc<SplitPoint>>,
    children: Vec<Child>,
    pub(super) threshold: i32,
    pub(super) selectivity: Selectivity,
    /// The first child that no thread has taken.
    next: AtomicUsize,
    /// The best score, and its move in the low byte.
    best: AtomicI32,
    /// Whether the search of a child was cut short.
    is_stopped: AtomicBool,
    /// The threads that work here, but for the one that opened it.
    helpers: AtomicUsize,
}

impl SplitPoint {
    pub(super) fn new(
        parent: Option<Arc<Self>>,
        children: &[Child],
        threshold: i32,
        selectivity: Selectivity,
    ) -> Self {
        Self {
            parent,
            children: children.to_vec(),
            threshold,
            selectivity,
            next: AtomicUsize::new(0),
            best: AtomicI32::new(NO_SCORE << 8),
            is_stopped: AtomicBool::new(false),
            helpers: AtomicUsize::new(0),
        }
    }

    pub(super) fn next_move(&self) -> Option<&Child> {
        if self.is_aborted() { None } else { self.children.get(self.next.fetch_add(1, Relaxed)) }
    }

    pub(super) fn add_result(&self, result: Result<Best, Stopped>) {
        match result {
            Ok((score, square)) => {
                _ = self.best.fetch_max(score << 8 | i32::from(square.unwrap_or(0)), AcqRel);
            }
            Err(Stopped) => self.is_stopped.store(true, Relaxed),
        }
    }

    /// Whether this node or one above it has been cut off or stopped.
    #[inline]
    pub(super) fn is_aborted(&self) -> bool {
        self.ancestors().any(|split| split.is_cut_off() || split.is_stopped.load(Relaxed))
    }

    /// The node's result, once all threads have left.
    pub(super) fn result(&self) -> Result<Best, Stopped> {
        let best = self.best.load(Acquire);
        let is_whole = self.is_cut_off() || !self.is_aborted();
        is_whole.then_some((best >> 8, Some(best as u8))).ok_or(Stopped)
    }

    fn is_cut_off(&self) -> bool {
        self.best.load(Relaxed) >> 8 > self.threshold
    }

    fn has_work(&self) -> bool {
        self.next.load(Relaxed) < self.children.len() && !self.is_aborted()
    }

    fn ancestors(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |split| split.parent.as_deref())
    }
}

/// The open split points of one solve, where idle threads look for work. While no thread is idle, each
/// writes only to memory of its own.
pub(super) struct SplitPool {
    stacks: Vec<SplitStack>,
    /// The threads that are looking for work.
    idle: AtomicUsize,
    is_finished: AtomicBool,
    /// Counts the changes that an idle thread may be waiting for.
    changes: AtomicUsize,
    sleepers: Mutex<usize>,
    wake_up: Condvar,
}

/// One thread's open split points, the highest first. It shares no cache line with another's.
#[derive(Default)]
#[repr(align(128))]
struct SplitStack(Mutex<Vec<Arc<SplitPoint>>>);

impl SplitPool {
    pub(super) fn new(threads: usize) -> Self {
        Self {
            stacks: (0..threads).map(|_| SplitStack::default()).collect(),
            idle: AtomicUsize::new(0),
            is_finished: AtomicBool::new(false),
            changes: AtomicUsize::new(0),
            sleepers: Mutex::new(0),
            wake_up: Condvar::new(),
        }
    }

    pub(super) fn open(&self, thread: usize, split: &Arc<SplitPoint>) {
        lock(&self.stacks[thread].0).push(split.clone());
        // A thread that has missed this split point was counted before it took that lock.
        if self.idle.load(Relaxed) > 0 {
            self.announce_change();
        }
    }

    /// Closes the thread's latest split point.
    pub(super) fn close(&self, thread: usize) {
        lock(&self.stacks[thread].0).pop();
    }

    pub(super) fn finish(&self) {
        self.is_finished.store(true, Relaxed);
        self.announce_change();
    }

    /// Has `work` join split points, the largest first: those below `own` until its helpers have
    /// left, or any until the solve is finished.
    pub(super) fn help(
        &self,
        own: Option<&Arc<SplitPoint>>,
        mut work: impl FnMut(&Arc<SplitPoint>),
    ) {
        let is_done = || match own {
            Some(own) => own.helpers.load(Acquire) == 0,
            None => self.is_finished.load(Relaxed),
        };
        while !is_done() {
            self.idle.fetch_add(1, Relaxed);
            let seen = self.changes.load(Acquire);
            let joined = self.join(own);
            if joined.is_none() && !is_done() {
                self.wait_for_change(seen);
            }
            self.idle.fetch_sub(1, Relaxed);
            if let Some(split) = joined {
                work(&split);
                split.helpers.fetch_sub(1, AcqRel);
                self.announce_change();
            }
        }
    }

    /// Becomes a helper at the largest split point with work, below `own` if that is given.
    fn join(&self, own: Option<&Arc<SplitPoint>>) -> Option<Arc<SplitPoint>> {
        let is_below = |split: &SplitPoint| {
            own.is_none_or(|own| {
                split.ancestors().any(|above| std::ptr::eq(above, &raw const **own))
            })
        };
        let is_wanted = |split: &&Arc<SplitPoint>| split.has_work() && is_below(split);
        loop {
            let sized = self.stacks.iter().filter_map(|SplitStack(stack)| {
                Some((lock(stack).iter().find(is_wanted)?.children[0].discs.empties(), stack))
            });
            // Its owner may close a split point at any time, so it is joined under the lock.
            let stack = lock(sized.max_by_key(|&(empties, _)| empties)?.1);
            if let Some(split) = stack.iter().find(is_wanted) {
                split.helpers.fetch_add(1, AcqRel);
                return Some(split.clone());
            }
        }
    }

    fn announce_change(&self) {
        self.changes.fetch_add(1, Release);
        if *lock(&self.sleepers) > 0 {
            self.wake_up.notify_all();
        }
    }

    fn wait_for_change(&self, seen: usize) {
        let is_stale = || self.changes.load(Relaxed) == seen;
        if (0..SPINS).inspect(|_| std::hint::spin_loop()).all(|_| is_stale()) {
            let mut sleepers = lock(&self.sleepers);
            *sleepers += 1;
            let woken = self.wake_up.wait_while(sleepers, |_| is_stale());
            *woken.unwrap_or_else(PoisonError::into_inner) -= 1;
        }
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
