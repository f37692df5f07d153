//! GTP's framing: `[id] command arguments` in, `=[id] text` or `?[id] message` out.

use std::fmt::Display;

use anyhow::Result;
use nom::Parser;
use nom::bytes::complete::take_till;
use nom::character::complete::{digit1, space0, space1};
use nom::combinator::{eof, opt, verify};
use nom::sequence::terminated;

use crate::platform::lines::Line;
use crate::platform::text::shortened;
use crate::protocol::inbox::Priority;
use crate::protocol::session::Session;

/// With its id and an ellipsis, an error stays under 1,000 characters.
const MAX_ERROR: usize = 960;
const MAX_ID: usize = 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct GtpLine<'a> {
    /// Empty if there is none.
    pub(super) id: &'a str,
    pub(super) name: &'a str,
    pub(super) arguments: &'a str,
}

impl<'a> GtpLine<'a> {
    pub(super) fn of(line: &'a str) -> Self {
        let line = without_comment(line);
        let id = terminated(verify(digit1::<_, ()>, |id: &str| id.len() <= MAX_ID), space1.or(eof));
        let name = terminated(take_till(|c| c == ' '), space0);
        let (arguments, (id, name)) = (opt(id), name).parse(line).unwrap_or(("", (None, line)));
        Self { id: id.unwrap_or(""), name, arguments }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.id.is_empty() && self.name.is_empty()
    }

    fn is(&self, name: &str) -> bool {
        self.name.eq_ignore_ascii_case(name)
    }
}

/// A `#` starts a comment, unless it stands between double quotes.
fn without_comment(line: &str) -> &str {
    let last_quote = line.rfind('"');
    let is_quoted = |at: usize, quotes: usize| quotes % 2 == 1 && Some(at) < last_quote;
    let mut quotes = 0;
    for (at, symbol) in line.match_indices(['"', '#']) {
        match symbol {
            "#" if !is_quoted(at, quotes) => return line[..at].trim_end(),
            "#" => {}
            _ => quotes += 1,
        }
    }
    line
}

/// The reply that the command under way owes.
#[derive(Default)]
pub(in crate::protocol) struct Reply {
    pub(super) id: String,
    pub(super) is_sent: bool,
}

pub(super) type Gtp = Session<Reply>;

impl Gtp {
    pub(super) fn answer(&mut self, text: impl Display) -> Result<()> {
        self.state.is_sent = true;
        self.controller.write(&format!("={} {text}\n\n", self.state.id));
        Ok(())
    }

    /// Reports a failure. A command that has succeeded without an answer gets an empty one.
    pub(super) fn conclude(&mut self, outcome: Result<()>) {
        if let Err(cause) = outcome {
            let cause = shortened(&cause.to_string(), MAX_ERROR);
            self.controller.write(&format!("?{} {cause}\n\n", self.state.id));
        } else if !self.state.is_sent {
            _ = self.answer("");
        }
    }
}

pub(in crate::protocol) fn classifier() -> impl FnMut(&Line) -> Priority {
    let mut after_analyze = false;
    move |line| {
        let request = GtpLine::of(&line.text);
        if request.is_empty() {
            return if line.text == "# interrupt" { Priority::Interrupt } else { Priority::Ignore };
        }
        // Any command ends an analysis. A `stop` that is meant for one leaves alone the searches
        // that a script asked for before it.
        let ends_analysis = std::mem::replace(&mut after_analyze, request.is("analyze"));
        let is_stop = request.is("stop") && request.arguments.is_empty();
        if is_stop && !ends_analysis { Priority::Interrupt } else { Priority::Queue }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_has_an_id_a_name_and_arguments() {
        for (line, id, name, arguments) in [
            ("7 play  b f5 # hello", "7", "play", "b f5"),
            ("11-15", "", "11-15", ""),
            ("12", "12", "", ""),
            ("# a comment", "", "", ""),
            (r#"set x "a#b" # "c""#, "", "set", r#"x "a#b""#),
            (r#"set x 5" # inches"#, "", "set", r#"x 5""#),
        ] {
            assert_eq!(GtpLine::of(line), GtpLine { id, name, arguments });
        }
    }

    #[test]
    fn quotes_may_hold_any_number_of_comment_signs() {
        let quoted = format!("\"{}\"", "#".repeat(1 << 23));
        assert_eq!(without_comment(&format!("{quoted} # a comment")).len(), quoted.len());
    }
}
