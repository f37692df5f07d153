//! The queue of commands, filled by a thread of its own so that input is read during a search.
//!
//! Commands are numbered as they arrive. A search is interrupted by comparing numbers, so a stop
//! that arrives before its search has begun still ends it, and never ends a later one.

use std::collections::VecDeque;
use std::io::{self, BufReader, Read};
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::thread;

use log::debug;

use super::lines::{Line, read_line};

/// With this many bytes waiting, reading pauses until commands have run.
const MAX_QUEUED: usize = 8 << 20;

/// What a dialect makes of a line the moment it arrives.
pub(super) enum Urgency {
    /// It is no command.
    Ignore,
    Queue,
    /// It ends the searches that were asked for before it, and then takes its turn.
    Interrupt,
}

pub(super) trait Triage: Send + 'static {
    fn classify(&mut self, line: &Line) -> Urgency;
}

/// A command's place in the order of arrival.
#[derive(Clone, Copy, Default)]
pub(super) struct Ticket(u64);

#[derive(Default)]
pub(super) struct Inbox {
    queue: Mutex<Queue>,
    changed: Condvar,
    /// The ticket of the newest command, or the highest number once the input has ended.
    newest: AtomicU64,
    newest_interrupt: AtomicU64,
    abandoned: AtomicBool,
}

#[derive(Default)]
struct Queue {
    lines: VecDeque<(Ticket, Line)>,
    bytes: usize,
    ended: bool,
}

impl Queue {
    fn has_news(&self) -> bool {
        self.ended || !self.lines.is_empty()
    }
}

impl Inbox {
    pub(super) fn open(
        input: impl Read + Send + 'static,
        triage: impl Triage,
    ) -> io::Result<Arc<Self>> {
        let inbox = Arc::new(Self::default());
        let filled = inbox.clone();
        thread::Builder::new().name("input".into()).spawn(move || filled.fill(input, triage))?;
        Ok(inbox)
    }

    /// Waits for the next command. There is none after the input has ended or was abandoned.
    pub(super) fn next(&self) -> Option<(Ticket, Line)> {
        let mut queue = self.lock_when(Queue::has_news);
        let (ticket, line) = queue.lines.pop_front().filter(|_| !self.abandoned.load(Relaxed))?;
        queue.bytes -= weight(&line);
        self.changed.notify_all();
        Some((ticket, line))
    }

    /// Whether the search that the command with `ticket` began should end now.
    pub(super) fn is_stopped(&self, ticket: Ticket) -> bool {
        self.newest_interrupt.load(Relaxed) > ticket.0 || self.abandoned.load(Relaxed)
    }

    /// Whether anything came after the command with `ticket`, which ends a search without limits.
    pub(super) fn is_followed(&self, ticket: Ticket) -> bool {
        self.newest.load(Relaxed) > ticket.0
    }

    /// Waits until there is a further command, or never will be.
    pub(super) fn await_follower(&self) {
        drop(self.lock_when(Queue::has_news));
    }

    /// Ends any search and drops the commands that wait.
    pub(super) fn abandon(&self) {
        self.abandoned.store(true, Relaxed);
        self.end();
    }

    fn fill(&self, input: impl Read, mut triage: impl Triage) {
        let (mut input, mut number) = (BufReader::new(input), 0);
        while let Some(line) = read_line(&mut input) {
            debug!("< {}", line.text);
            number += 1;
            match triage.classify(&line) {
                Urgency::Ignore => continue,
                Urgency::Interrupt => self.newest_interrupt.store(number, Relaxed),
                Urgency::Queue => {}
            }
            self.newest.fetch_max(number, Relaxed);
            let mut queue = self.lock_when(|queue| queue.bytes < MAX_QUEUED);
            queue.bytes += weight(&line);
            queue.lines.push_back((Ticket(number), line));
            drop(queue);
            self.changed.notify_all();
        }
        self.end();
    }

    fn end(&self) {
        self.newest.store(u64::MAX, Relaxed);
        self.lock_when(|_| true).ended = true;
        self.changed.notify_all();
    }

    fn lock_when(&self, is_ready: impl Fn(&Queue) -> bool) -> MutexGuard<'_, Queue> {
        let queue = self.queue.lock().unwrap_or_else(PoisonError::into_inner);
        self.changed
            .wait_while(queue, |queue| !is_ready(queue))
            .unwrap_or_else(PoisonError::into_inner)
    }
}

/// About the memory that a queued line takes.
fn weight(line: &Line) -> usize {
    line.text.len() + 2 * size_of::<(Ticket, Line)>()
}
