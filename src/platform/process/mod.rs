//! Child processes: starting, reading with a time-out, killing, and their CPU time.

#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(not(unix), path = "portable.rs")]
mod system;

use std::time::Duration;

pub(crate) use self::system::{Output, kill, spawn};

/// Splits a command line as a shell would. On Windows a backslash is part of a path.
pub(crate) fn split_words(line: &str) -> Option<Vec<String>> {
    if cfg!(windows) { shlex::split(&line.replace('\\', r"\\")) } else { shlex::split(line) }
}

/// Includes the descendants, since an engine may stand behind a script. Only Linux tells it
/// without `unsafe`.
#[cfg(target_os = "linux")]
pub(crate) fn cpu_time(process: u32) -> Option<Duration> {
    use std::fs::{read_dir, read_to_string};

    let stat = read_to_string(format!("/proc/{process}/stat")).ok()?;
    // After the name: its own user and system time, then those of the children it has waited for.
    let times = stat.rsplit_once(')')?.1.split_whitespace().skip(11).take(4);
    let ticks = times.map(|field| field.parse::<u64>().ok()).sum::<Option<u64>>()?;
    let own = Duration::from_millis(ticks * 1000 / rustix::param::clock_ticks_per_second());

    let threads = read_dir(format!("/proc/{process}/task")).into_iter().flatten().flatten();
    let children: String =
        threads.filter_map(|thread| read_to_string(thread.path().join("children")).ok()).collect();
    Some(own + children.split_whitespace().filter_map(|child| cpu_time(child.parse().ok()?)).sum())
}

#[cfg(not(target_os = "linux"))]
pub(crate) fn cpu_time(_: u32) -> Option<Duration> {
    None
}
