//! What subcommands show: results on stdout, and progress and warnings on stderr.

use std::fmt::Display;
use std::io::{self, Write};

use anyhow::Result;
use indicatif::{ProgressBar, ProgressStyle};

/// A bar on stderr, followed by its message. It is drawn only on a terminal.
pub(super) fn progress_bar(length: u64) -> Result<ProgressBar> {
    let style = ProgressStyle::with_template("{bar:30} {pos}/{len} {eta:>3} {wide_msg}")?;
    Ok(ProgressBar::new(length).with_style(style))
}

pub(super) fn print(line: impl Display) -> Result<()> {
    Ok(writeln!(io::stdout(), "{line}")?)
}

/// Prints `object` if `json` is set, and else `text`.
pub(super) fn print_either(json: bool, object: &impl Display, text: impl Display) -> Result<()> {
    if json { print(object) } else { print(text) }
}

/// Reports a problem that does not end the subcommand.
pub(super) fn warn(message: impl Display) {
    _ = writeln!(io::stderr(), "negaply: {message}");
}

/// Progress lines on stdout, for work whose result is a file. A failed write is reported only at
/// the end, so that the work is not lost.
#[derive(Default)]
pub(super) struct Commentary {
    failure: Option<io::Error>,
}

impl Commentary {
    pub(super) fn say(&mut self, bar: &ProgressBar, line: &str) {
        let written = bar.suspend(|| writeln!(io::stdout(), "{line}"));
        self.failure = self.failure.take().or(written.err());
    }

    /// Fails unless every line was written.
    pub(super) fn finish(self) -> Result<()> {
        Ok(self.failure.map_or(Ok(()), Err)?)
    }
}
