//! What long subcommands share: a progress bar, and Ctrl-C as a request to stop.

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

/// From now on Ctrl-C, SIGTERM and the loss of the terminal set the returned flag instead of ending
/// the process.
pub(super) fn catch_interrupts() -> Result<&'static AtomicBool> {
    static INTERRUPTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);
    let catch =
        |signal| flag::register(signal, INTERRUPTED.clone()).context("cannot catch signals");
    catch(SIGINT)?;
    catch(SIGTERM)?;
    // Under `nohup` stderr is no terminal, and a hang-up must stay ignored.
    #[cfg(unix)]
    if std::io::IsTerminal::is_terminal(&std::io::stderr()) {
        catch(signal_hook::consts::SIGHUP)?;
    }
    Ok(&INTERRUPTED)
}
