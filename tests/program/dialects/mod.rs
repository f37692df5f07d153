//! The dialects of the GUIs. The examples in `protocol.md` cover the plain exchanges.

mod flags;
mod gtp;
mod hub;

use crate::support::{Conversation, negaply, stdout_of};

/// The lines that answer a piped script.
fn transcript(arguments: &[&str], script: &str) -> Vec<String> {
    stdout_of(negaply().args(arguments), script).lines().map(String::from).collect()
}

impl Conversation {
    /// The lines up to and with the next one that starts with `prefix`.
    fn until(&self, prefix: &str) -> Vec<String> {
        let mut lines = vec![self.line()];
        while !lines.last().unwrap().starts_with(prefix) {
            lines.push(self.line());
        }
        lines
    }
}
