//! Writing to the controller.

use std::io::{self, Write};
use std::thread;
use std::time::{Duration, Instant};

use log::debug;

use crate::platform::text::shortened;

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

/// Waits until the controller has read all that was sent or is gone, but no longer than a second.
pub(super) fn await_reader(is_gone: impl Fn() -> bool) {
    let started = Instant::now();
    while has_unread() && !is_gone() && started.elapsed() < Duration::from_secs(1) {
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
