//! The queue of commands, filled by a thread of its own so that input is read during a search.
//!
//! Commands are numbered as they arrive. A search is interrupted by comparing numbers, so a stop
//! that arrives before its search has begun still ends it, and never ends a later one.

use std::collections::VecDeque;
use std::io;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};

use log::debug;

use crate::platform::lines::Line;
use crate::platform::threads::{on_hang_up, spawn};

/// With this many bytes waiting, reading pauses until commands have run.
const MAX_QUEUED: usize = 8 << 20;

/// How a line affects a running search. A dialect decides that the moment the line arrives.
pub(super) enum Priority {
    /// It is no command.
    Ignore,
    Queue,
    /// It ends the searches that were asked for before it, and then takes its turn.
    Interrupt,
    /// It leaves a search running, and that search may answer it if no other command is waiting.
    Overtake,
}

/// A command's place in the order of arrival.
pub(super) type Ticket = u64;

#[derive(Default)]
pub(super) struct Inbox {
    queue: Mutex<Queue>,
    changed: Condvar,
    /// The ticket of the newest command, or the highest number once the input has ended.
    newest: AtomicU64,
    newest_interrupt: AtomicU64,
    /// How many of the waiting commands may overtake, so that a search can ask without the lock.
    overtakers: AtomicUsize,
    abandoned: AtomicBool,
}

#[derive(Default)]
struct Queue {
    entries: VecDeque<Queued>,
    bytes: usize,
    ended: bool,
}

struct Queued {
    ticket: Ticket,
    line: Line,
    overtakes: bool,
}

impl Queue {
    fn is_ready(&self) -> bool {
        self.ended || !self.entries.is_empty()
    }
}

impl Inbox {
    pub(super) fn open(
        input: impl Iterator<Item = Line> + Send + 'static,
        classify: impl FnMut(&Line) -> Priority + Send + 'static,
    ) -> io::Result<Arc<Self>> {
        let inbox = Arc::new(Self::default());
        let filled = inbox.clone();
        spawn("input", move || filled.fill(input, classify))?;
        Ok(inbox)
    }

    /// Holds all of `input` at once, and ends each search as early as it can end.
    #[cfg(fuzzing)]
    pub(super) fn stopped(input: Vec<Line>, classify: impl FnMut(&Line) -> Priority) -> Arc<Self> {
        let inbox = Self::default();
        inbox.fill(input.into_iter(), classify);
        inbox.newest_interrupt.store(u64::MAX, Relaxed);
        Arc::new(inbox)
    }

    /// Waits for the next command. There is none after the input has ended or was abandoned.
    pub(super) fn next(&self) -> Option<(Ticket, Line)> {
        let entry = self.pop(&mut self.lock_when(Queue::is_ready))?;
        Some((entry.ticket, entry.line)).filter(|_| !self.is_abandoned())
    }

    /// Waits for the next command, and leaves it in the queue.
    pub(super) fn peek(&self) -> Option<Line> {
        self.lock_when(Queue::is_ready).entries.front().map(|entry| entry.line.clone())
    }

    /// Takes the next command, if it may be answered during a search.
    pub(super) fn overtaker(&self) -> Option<Line> {
        if self.overtakers.load(Relaxed) == 0 {
            return None;
        }
        let mut queue = self.lock_when(|_| true);
        queue.entries.front().filter(|entry| entry.overtakes)?;
        self.pop(&mut queue).map(|entry| entry.line)
    }

    /// Whether the search that the command with `ticket` began should end now.
    pub(super) fn is_stopped(&self, ticket: Ticket) -> bool {
        self.newest_interrupt.load(Relaxed) > ticket || self.is_abandoned()
    }

    /// Whether anything came after the command with `ticket`, which ends a search without limits.
    pub(super) fn is_followed(&self, ticket: Ticket) -> bool {
        self.newest.load(Relaxed) > ticket
    }

    /// Ends any search and drops the commands that wait.
    pub(super) fn abandon(&self) {
        self.abandoned.store(true, Relaxed);
        self.end();
    }

    /// Abandons the input once nobody can read stdout.
    pub(super) fn abandon_on_hang_up(self: &Arc<Self>) -> io::Result<()> {
        let inbox = self.clone();
        on_hang_up(move || inbox.abandon())
    }

    pub(super) fn is_abandoned(&self) -> bool {
        self.abandoned.load(Relaxed)
    }

    fn fill(&self, input: impl Iterator<Item = Line>, mut classify: impl FnMut(&Line) -> Priority) {
        for (number, line) in (1..).zip(input) {
            debug!("< {}", line.text);
            let priority = classify(&line);
            match priority {
                Priority::Ignore => continue,
                Priority::Interrupt => self.newest_interrupt.store(number, Relaxed),
                Priority::Queue | Priority::Overtake => {}
            }
            let overtakes = matches!(priority, Priority::Overtake);
            if !overtakes {
                self.newest.fetch_max(number, Relaxed);
            }
            let mut queue = self.lock_when(|queue| queue.bytes < MAX_QUEUED);
            queue.bytes += queued_bytes(&line);
            queue.entries.push_back(Queued { ticket: number, line, overtakes });
            self.overtakers.fetch_add(overtakes.into(), Relaxed);
            drop(queue);
            self.changed.notify_all();
        }
        self.end();
    }

    fn pop(&self, queue: &mut Queue) -> Option<Queued> {
        let entry = queue.entries.pop_front()?;
        queue.bytes -= queued_bytes(&entry.line);
        self.overtakers.fetch_sub(entry.overtakes.into(), Relaxed);
        self.changed.notify_all();
        Some(entry)
    }

    fn end(&self) {
        self.newest.store(u64::MAX, Relaxed);
        self.lock_when(|_| true).ended = true;
        self.changed.notify_all();
    }

    fn lock_when(&self, is_ready: impl Fn(&Queue) -> bool) -> MutexGuard<'_, Queue> {
        let queue = self.queue.lock().unwrap_or_else(PoisonError::into_inner);
        let waited = self.changed.wait_while(queue, |queue| !is_ready(queue));
        waited.unwrap_or_else(PoisonError::into_inner)
    }
}

/// About the memory that a queued line takes.
fn queued_bytes(line: &Line) -> usize {
    line.text.len() + 2 * size_of::<Queued>()
}
