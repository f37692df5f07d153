//! Cutting any bytes into lines of clean text, in bounded memory.

use std::io::{BufRead, BufReader, Read};

use anyhow::{Result, ensure};
use log::warn;

/// The longest line, in bytes. A game of 100,000 moves fits.
const MAX_LINE: usize = 1 << 20;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Line {
    pub(super) text: String,
    /// Whether the line was too long, so that `text` is only its start.
    pub(super) is_cut: bool,
}

impl Line {
    /// The text, unless part of it was lost.
    pub(super) fn whole(&self) -> Result<&str> {
        ensure!(!self.is_cut, "the line is longer than {MAX_LINE} bytes");
        Ok(&self.text)
    }
}

pub(super) fn lines(input: impl Read) -> impl Iterator<Item = Line> {
    split(input, b'\n', clean)
}

/// The pieces of `input` that end in `terminator`, as the text that `decode` makes of them.
pub(super) fn split(
    input: impl Read,
    terminator: u8,
    decode: fn(&[u8]) -> String,
) -> impl Iterator<Item = Line> {
    let mut input = BufReader::new(input);
    std::iter::from_fn(move || {
        let mut bytes = Vec::new();
        let read = input.by_ref().take(MAX_LINE as u64 + 1).read_until(terminator, &mut bytes);
        read.inspect_err(|error| warn!("cannot read the input: {error}"))
            .ok()
            .filter(|&n| n > 0)?;
        let is_cut = bytes.len() > MAX_LINE && !bytes.ends_with(&[terminator]);
        if is_cut {
            input.skip_until(terminator).ok()?;
        }
        Some(Line { text: decode(&bytes), is_cut })
    })
}

/// Drops byte-order marks and control characters, as GTP asks. Since that takes the zero bytes
/// too, commands in UTF-16 come out right.
fn clean(bytes: &[u8]) -> String {
    let marks: [&[u8]; 2] = [b"\xff\xfe", b"\xfe\xff"];
    let bytes = marks.iter().find_map(|mark| bytes.strip_prefix(*mark)).unwrap_or(bytes);
    let text: String = String::from_utf8_lossy(bytes)
        .chars()
        .map(|c| if c.is_whitespace() { ' ' } else { c })
        .filter(|&c| !c.is_control() && c != '\u{feff}')
        .collect();
    text.trim().to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_encoding_gives_clean_text() {
        let input = b"\xef\xbb\xbfplay\tf5\r\n\xff\xfeu\0n\0d\0o\0\r\0\n\0caf\xe9";
        let texts: Vec<_> = lines(&input[..]).map(|line| line.text).collect();
        assert_eq!(texts, ["play f5", "undo", "caf\u{fffd}"]);
    }

    #[test]
    fn a_line_past_the_limit_is_cut_and_the_next_is_whole() {
        let input = format!("{}\n{}\nname\n", "a".repeat(MAX_LINE), "b".repeat(3 * MAX_LINE));
        let lines: Vec<_> = lines(input.as_bytes()).collect();
        assert_eq!(lines.iter().map(|line| line.is_cut).collect::<Vec<_>>(), [false, true, false]);
        assert_eq!(lines[2].text, "name");
    }
}
