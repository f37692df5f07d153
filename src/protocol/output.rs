//! Writing to the controller, and noticing that it is gone.

use std::io::{self, Write};

use log::debug;

/// Writes `text` at once and in one piece.
pub(super) fn send(text: &str) -> io::Result<()> {
    debug!("> {}", text.trim_end());
    let mut stdout = io::stdout().lock();
    stdout.write_all(text.as_bytes())?;
    stdout.flush()
}

/// Calls `react` on another thread once nobody can read stdout. A search may write nothing for
/// hours, so waiting for a failed write would leave it running after its GUI has died.
#[cfg(unix)]
pub(super) fn on_hang_up(react: impl FnOnce() + Send + 'static) -> io::Result<()> {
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
    std::thread::Builder::new().name("hang-up".into()).spawn(watch).map(drop)
}

/// Elsewhere, the next failed write ends the process.
#[cfg(not(unix))]
pub(super) fn on_hang_up(_: impl FnOnce() + Send + 'static) -> io::Result<()> {
    Ok(())
}
