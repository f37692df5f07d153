//! The dialects of the GUIs. The examples in `protocol.md` cover the plain exchanges.

mod cassio;
pub(crate) mod dxp;
mod edax;
mod edax_settings;
mod flags;
mod gtp;
mod hub;
mod nboard;
mod xboard;

use crate::support::{Conversation, negaply, stdout_of};

/// Moves of Othello after which Black must pass.
const TO_A_PASS: [&str; 8] = ["d3", "c3", "b3", "b2", "f5", "a3", "a1", "c1"];
/// Moves of Othello by which Black takes every disc.
const WIPE_OUT: [&str; 9] = ["e6", "f4", "e3", "f6", "g5", "d6", "e7", "f5", "c5"];

/// An ending of 20 empty squares, which the solver first searches at 73% and at 87%.
const LONG_ENDING: &str = "O--OOOOX-OOOOOOXOOXXOOOXOOXOOOXXOOOOOOXX---OOOOX----O--X-------- X";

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
