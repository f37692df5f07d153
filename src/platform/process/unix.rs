//! Processes on Unix: a process group each, and pipes that are polled.

use std::fs::{read_dir, read_to_string};
use std::io::{self, ErrorKind, Read};
use std::os::unix::process::CommandExt;
use std::process::{Child, ChildStdin, ChildStdout, Command, ExitStatus};
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::{ioctl_fionbio, retry_on_intr};
use rustix::process::{Pid, Signal, kill_process_group};

/// Splits a command line as a shell would.
pub(super) fn split_words(line: &str) -> Option<Vec<String>> {
    shlex::split(line)
}

/// A child and all that it starts. They are out of reach of Ctrl-C, and end when this is dropped.
pub(crate) struct ProcessGroup {
    pub(crate) child: Child,
    status: Option<ExitStatus>,
}

impl ProcessGroup {
    pub(crate) fn spawn(command: &mut Command) -> io::Result<Self> {
        Ok(Self { child: command.process_group(0).spawn()?, status: None })
    }

    pub(crate) fn kill(&mut self) -> Option<ExitStatus> {
        // After the wait, the child's id may be reused.
        if self.status.is_none() {
            _ = kill_process_group(Pid::from_child(&self.child), Signal::KILL);
            // It may have left the group.
            _ = self.child.kill();
            self.status = self.child.wait().ok();
        }
        self.status
    }

    pub(crate) fn cpu_time(&self) -> Option<Duration> {
        cpu_time(self.child.id())
    }
}

impl Drop for ProcessGroup {
    fn drop(&mut self) {
        self.kill();
    }
}

/// Includes the descendants, since an engine may stand behind a script. It needs Linux's `/proc`.
fn cpu_time(process: u32) -> Option<Duration> {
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

pub(crate) struct Output(ChildStdout);

impl Output {
    /// Also keeps an engine that reads nothing from blocking those who write to `input`.
    pub(crate) fn new(input: &ChildStdin, output: ChildStdout) -> io::Result<Self> {
        ioctl_fionbio(input, true)?;
        Ok(Self(output))
    }

    /// Appends what arrives within `wait`, if anything. The end of the output is an error.
    pub(crate) fn read(&mut self, bytes: &mut Vec<u8>, wait: Duration) -> io::Result<()> {
        let wait = Timespec::try_from(wait).map_err(io::Error::other)?;
        if retry_on_intr(|| poll(&mut [PollFd::new(&self.0, PollFlags::IN)], Some(&wait)))? > 0 {
            let mut chunk = [0; 4096];
            match self.0.read(&mut chunk)? {
                0 => return Err(ErrorKind::UnexpectedEof.into()),
                length => bytes.extend(&chunk[..length]),
            }
        }
        Ok(())
    }
}
