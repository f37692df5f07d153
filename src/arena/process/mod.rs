//! An engine's process: lines in and out against a deadline, and an end that leaves nothing behind.

mod command;
mod cpu_time;
#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(not(unix), path = "portable.rs")]
mod system;

use std::io::{BufRead, BufReader, ErrorKind, Read, Write};
use std::process::{Child, ChildStderr, ChildStdin, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use log::debug;

use super::client::Channel;
use super::fault::Fault;
use super::link::{Deadline, Halt, Link};
use super::spec::Spec;
use crate::platform::lines::MAX_LINE;
use crate::platform::text::shortened;

/// The time to obey `quit`.
const FAREWELL: Duration = Duration::from_secs(1);

pub(super) struct Process {
    name: String,
    family: Family,
    input: Option<ChildStdin>,
    output: system::Output,
    unread: Vec<u8>,
    last_complaint: Receiver<String>,
    deadline: Deadline,
}

impl Process {
    pub(super) fn spawn(spec: &Spec, halt: Halt) -> Result<Self> {
        let mut command = command::of(spec)?;
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = system::spawn(&mut command)
            .with_context(|| format!("cannot run {}", command.get_program().display()))?;
        let pipes = (child.stdin.take(), child.stdout.take(), child.stderr.take());
        let family = Family { child, status: None };
        let (Some(input), Some(output), Some(errors)) = pipes else {
            bail!("it has no pipes");
        };
        let (name, (sender, last_complaint)) = (spec.name.clone(), mpsc::channel());
        thread::Builder::new().spawn(move || sender.send(drain(errors, &name)))?;
        Ok(Self {
            name: spec.name.clone(),
            family,
            output: system::Output::new(&input, output)?,
            input: Some(input),
            unread: Vec::new(),
            last_complaint,
            deadline: Deadline { at: Instant::now(), halt },
        })
    }

    /// Reads away what an engine that talks over a socket has printed, so that it never waits to
    /// print more.
    pub(super) fn discard_output(&mut self) -> Result<(), Fault> {
        // As many reads as empty a full pipe.
        let mut read = || self.output.read(&mut Vec::new(), Duration::ZERO);
        (0..16).try_for_each(|_| read()).map_err(|_| Fault::Gone)
    }
}

impl Link for Process {
    fn allow(&mut self, time: Duration) {
        self.deadline.at = Instant::now() + time;
    }

    /// Its descendants count too.
    fn cpu_time(&self) -> Option<Duration> {
        cpu_time::of(self.family.child.id())
    }

    fn is_running(&self) -> bool {
        self.input.is_some()
    }

    fn abandon(&mut self, fault: &Fault) -> String {
        self.input = None;
        let mut text = match (fault, self.family.kill()) {
            (Fault::Gone, Some(status)) => format!("{fault} ({status})"),
            (Fault::Gone | Fault::Late, _) => fault.to_string(),
            _ => return fault.to_string(),
        };
        let complaint = self.last_complaint.recv_timeout(FAREWELL).unwrap_or_default();
        if !complaint.is_empty() {
            text = format!("{text}; its last words on stderr: {}", shortened(&complaint, 200));
        }
        text
    }
}

impl Channel for Process {
    fn send(&mut self, text: &str) -> Result<(), Fault> {
        debug!("{} < {}", self.name, text.trim_end().replace('\n', " | "));
        let mut rest = text.as_bytes();
        while !rest.is_empty() {
            let wait = self.deadline.patience()?;
            match self.input.as_mut().ok_or(Fault::Gone)?.write(rest) {
                Ok(written) => rest = &rest[written..],
                Err(error) if error.kind() == ErrorKind::WouldBlock => thread::sleep(wait),
                Err(_) => return Err(Fault::Gone),
            }
        }
        Ok(())
    }

    fn receive(&mut self) -> Result<String, Fault> {
        loop {
            if let Some(end) = self.unread.iter().position(|&byte| byte == b'\n') {
                let line = printable(&self.unread[..end]);
                self.unread.drain(..=end);
                debug!("{} > {line}", self.name);
                return Ok(line);
            }
            if self.unread.len() > MAX_LINE {
                return Err(Fault::Flood);
            }
            let wait = self.deadline.patience()?;
            self.output.read(&mut self.unread, wait).map_err(|_| Fault::Gone)?;
        }
    }
}

impl Drop for Process {
    /// Lets a sound engine save what it wants to. Its family is killed after that.
    fn drop(&mut self) {
        if self.input.take().is_some_and(|mut input| input.write_all(b"quit\n").is_ok()) {
            self.allow(FAREWELL);
            while self
                .deadline
                .slice()
                .is_some_and(|wait| self.output.read(&mut Vec::new(), wait).is_ok())
            {}
        }
    }
}

/// A child and all that it has started.
struct Family {
    child: Child,
    status: Option<ExitStatus>,
}

impl Family {
    fn kill(&mut self) -> Option<ExitStatus> {
        // After the wait, the child's number may be someone else's.
        if self.status.is_none() {
            system::kill(&mut self.child);
            self.status = self.child.wait().ok();
        }
        self.status
    }
}

impl Drop for Family {
    fn drop(&mut self) {
        self.kill();
    }
}

/// Reads stderr to its end, so that the engine never waits to write there. Returns the last line.
fn drain(errors: ChildStderr, name: &str) -> String {
    let (mut errors, mut bytes, mut last) = (BufReader::new(errors), Vec::new(), String::new());
    while errors.by_ref().take(MAX_LINE as u64).read_until(b'\n', &mut bytes).is_ok_and(|n| n > 0) {
        let line = printable(&std::mem::take(&mut bytes));
        if !line.is_empty() {
            debug!("{name} ! {line}");
            last = line;
        }
    }
    last
}

/// An engine's words may be shown on a terminal, so they lose their control characters.
fn printable(line: &[u8]) -> String {
    let is_noise = |c: char| c.is_control() || c == '\u{feff}';
    String::from_utf8_lossy(line).replace(is_noise, " ").trim().to_owned()
}
