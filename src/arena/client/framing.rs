//! GTP's framing, which the native protocol shares.

use super::interface::{Answer, Channel, Fault, read_move};
use crate::game::Color;
use crate::platform::text::{quoted, shortened};

/// Commands that go out in one write. They carry no ids, which some engines echo wrongly.
#[derive(Default)]
pub(super) struct Batch {
    text: String,
    /// The numbers of the commands that the engine may refuse, from 0.
    optional: Vec<usize>,
}

impl Batch {
    pub(super) fn require(&mut self, command: &str) {
        self.text.extend([command, "\n"]);
    }

    /// Adds a command that the engine is free not to know.
    pub(super) fn offer(&mut self, command: &str) {
        self.optional.push(self.text.lines().count());
        self.require(command);
    }

    /// Sends the commands, and returns the answer to the last.
    pub(super) fn run(self, channel: &mut dyn Channel) -> Result<String, Fault> {
        channel.send(&self.text)?;
        let mut last = String::new();
        for (number, command) in self.text.lines().enumerate() {
            let is_success;
            (is_success, last) = reply(channel)?;
            if !is_success && !self.optional.contains(&number) {
                let (command, why) = (quoted(command), shortened(&last, 300));
                return Err(Fault::Wrong(format!("it refused {command}: {why}")));
            }
        }
        Ok(last)
    }

    /// Sends the commands and then `genmove`.
    pub(super) fn genmove(mut self, channel: &mut dyn Channel, color: Color) -> Answer {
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
