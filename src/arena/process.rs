//! An engine's process: its pipes, and an end that leaves nothing behind.

use std::io::{BufRead, BufReader, Read, Write};
use std::path::{self, Path};
use std::process::{ChildStderr, ChildStdin, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use log::debug;

use super::client::Fault;
use super::spec::EngineSpec;
use crate::platform::lines::MAX_LINE;
use crate::platform::process::{Output, ProcessGroup, is_program, split_command};
use crate::platform::text::shortened;

/// The time to obey `quit`.
const QUIT_TIME: Duration = Duration::from_secs(1);

pub(super) struct Process {
    group: ProcessGroup,
    /// `None` once the engine has been killed.
    pub(super) input: Option<ChildStdin>,
    pub(super) output: Output,
    last_stderr_line: Receiver<String>,
}

impl Process {
    pub(super) fn spawn(spec: &EngineSpec) -> Result<Self> {
        let mut command = command(spec)?;
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut group = ProcessGroup::spawn(&mut command)
            .with_context(|| format!("cannot run {}", command.get_program().display()))?;
        let child = &mut group.child;
        let pipes = (child.stdin.take(), child.stdout.take(), child.stderr.take());
        let (Some(input), Some(output), Some(errors)) = pipes else { bail!("it has no pipes") };
        let (name, (sender, last_stderr_line)) = (spec.name.clone(), mpsc::channel());
        thread::Builder::new().spawn(move || sender.send(drain(errors, &name)))?;
        let output = Output::new(&input, output)?;
        Ok(Self { group, input: Some(input), output, last_stderr_line })
    }

    /// Discards what an engine that talks over a socket has printed, so that it never blocks.
    pub(super) fn discard_output(&mut self) -> Result<(), Fault> {
        // As many reads as empty a full pipe.
        let mut read = || self.output.read(&mut Vec::new(), Duration::ZERO);
        (0..16).try_for_each(|_| read()).map_err(|_| Fault::Gone)
    }

    pub(super) fn cpu_time(&self) -> Option<Duration> {
        self.group.cpu_time()
    }

    /// Kills the engine, and describes the fault with whatever else is known about it.
    pub(super) fn kill(&mut self, fault: &Fault) -> String {
        self.input = None;
        let text = match (fault, self.group.kill()) {
            (Fault::Gone, Some(status)) => format!("{fault} ({status})"),
            (Fault::Gone | Fault::Late, _) => fault.to_string(),
            _ => return fault.to_string(),
        };
        match &*self.last_stderr_line.recv_timeout(QUIT_TIME).unwrap_or_default() {
            "" => text,
            line => format!("{text}; its last words on stderr: {}", shortened(line, 200)),
        }
    }
}

impl Drop for Process {
    /// Gives a working engine time to save its files. Its group is killed after that.
    fn drop(&mut self) {
        if self.input.take().is_some_and(|mut input| input.write_all(b"quit\n").is_ok()) {
            let asked = Instant::now();
            while let Some(wait) = QUIT_TIME.checked_sub(asked.elapsed())
                && self.output.read(&mut Vec::new(), wait).is_ok()
            {}
        }
    }
}

fn command(spec: &EngineSpec) -> Result<Command> {
    let dir = Path::new(spec.dir.as_deref().unwrap_or("."));
    ensure!(dir.is_dir(), "there is no folder {}", dir.display());
    let mut command = match &spec.cmd {
        None => Command::new(std::env::current_exe().context("cannot find this program")?),
        Some(line) => {
            let words =
                split_command(line, dir).context("its cmd has a quote that is not closed")?;
            let (program, arguments) = words.split_first().context("its cmd is empty")?;
            // Systems disagree on whether a relative path starts from the new folder or the old.
            let is_local = (spec.dir.is_some() || program.contains(path::is_separator))
                && is_program(&dir.join(program));
            let program =
                if is_local { path::absolute(dir.join(program))? } else { program.into() };
            let mut command = Command::new(program);
            command.args(arguments);
            command
        }
    };
    // The conversation is logged on this side.
    command.current_dir(dir).env_remove("RUST_LOG");
    Ok(command)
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

/// An engine's output may be shown on a terminal, so it loses its control characters.
pub(super) fn printable(line: &[u8]) -> String {
    let is_noise = |c: char| c.is_control() || c == '\u{feff}';
    String::from_utf8_lossy(line).replace(is_noise, " ").trim().to_owned()
}
