//! Split points for the young brothers wait concept (YBWC): nodes whose remaining moves any idle
//! thread may take.

use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed};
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

/// The open split points of one solve, where idle threads look for work.
#[derive(Default)]
pub(super) struct SplitPool {
    state: Mutex<PoolState>,
    /// Counts the changes that an idle thread may be waiting for.
    changes: AtomicUsize,
    wake_up: Condvar,
}

#[derive(Default)]
struct PoolState {
    open: Vec<Arc<SplitPoint>>,
    sleepers: usize,
    is_finished: bool,
}

impl SplitPool {
    pub(super) fn open(&self, split: &Arc<SplitPoint>) {
        self.change_state(|state| state.open.push(split.clone()));
    }

    pub(super) fn close(&self, split: &Arc<SplitPoint>) {
        self.lock().open.retain(|open| !Arc::ptr_eq(open, split));
    }

    pub(super) fn finish(&self) {
        self.change_state(|state| state.is_finished = true);
    }

    /// Has `work` join split points, the largest first: those below `own` until its helpers have
    /// left, or any until the solve is finished.
    pub(super) fn help(
        &self,
        own: Option<&Arc<SplitPoint>>,
        mut work: impl FnMut(&Arc<SplitPoint>),
    ) {
        let is_below = |split: &SplitPoint| {
            own.is_none_or(|own| {
                split.ancestors().any(|above| std::ptr::eq(above, &raw const **own))
            })
        };
        loop {
            let state = self.lock();
            if own.map_or(state.is_finished, |own| own.helpers.load(Acquire) == 0) {
                return;
            }
            let open = state.open.iter().filter(|split| split.has_work() && is_below(split));
            match open.max_by_key(|split| split.children[0].discs.empties()).cloned() {
                Some(split) => {
                    split.helpers.fetch_add(1, AcqRel);
                    drop(state);
                    work(&split);
                    self.change_state(|_| _ = split.helpers.fetch_sub(1, AcqRel));
                }
                None => self.wait_for_change(state),
            }
        }
    }

    fn change_state(&self, change: impl FnOnce(&mut PoolState)) {
        let mut state = self.lock();
        change(&mut state);
        self.changes.fetch_add(1, Relaxed);
        if state.sleepers > 0 {
            self.wake_up.notify_all();
        }
    }

    fn wait_for_change(&self, state: MutexGuard<PoolState>) {
        let seen = self.changes.load(Relaxed);
        let is_stale = || self.changes.load(Relaxed) == seen;
        drop(state);
        if (0..SPINS).inspect(|_| std::hint::spin_loop()).all(|_| is_stale()) {
            let mut state = self.lock();
            state.sleepers += 1;
            let woken = self.wake_up.wait_while(state, |_| is_stale());
            woken.unwrap_or_else(PoisonError::into_inner).sleepers -= 1;
        }
    }

    fn lock(&self) -> MutexGuard<'_, PoolState> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
