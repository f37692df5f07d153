//! What a hostile world does to the process. `docs/robustness.md` says what must happen.

mod resources;
mod saves;
mod searches;
mod streams;

use std::process::{Child, Command};

use rustix::process::{Pid, Signal, kill_process};

use crate::folder::Folder;
use crate::support::{ending_of, piped};

impl Folder {
    /// The program, as the last words of a shell command that begins with `prefix`.
    fn under(&self, prefix: &str, arguments: &str) -> Command {
        let mut command = piped("sh");
        let script = format!("{prefix} \"$0\" {arguments}");
        command.args(["-c", &script, env!("CARGO_BIN_EXE_negaply")]);
        command.current_dir(self.path()).env("NEGAPLY_HOME", self.path());
        command
    }

    fn names(&self) -> Vec<String> {
        let entries = self.path().read_dir().unwrap();
        let mut names: Vec<_> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }
}

fn signal(child: &Child, signal: Signal) {
    kill_process(Pid::from_child(child), signal).unwrap();
}

fn peak_mebibytes(child: &Child) -> u64 {
    let status = std::fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap();
    let kibibytes = status.split_once("VmHWM:").unwrap().1.split_whitespace().next().unwrap();
    kibibytes.parse::<u64>().unwrap() >> 10
}
