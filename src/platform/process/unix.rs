//! Processes on Unix: a process group each, and pipes that are polled.

use std::io::{self, ErrorKind, Read};
use std::os::unix::process::CommandExt;
use std::process::{Child, ChildStdin, ChildStdout, Command};
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::{ioctl_fionbio, retry_on_intr};
use rustix::process::{Pid, Signal, kill_process_group};

/// In a group of its own, an engine is out of reach of Ctrl-C, and can be killed with its children.
pub(crate) fn spawn(command: &mut Command) -> io::Result<Child> {
    command.process_group(0).spawn()
}

pub(crate) fn kill(child: &mut Child) {
    _ = kill_process_group(Pid::from_child(child), Signal::KILL);
    // It may have left the group.
    _ = child.kill();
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
