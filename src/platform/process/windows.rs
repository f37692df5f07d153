//! Processes on Windows: a job object each, and a thread that waits on the pipe.

use std::io::{self, ErrorKind, Read};
use std::os::windows::process::CommandExt;
use std::process::{Child, ChildStdin, ChildStdout, Command, ExitStatus};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use nom::branch::alt;
use nom::bytes::complete::{take_till, take_till1};
use nom::character::complete::{char, one_of, space0};
use nom::combinator::not;
use nom::multi::many0;
use nom::sequence::{delimited, preceded, terminated};
use windows_sys::Win32::System::Threading::CREATE_NEW_PROCESS_GROUP;

use crate::platform::text::parse_all;
use crate::platform::windows::{Job, thread_times};

/// A word may stand in either kind of quotes. A backslash is part of a path, and escapes nothing.
pub(super) fn split_words(line: &str) -> Option<Vec<String>> {
    let quoted = |quote| delimited(char(quote), take_till(move |c| c == quote), char(quote));
    let bare = preceded(not(one_of("\"'")), take_till1(|c| c == ' '));
    let words = many0(terminated(alt((quoted('"'), quoted('\''), bare)), space0));
    Some(parse_all(preceded(space0, words), line)?.into_iter().map(String::from).collect())
}

/// A child and all that it starts. They are out of reach of Ctrl-C, and end when this is dropped.
pub(crate) struct ProcessGroup {
    pub(crate) child: Child,
    job: Job,
}

impl ProcessGroup {
    pub(crate) fn spawn(command: &mut Command) -> io::Result<Self> {
        let job = Job::new()?;
        let child = command.creation_flags(CREATE_NEW_PROCESS_GROUP).spawn()?;
        // This fails for a child that has ended already, which its pipes will tell.
        _ = job.assign(&child);
        Ok(Self { child, job })
    }

    pub(crate) fn kill(&mut self) -> Option<ExitStatus> {
        self.job.terminate();
        _ = self.child.kill();
        self.child.wait().ok()
    }

    pub(crate) fn cpu_time(&self) -> Option<Duration> {
        // Wine keeps no account for a job, but it does for each thread.
        self.job.cpu_time().filter(|time| !time.is_zero()).or_else(|| thread_times(&self.child))
    }
}

impl Drop for ProcessGroup {
    fn drop(&mut self) {
        self.kill();
    }
}

pub(crate) struct Output(Receiver<Vec<u8>>);

impl Output {
    pub(crate) fn new(_: &ChildStdin, mut output: ChildStdout) -> io::Result<Self> {
        let (sender, chunks) = mpsc::sync_channel(16);
        thread::Builder::new().spawn(move || {
            let mut chunk = [0; 4096];
            while let Ok(length @ 1..) = output.read(&mut chunk)
                && sender.send(chunk[..length].to_vec()).is_ok()
            {}
        })?;
        Ok(Self(chunks))
    }

    /// Appends what arrives within `wait`, if anything. The end of the output is an error.
    pub(crate) fn read(&mut self, bytes: &mut Vec<u8>, wait: Duration) -> io::Result<()> {
        match self.0.recv_timeout(wait) {
            Ok(chunk) => bytes.extend(chunk),
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => return Err(ErrorKind::UnexpectedEof.into()),
        }
        Ok(())
    }
}
