//! What long subcommands show while they work.

use std::fmt::Display;
use std::io::{self, Write};

use anyhow::Result;
use indicatif::{ProgressBar, ProgressStyle};

/// A bar on stderr, followed by its message. It is drawn only on a terminal.
pub(super) fn progress_bar(length: u64) -> Result<ProgressBar> {
    let style = ProgressStyle::with_template("{bar:30} {pos}/{len} {eta:>3} {wide_msg}")?;
    Ok(ProgressBar::new(length).with_style(style))
}

/// Names a trouble that does not end the subcommand.
pub(super) fn warn(message: impl Display) {
    _ = writeln!(io::stderr(), "negaply: {message}");
}

/// The lines on stdout of work whose result is a file, which a failed write must not cost.
#[derive(Default)]
pub(super) struct Commentary {
    failure: Option<io::Error>,
}

impl Commentary {
    pub(super) fn say(&mut self, bar: &ProgressBar, line: &str) {
        let written = bar.suspend(|| writeln!(io::stdout(), "{line}"));
        self.failure = self.failure.take().or(written.err());
    }

    /// Whether every line was written.
    pub(super) fn finish(self) -> Result<()> {
        Ok(self.failure.map_or(Ok(()), Err)?)
    }
}
