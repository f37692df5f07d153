//! What the outside world can do to the process: signals, and closing its stdout.

use std::sync::atomic::AtomicBool;
use std::sync::{Arc, LazyLock};

use anyhow::{Context, Result};
use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

use crate::platform::threads::on_hang_up;

static INTERRUPTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

fn catch(signal: i32) -> Result<()> {
    flag::register(signal, INTERRUPTED.clone()).map(drop).context("cannot catch signals")
}

/// From now on Ctrl-C sets the returned flag instead of ending the process.
pub(crate) fn catch_ctrl_c() -> Result<&'static AtomicBool> {
    catch(SIGINT).map(|()| &**INTERRUPTED)
}

/// The same for SIGTERM and the loss of the terminal too.
pub(crate) fn catch_interrupts() -> Result<&'static AtomicBool> {
    catch(SIGTERM)?;
    // Under `nohup` stderr is no terminal, and a hang-up must stay ignored.
    #[cfg(unix)]
    if std::io::IsTerminal::is_terminal(&std::io::stderr()) {
        catch(signal_hook::consts::SIGHUP)?;
    }
    catch_ctrl_c()
}

/// Makes a write past the limit on file size fail, instead of ending the process.
pub(crate) fn survive_size_limit() -> Result<()> {
    #[cfg(unix)]
    flag::register(signal_hook::consts::SIGXFSZ, Arc::default()).context("cannot catch signals")?;
    Ok(())
}

/// For work whose only result is what it writes to stdout, perhaps after hours.
pub(crate) fn exit_with_reader() -> Result<()> {
    Ok(on_hang_up(|| std::process::exit(0))?)
}
