//! Writing to the controller, and noticing that it is gone.

use std::io::{self, Write};
use std::thread;
use std::time::{Duration, Instant};

use log::debug;

use crate::text::shortened;

/// A cause may repeat a line of any length. With this much of it and whatever a dialect adds, an
/// error stays under 1,000 characters.
const MAX_CAUSE: usize = 750;

/// What a dialect tells of `cause`.
pub(super) fn explained(cause: &anyhow::Error) -> String {
    shortened(&format!("{cause:#}"), MAX_CAUSE)
}

/// Writes `text` at once and in one piece.
pub(super) fn send(text: &str) -> io::Result<()> {
    debug!("> {}", text.trim_end());
    let mut stdout = io::stdout().lock();
    stdout.write_all(text.as_bytes())?;
    stdout.flush()
}

/// Waits until the controller has read all that was sent, but no longer than a second.
pub(super) fn await_reader() {
    let started = Instant::now();
    while has_unread() && started.elapsed() < Duration::from_secs(1) {
        thread::sleep(Duration::from_micros(100));
    }
}

/// Whether stdout is a pipe that still holds some of what was sent.
#[cfg(target_os = "linux")]
pub(super) fn has_unread() -> bool {
    use std::os::unix::fs::FileTypeExt;

    // On a terminal or a socket the count would be that of the input.
    rustix::io::ioctl_fionread(io::stdout()).is_ok_and(|bytes| bytes > 0)
        && std::fs::metadata("/dev/stdout").is_ok_and(|stdout| stdout.file_type().is_fifo())
}

#[cfg(not(target_os = "linux"))]
pub(super) fn has_unread() -> bool {
    false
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
    thread::Builder::new().name("hang-up".into()).spawn(watch).map(drop)
}

/// Elsewhere, the next failed write ends the process.
#[cfg(not(unix))]
pub(super) fn on_hang_up(_: impl FnOnce() + Send + 'static) -> io::Result<()> {
    Ok(())
}
