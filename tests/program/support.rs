//! Running the program as a client does. The time-outs only catch hangs.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Output, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::{Duration, Instant};

pub(crate) const GAMES: [&str; 3] = ["othello", "checkers", "international"];
/// An ending of 14 empty squares, which Black loses by 8 discs.
pub(crate) const ENDING: &str =
    "--XXXXX---XOOX--OOXXOXOOOOXOXOOOOOXXOXOOOOXOXXOO--OOOX---OOOOO-- X";
pub(crate) const PATIENCE: Duration = Duration::from_mins(2);

/// The program with all three streams piped.
pub(crate) fn negaply() -> Command {
    piped(env!("CARGO_BIN_EXE_negaply"))
}

pub(crate) fn piped(program: &str) -> Command {
    let mut command = Command::new(program);
    command.env_remove("RUST_LOG").env_remove("NEGAPLY_CPU");
    // The user's own tables and scores must play no part.
    command.env("NEGAPLY_HOME", env!("CARGO_TARGET_TMPDIR"));
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

/// Runs `command` to its end on `input`.
pub(crate) fn finish(command: &mut Command, input: impl Into<Vec<u8>>) -> Output {
    let (mut child, input) = (command.spawn().unwrap(), input.into());
    let mut stdin = child.stdin.take().unwrap();
    thread::spawn(move || stdin.write_all(&input));
    child.wait_with_output().unwrap()
}

/// Waits for a process that must end by itself, and has little more to write.
pub(crate) fn ending_of(mut child: Child) -> Output {
    let started = Instant::now();
    while child.try_wait().unwrap().is_none() && started.elapsed() < PATIENCE {
        thread::sleep(Duration::from_millis(5));
    }
    let has_ended = child.try_wait().unwrap().is_some();
    _ = child.kill();
    assert!(has_ended);
    child.wait_with_output().unwrap()
}

#[cfg(target_os = "linux")]
pub(crate) fn await_that(condition: impl Fn() -> bool) {
    let started = Instant::now();
    while !condition() {
        assert!(started.elapsed() < PATIENCE);
        thread::sleep(Duration::from_millis(10));
    }
}

/// The stdout of a run that must succeed in silence.
pub(crate) fn stdout_of(command: &mut Command, input: impl Into<Vec<u8>>) -> String {
    let Output { status, stdout, stderr } = finish(command, input);
    assert_eq!((status.code(), &*String::from_utf8_lossy(&stderr)), (Some(0), ""));
    String::from_utf8(stdout).unwrap()
}

/// The stderr of a run that must fail without a panic.
pub(crate) fn complaint_of(command: &mut Command) -> String {
    let output = finish(command, "");
    let stderr = String::from_utf8(output.stderr).unwrap();
    assert!(!output.status.success() && !stderr.contains("panicked"), "{stderr}");
    stderr
}

/// The replies to a piped script.
pub(crate) fn replies(script: impl Into<Vec<u8>>) -> Vec<String> {
    let stdout = stdout_of(&mut negaply(), script);
    stdout.split_terminator("\n\n").map(|reply| reply.trim_end().to_owned()).collect()
}

/// The value of a key in a search line.
pub(crate) fn field<'a>(line: &'a str, key: &str) -> &'a str {
    line.split_whitespace().find_map(|word| word.strip_prefix(key)?.strip_prefix('=')).unwrap()
}

/// A running program, to talk to line by line.
pub(crate) struct Conversation {
    pub(crate) child: Child,
    lines: Receiver<String>,
}

impl Conversation {
    pub(crate) fn start(command: &mut Command) -> Self {
        let mut child = command.spawn().unwrap();
        let (stdout, (sender, lines)) = (child.stdout.take().unwrap(), mpsc::channel());
        thread::spawn(move || {
            BufReader::new(stdout).lines().map_while(Result::ok).try_for_each(|l| sender.send(l))
        });
        Self { child, lines }
    }

    pub(crate) fn send(&mut self, text: &str) {
        self.child.stdin.as_mut().unwrap().write_all(format!("{text}\n").as_bytes()).unwrap();
    }

    pub(crate) fn line(&self) -> String {
        self.lines.recv_timeout(PATIENCE).unwrap().trim_end().to_owned()
    }

    /// The lines up to the next empty one.
    pub(crate) fn reply(&self) -> String {
        let lines = std::iter::repeat_with(|| self.line()).take_while(|line| !line.is_empty());
        lines.collect::<Vec<_>>().join("\n")
    }

    /// The text of a reply that must be a success.
    pub(crate) fn ask(&mut self, command: &str) -> String {
        self.send(command);
        let reply = self.reply();
        assert!(reply.starts_with('='), "{command}: {reply}");
        reply[1..].trim().to_owned()
    }

    /// The message of a reply that must be a failure.
    pub(crate) fn refusal(&mut self, command: &str) -> String {
        self.send(command);
        let reply = self.reply();
        assert!(reply.starts_with('?'), "{command}: {reply}");
        reply[1..].trim().to_owned()
    }
}

impl Drop for Conversation {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}
