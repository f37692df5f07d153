//! The pool of helper threads.
//!
//! They stay from one search to the next. A sleeping thread wakes in microseconds, while a new one
//! may wait for milliseconds behind its parent before the system gives it an idle core.

use std::io;

use crate::platform::threads::helpers;

pub(crate) const MAX_THREADS: u16 = 256;

pub(crate) struct ThreadPool {
    helpers: Option<rayon::ThreadPool>,
}

impl ThreadPool {
    /// The calling thread and no other.
    pub(crate) const SINGLE: Self = Self { helpers: None };

    /// `threads` counts the one that calls the search.
    pub(crate) fn new(threads: u16) -> io::Result<Self> {
        Ok(Self { helpers: (threads > 1).then(|| helpers(threads.into())).transpose()? })
    }

    pub(crate) fn threads(&self) -> usize {
        1 + self.helpers.as_ref().map_or(0, rayon::ThreadPool::current_num_threads)
    }

    /// Runs `main` on this thread and `help` on each helper, numbered from 1, and waits for them all.
    pub(crate) fn run<R>(&self, help: &(dyn Fn(usize) + Sync), main: impl FnOnce() -> R) -> R {
        let Some(helpers) = &self.helpers else { return main() };
        helpers.in_place_scope(|scope| {
            scope.spawn_broadcast(|_, helper| help(helper.index() + 1));
            main()
        })
    }
}

#[cfg(test)]
#[test]
fn the_same_helpers_serve_every_search() {
    use std::sync::Mutex;

    let pool = ThreadPool::new(3).unwrap();
    let thread_ids = || {
        let present = Mutex::new(Vec::new());
        let answer = |number| present.lock().unwrap().push((number, std::thread::current().id()));
        pool.run(&answer, || answer(0));
        let mut present = present.into_inner().unwrap();
        present.sort_by_key(|&(number, _)| number);
        present
    };
    let first = thread_ids();
    assert_eq!(first.iter().map(|&(number, _)| number).collect::<Vec<_>>(), [0, 1, 2]);
    assert_eq!(thread_ids(), first);
}
