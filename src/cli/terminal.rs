//! What long subcommands share: a progress bar, warnings, and Ctrl-C as a request to stop.

use std::fmt::Display;
use std::io::{self, Write};
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, LazyLock};

use anyhow::{Context, Result};
use indicatif::{ProgressBar, ProgressStyle};
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

/// A bar on stderr, followed by its message. It is drawn only on a terminal.
pub(super) fn progress_bar(length: u64) -> Result<ProgressBar> {
    let style = ProgressStyle::with_template("{bar:30} {pos}/{len} {eta:>3} {wide_msg}")?;
    Ok(ProgressBar::new(length).with_style(style))
}

/// Names a trouble that does not end the subcommand.
pub(super) fn warn(message: impl Display) {
    _ = writeln!(io::stderr(), "negaply: {message}");
}

static INTERRUPTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

fn catch(signal: i32) -> Result<()> {
    flag::register(signal, INTERRUPTED.clone()).map(drop).context("cannot catch signals")
}

/// From now on Ctrl-C sets the returned flag instead of ending the process.
pub(super) fn catch_ctrl_c() -> Result<&'static AtomicBool> {
    catch(SIGINT).map(|()| &**INTERRUPTED)
}

/// The same for SIGTERM and the loss of the terminal too.
pub(super) fn catch_interrupts() -> Result<&'static AtomicBool> {
    catch(SIGTERM)?;
    // Under `nohup` stderr is no terminal, and a hang-up must stay ignored.
    #[cfg(unix)]
    if io::IsTerminal::is_terminal(&io::stderr()) {
        catch(signal_hook::consts::SIGHUP)?;
    }
    catch_ctrl_c()
}
