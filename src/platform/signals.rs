//! What the outside world can do to the process: signals, and closing its stdout.

use std::sync::atomic::AtomicBool;

use anyhow::{Context, Result};

use crate::platform::threads::on_hang_up;
#[cfg(windows)]
use crate::platform::windows::catch_console_events as catch;

/// From now on Ctrl-C sets the returned flag instead of ending the process.
pub(crate) fn catch_ctrl_c() -> Result<&'static AtomicBool> {
    catch(false).context("cannot catch signals")
}

/// The same for SIGTERM, Ctrl-Break and the loss of the terminal too.
pub(crate) fn catch_interrupts() -> Result<&'static AtomicBool> {
    catch(true).context("cannot catch signals")
}

#[cfg(unix)]
fn catch(all: bool) -> std::io::Result<&'static AtomicBool> {
    use std::io::{IsTerminal, stderr};
    use std::sync::{Arc, LazyLock};

    use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};

    static INTERRUPTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);
    // Under `nohup` stderr is no terminal, and a hang-up must stay ignored.
    let signals = [(SIGINT, true), (SIGTERM, all), (SIGHUP, all && stderr().is_terminal())];
    for (signal, _) in signals.into_iter().filter(|&(_, is_caught)| is_caught) {
        signal_hook::flag::register(signal, INTERRUPTED.clone())?;
    }
    Ok(&INTERRUPTED)
}

/// Makes a write past the limit on file size fail, instead of ending the process.
#[cfg_attr(windows, expect(clippy::unnecessary_wraps, reason = "only Unix has such a limit"))]
pub(crate) fn survive_size_limit() -> Result<()> {
    #[cfg(unix)]
    signal_hook::flag::register(signal_hook::consts::SIGXFSZ, std::sync::Arc::default())
        .context("cannot catch signals")?;
    Ok(())
}

/// For work whose only result is what it writes to stdout, perhaps after hours.
pub(crate) fn exit_with_reader() -> Result<()> {
    Ok(on_hang_up(|| std::process::exit(0))?)
}
