//! Starting threads, which the system may refuse.

use std::fmt::Display;
use std::{io, thread};

use rayon::{ThreadPool, ThreadPoolBuilder};

/// The thread lasts as long as `work` or the process.
pub(crate) fn spawn(name: &str, work: impl FnOnce() + Send + 'static) -> io::Result<()> {
    thread::Builder::new().name(name.into()).spawn(work).map(drop).map_err(refusal)
}

/// With 0 `threads`, it has one for each core.
pub(crate) fn pool(threads: u16) -> io::Result<ThreadPool> {
    ThreadPoolBuilder::new().num_threads(threads.into()).build().map_err(refusal)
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

/// Elsewhere, the next failed write ends the process.
#[cfg(not(unix))]
pub(crate) fn on_hang_up(_: impl FnOnce() + Send + 'static) -> io::Result<()> {
    Ok(())
}
