//! The CPU time of a running process. Only Linux tells it without `unsafe`.

use std::time::Duration;

/// Includes the descendants, since an engine may stand behind a script.
#[cfg(target_os = "linux")]
pub(super) fn of(process: u32) -> Option<Duration> {
    use std::fs::{read_dir, read_to_string};

    let stat = read_to_string(format!("/proc/{process}/stat")).ok()?;
    // After the name: its own user and system time, then those of the children it has waited for.
    let times = stat.rsplit_once(')')?.1.split_whitespace().skip(11).take(4);
    let ticks = times.map(|field| field.parse::<u64>().ok()).sum::<Option<u64>>()?;
    let own = Duration::from_millis(ticks * 1000 / rustix::param::clock_ticks_per_second());

    let threads = read_dir(format!("/proc/{process}/task")).into_iter().flatten().flatten();
    let children: String =
        threads.filter_map(|thread| read_to_string(thread.path().join("children")).ok()).collect();
    Some(own + children.split_whitespace().filter_map(|child| of(child.parse().ok()?)).sum())
}

#[cfg(not(target_os = "linux"))]
pub(super) fn of(_: u32) -> Option<Duration> {
    None
}
