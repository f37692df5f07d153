//! The threads that help a search.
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
    pub(crate) const ALONE: Self = Self { helpers: None };

    /// `threads` counts the one that calls the search.
    pub(crate) fn new(threads: u16) -> io::Result<Self> {
        Ok(Self { helpers: (threads > 1).then(|| helpers(threads.into())).transpose()? })
    }

    pub(crate) fn threads(&self) -> usize {
        1 + self.helpers.as_ref().map_or(0, rayon::ThreadPool::current_num_threads)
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

    let crew = ThreadPool::new(3).unwrap();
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
