//! GTP's framing, which the native protocol shares.

use super::interface::{Channel, read_move};
use crate::arena::fault::Fault;
use crate::game::{Action, Color};
use crate::platform::text::{quoted, shortened};

/// Commands that go out in one write. They carry no ids, which some engines echo wrongly.
#[derive(Default)]
pub(super) struct Batch {
    text: String,
    /// For each command, whether a refusal is a fault.
    required: Vec<bool>,
}

impl Batch {
    pub(super) fn require(&mut self, command: &str) {
        self.add(command, true);
    }

    /// Adds a command that the engine is free not to know.
    pub(super) fn offer(&mut self, command: &str) {
        self.add(command, false);
    }

    fn add(&mut self, command: &str, is_required: bool) {
        self.text.extend([command, "\n"]);
        self.required.push(is_required);
    }

    /// Sends the commands, and returns the answer to the last.
    pub(super) fn run(self, channel: &mut dyn Channel) -> Result<String, Fault> {
        channel.send(&self.text)?;
        let mut last = String::new();
        for (command, is_required) in self.text.lines().zip(self.required) {
            let is_success;
            (is_success, last) = reply(channel)?;
            if is_required && !is_success {
                let (command, why) = (quoted(command), shortened(&last, 300));
                return Err(Fault::Wrong(format!("it refused {command}: {why}")));
            }
        }
        Ok(last)
    }

    /// Sends the commands and then `genmove`.
    pub(super) fn ask_for_move(
        mut self,
        channel: &mut dyn Channel,
        color: Color,
    ) -> Result<Option<Action>, Fault> {
        self.require(&format!("genmove {color}"));
        let answer = self.run(channel)?;
        (!answer.eq_ignore_ascii_case("resign")).then(|| read_move(&answer)).transpose()
    }
}

/// Whether the next reply is a success, and its first line. Banners, the rules in them, search
/// output and the rest of earlier replies are passed over.
fn reply(channel: &mut dyn Channel) -> Result<(bool, String), Fault> {
    loop {
        let line = channel.receive()?;
        if let Some(text) = line.strip_prefix(['=', '?'])
            && !text.starts_with(['=', '?', '-'])
        {
            return Ok((line.starts_with('='), text.trim().to_owned()));
        }
    }
}
