//! Whether the reader of stdout has caught up.

use std::time::{Duration, Instant};

/// Waits until the reader has taken all that was sent or is gone, but no longer than a second.
pub(crate) fn await_reader(is_gone: impl Fn() -> bool) {
    let started = Instant::now();
    while has_unread() && !is_gone() && started.elapsed() < Duration::from_secs(1) {
        std::thread::sleep(Duration::from_micros(100));
    }
}

/// Whether stdout is a pipe that still holds some of what was sent.
#[cfg(target_os = "linux")]
pub(crate) fn has_unread() -> bool {
    use std::os::unix::fs::FileTypeExt;

    // On a terminal or a socket the count would be that of the input.
    rustix::io::ioctl_fionread(std::io::stdout()).is_ok_and(|bytes| bytes > 0)
        && std::fs::metadata("/dev/stdout").is_ok_and(|stdout| stdout.file_type().is_fifo())
}

#[cfg(not(target_os = "linux"))]
pub(crate) fn has_unread() -> bool {
    false
}
