//! What long subcommands share: a progress bar, and Ctrl-C as a request to stop.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use anyhow::{Context, Result};
use indicatif::{ProgressBar, ProgressStyle};

/// A bar on stderr, followed by its message. It is drawn only on a terminal.
pub(super) fn progress_bar(length: u64) -> Result<ProgressBar> {
    let style = ProgressStyle::with_template("{bar:30} {pos}/{len} {eta:>3} {wide_msg}")?;
    Ok(ProgressBar::new(length).with_style(style))
}

/// From now on Ctrl-C, SIGTERM and SIGHUP set the returned flag instead of ending the process.
pub(super) fn catch_interrupts() -> Result<&'static AtomicBool> {
    static INTERRUPTED: AtomicBool = AtomicBool::new(false);
    ctrlc::set_handler(|| INTERRUPTED.store(true, Relaxed)).context("cannot catch Ctrl-C")?;
    Ok(&INTERRUPTED)
}
