//! A scratch folder to run the program in. It is also the program's home.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

use crate::support::{Conversation, complaint_of, negaply, stdout_of};

pub(crate) struct Folder(TempDir);

impl Folder {
    pub(crate) fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub(crate) fn path(&self) -> &Path {
        self.0.path()
    }

    pub(crate) fn join(&self, name: &str) -> PathBuf {
        self.path().join(name)
    }

    /// The arguments are split as a shell would.
    pub(crate) fn negaply(&self, arguments: &str) -> Command {
        let mut command = negaply();
        command.current_dir(self.path()).env("NEGAPLY_HOME", self.path());
        command.args(shlex::split(arguments).unwrap());
        command
    }

    pub(crate) fn run(&self, arguments: &str) -> String {
        stdout_of(&mut self.negaply(arguments), "")
    }

    /// Each line of a run with `--json`.
    pub(crate) fn json(&self, arguments: &str) -> Vec<Value> {
        let stdout = self.run(&format!("{arguments} --json"));
        stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    pub(crate) fn assert_fails(&self, arguments: &str, cause: &str) {
        let complaint = complaint_of(&mut self.negaply(arguments));
        assert!(complaint.contains(cause), "{arguments}: {complaint}");
    }

    /// An engine that has accepted these commands.
    pub(crate) fn engine(&self, commands: &[&str]) -> Conversation {
        let mut engine = Conversation::start(&mut self.negaply(""));
        for command in commands {
            engine.ask(command);
        }
        engine
    }

    pub(crate) fn bytes(&self, name: &str) -> Vec<u8> {
        fs::read(self.join(name)).unwrap()
    }

    /// A file that is missing is empty.
    pub(crate) fn read(&self, name: &str) -> String {
        fs::read_to_string(self.join(name)).unwrap_or_default()
    }

    pub(crate) fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.join(name), contents).unwrap();
    }
}
