//! Starting threads, which the system may refuse.

use std::fmt::Display;
use std::{io, thread};

use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::platform::memory::require_memory;

/// A thread's stack, and more than it allocates in any search.
const THREAD_BYTES: usize = 4 << 20;
/// The address space that glibc's allocator takes for each thread, up to so many for each core.
const ARENA_BYTES: usize = if cfg!(target_env = "gnu") { 64 << 20 } else { 0 };
const ARENAS_A_CORE: usize = 8;

pub(crate) fn cores() -> usize {
    thread::available_parallelism().map_or(1, usize::from)
}

/// The thread lasts as long as `work` or the process.
pub(crate) fn spawn(name: &str, work: impl FnOnce() + Send + 'static) -> io::Result<()> {
    thread::Builder::new().name(name.into()).spawn(work).map(drop).map_err(refusal)
}

pub(crate) fn pool(threads: usize) -> io::Result<ThreadPool> {
    require_memory_for(threads)?;
    start(threads)
}

/// The pool that makes up so many `threads` together with the calling one.
pub(crate) fn helpers(threads: usize) -> io::Result<ThreadPool> {
    require_memory_for(threads)?;
    start(threads - 1)
}

pub(crate) fn require_memory_for(threads: usize) -> io::Result<()> {
    // An arena is cut from twice its size. A thread without one takes a page for each allocation.
    let arenas = threads.min(ARENAS_A_CORE * cores()) + 1;
    require_memory(threads * THREAD_BYTES + arenas * ARENA_BYTES).map_err(|cause| {
        let plural = if threads == 1 { "" } else { "s" };
        io::Error::other(format!(
            "cannot start {threads} thread{plural} with room to work: {cause}"
        ))
    })
}

fn start(threads: usize) -> io::Result<ThreadPool> {
    let pool = ThreadPoolBuilder::new().num_threads(threads).build().map_err(refusal)?;
    // A first allocation takes the arena now, before something larger can take its room.
    pool.broadcast(|_| std::hint::black_box(Box::new(0_u8)));
    Ok(pool)
}

fn refusal(cause: impl Display) -> io::Error {
    io::Error::other(format!("cannot start a thread: {cause}"))
}

/// Calls `react` on another thread once nobody can read stdout. A search may write nothing for
/// hours, so waiting for a failed write would leave it running after its GUI has died.
#[cfg(unix)]
pub(crate) fn on_hang_up(react: impl FnOnce() + Send + 'static) -> io::Result<()> {
    use rustix::event::{PollFd, PollFlags, poll};

    let watch = move || {
        let stdout = io::stdout();
        // With no event asked for, only an error or a hang-up ends the wait.
        let mut watched = [PollFd::new(&stdout, PollFlags::empty())];
        let waited = rustix::io::retry_on_intr(|| poll(&mut watched, None));
        if waited.is_ok() && watched[0].revents().intersects(PollFlags::ERR | PollFlags::HUP) {
            react();
        }
    };
    spawn("hang-up", watch)
}

/// Windows cannot wait for the writing end of a pipe, so it is asked ten times a second.
#[cfg(windows)]
pub(crate) fn on_hang_up(react: impl FnOnce() + Send + 'static) -> io::Result<()> {
    spawn("hang-up", move || {
        while let Some(has_reader) = super::windows::stdout_has_reader() {
            if !has_reader {
                return react();
            }
            thread::sleep(std::time::Duration::from_millis(100));
        }
    })
}
