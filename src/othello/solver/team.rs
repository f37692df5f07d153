//! Split points: nodes whose remaining moves any idle thread may take.

use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed};
use std::sync::atomic::{AtomicBool, AtomicI32, AtomicUsize};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};

use super::{Best, Child, Confidence, NO_SCORE};
use crate::search::Stopped;

/// With fewer empty squares, a move is searched in less time than handing it over takes.
pub(super) const LEAST_EMPTIES: i32 = 14;

/// How often an idle thread looks for news before it sleeps. Waking takes longer than most waits.
const SPINS: usize = 2000;

pub(super) struct SplitPoint {
    parent: Option<Arc<SplitPoint>>,
    children: Vec<Child>,
    pub(super) threshold: i32,
    pub(super) confidence: Confidence,
    /// The first child that no thread has taken.
    next: AtomicUsize,
    /// The best score, and its move in the low byte.
    best: AtomicI32,
    /// Whether the search of a child was cut short.
    is_spoilt: AtomicBool,
    /// The threads that work here, but for the one that opened it.
    helpers: AtomicUsize,
}

impl SplitPoint {
    pub(super) fn new(
        parent: Option<Arc<Self>>,
        children: &[Child],
        threshold: i32,
        confidence: Confidence,
    ) -> Self {
        Self {
            parent,
            children: children.to_vec(),
            threshold,
            confidence,
            next: AtomicUsize::new(0),
            best: AtomicI32::new(NO_SCORE << 8),
            is_spoilt: AtomicBool::new(false),
            helpers: AtomicUsize::new(0),
        }
    }

    pub(super) fn take(&self) -> Option<&Child> {
        if self.is_moot() { None } else { self.children.get(self.next.fetch_add(1, Relaxed)) }
    }

    pub(super) fn hand_in(&self, result: Result<Best, Stopped>) {
        match result {
            Ok((score, square)) => {
                _ = self.best.fetch_max(score << 8 | i32::from(square.unwrap_or(0)), AcqRel);
            }
            Err(Stopped) => self.is_spoilt.store(true, Relaxed),
        }
    }

    /// Whether nobody needs the work that is left here.
    #[inline]
    pub(super) fn is_moot(&self) -> bool {
        self.lineage().any(|split| split.is_cut_off() || split.is_spoilt.load(Relaxed))
    }

    /// The node's result, once all threads have left.
    pub(super) fn result(&self) -> Result<Best, Stopped> {
        let best = self.best.load(Acquire);
        let is_whole = self.is_cut_off() || !self.is_moot();
        is_whole.then_some((best >> 8, Some(best as u8))).ok_or(Stopped)
    }

    fn is_cut_off(&self) -> bool {
        self.best.load(Relaxed) >> 8 > self.threshold
    }

    fn has_work(&self) -> bool {
        self.next.load(Relaxed) < self.children.len() && !self.is_moot()
    }

    fn lineage(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |split| split.parent.as_deref())
    }
}

/// The threads of one solve.
#[derive(Default)]
pub(super) struct Team {
    board: Mutex<Noticeboard>,
    /// Counts the changes that an idle thread may be waiting for.
    news: AtomicUsize,
    bell: Condvar,
}

#[derive(Default)]
struct Noticeboard {
    open: Vec<Arc<SplitPoint>>,
    sleepers: usize,
    is_disbanded: bool,
}

impl Team {
    pub(super) fn open(&self, split: &Arc<SplitPoint>) {
        self.announce(|board| board.open.push(split.clone()));
    }

    pub(super) fn close(&self, split: &Arc<SplitPoint>) {
        self.lock().open.retain(|open| !Arc::ptr_eq(open, split));
    }

    pub(super) fn disband(&self) {
        self.announce(|board| board.is_disbanded = true);
    }

    /// Has `work` join split points, the largest first: those below `own` until its helpers have
    /// left, or any until the team is disbanded.
    pub(super) fn help(
        &self,
        own: Option<&Arc<SplitPoint>>,
        mut work: impl FnMut(&Arc<SplitPoint>),
    ) {
        let is_below = |split: &SplitPoint| {
            own.is_none_or(|own| split.lineage().any(|above| std::ptr::eq(above, &raw const **own)))
        };
        loop {
            let board = self.lock();
            if own.map_or(board.is_disbanded, |own| own.helpers.load(Acquire) == 0) {
                return;
            }
            let open = board.open.iter().filter(|split| split.has_work() && is_below(split));
            match open.max_by_key(|split| split.children[0].discs.empties()).cloned() {
                Some(split) => {
                    split.helpers.fetch_add(1, AcqRel);
                    drop(board);
                    work(&split);
                    self.announce(|_| _ = split.helpers.fetch_sub(1, AcqRel));
                }
                None => self.await_news(board),
            }
        }
    }

    fn announce(&self, change: impl FnOnce(&mut Noticeboard)) {
        let mut board = self.lock();
        change(&mut board);
        self.news.fetch_add(1, Relaxed);
        if board.sleepers > 0 {
            self.bell.notify_all();
        }
    }

    fn await_news(&self, board: MutexGuard<Noticeboard>) {
        let seen = self.news.load(Relaxed);
        let is_stale = || self.news.load(Relaxed) == seen;
        drop(board);
        if (0..SPINS).inspect(|_| std::hint::spin_loop()).all(|_| is_stale()) {
            let mut board = self.lock();
            board.sleepers += 1;
            let woken = self.bell.wait_while(board, |_| is_stale());
            woken.unwrap_or_else(PoisonError::into_inner).sleepers -= 1;
        }
    }

    fn lock(&self) -> MutexGuard<'_, Noticeboard> {
        self.board.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
