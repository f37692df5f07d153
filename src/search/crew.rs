//! The threads that help a search.
//!
//! They stay from one search to the next. A sleeping thread wakes in microseconds, while a new one
//! may wait for milliseconds behind its parent before the system gives it an idle core.

use std::io;
use std::thread::available_parallelism;

use rayon::ThreadPool;

use super::memory::require_room;
use crate::threads::pool;

pub(crate) const MAX_THREADS: u16 = 256;

/// A thread's stack, and more than it allocates in any search.
const THREAD_BYTES: usize = 4 << 20;
/// The address space that glibc's allocator takes for each thread, up to so many for each core.
const ARENA_BYTES: usize = if cfg!(target_env = "gnu") { 64 << 20 } else { 0 };
const ARENAS_A_CORE: usize = 8;

pub(crate) struct Crew {
    helpers: Option<ThreadPool>,
}

impl Crew {
    /// The calling thread and no other.
    pub(crate) const ALONE: Self = Self { helpers: None };

    /// `threads` counts the one that calls the search.
    pub(crate) fn new(threads: u16) -> io::Result<Self> {
        if threads <= 1 {
            return Ok(Self::ALONE);
        }
        let count = usize::from(threads);
        let arenas = count.min(ARENAS_A_CORE * available_parallelism().map_or(1, usize::from));
        require_room(count * THREAD_BYTES + arenas * ARENA_BYTES).map_err(|cause| {
            io::Error::other(format!("cannot start {threads} threads with room to search: {cause}"))
        })?;
        let helpers = pool(threads - 1)?;
        // A first allocation takes the arena now, before a larger table can take its room.
        helpers.broadcast(|_| std::hint::black_box(Box::new(0_u8)));
        Ok(Self { helpers: Some(helpers) })
    }

    pub(crate) fn threads(&self) -> usize {
        1 + self.helpers.as_ref().map_or(0, ThreadPool::current_num_threads)
    }

    /// Runs `lead` here and `help` on each helper, numbered from 1, and waits for them all.
    pub(crate) fn work<R>(&self, help: &(dyn Fn(usize) + Sync), lead: impl FnOnce() -> R) -> R {
        let Some(helpers) = &self.helpers else { return lead() };
        helpers.in_place_scope(|scope| {
            scope.spawn_broadcast(|_, helper| help(helper.index() + 1));
            lead()
        })
    }
}

#[cfg(test)]
#[test]
fn the_same_helpers_serve_every_search() {
    use std::sync::Mutex;

    let crew = Crew::new(3).unwrap();
    let roll_call = || {
        let present = Mutex::new(Vec::new());
        let answer = |number| present.lock().unwrap().push((number, std::thread::current().id()));
        crew.work(&answer, || answer(0));
        let mut present = present.into_inner().unwrap();
        present.sort_by_key(|&(number, _)| number);
        present
    };
    let first = roll_call();
    assert_eq!(first.iter().map(|&(number, _)| number).collect::<Vec<_>>(), [0, 1, 2]);
    assert_eq!(roll_call(), first);
}
