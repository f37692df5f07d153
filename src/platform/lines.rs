//! Cutting any bytes into lines of clean text, in bounded memory.

use std::io::{self, BufRead, BufReader, Read};

use anyhow::{Result, ensure};
use log::warn;

/// The longest line, in bytes. A game of 100,000 moves fits.
pub(crate) const MAX_LINE: usize = 1 << 20;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Line {
    pub(crate) text: String,
    /// Whether the line was too long, so that `text` is only its start.
    pub(crate) is_cut: bool,
}

impl Line {
    /// The text, unless part of it was lost.
    pub(crate) fn whole(&self) -> Result<&str> {
        ensure!(!self.is_cut, "the line is longer than {MAX_LINE} bytes");
        Ok(&self.text)
    }
}

type Decode = fn(&[u8]) -> String;

pub(crate) fn lines(input: impl Read) -> impl Iterator<Item = Line> {
    split(input, b'\n', clean)
}

/// The lines of a file, which may also end in a lone carriage return, and whose failure is not taken
/// for its end.
pub(crate) fn file_lines(input: impl Read) -> impl Iterator<Item = io::Result<Line>> {
    pieces(AnyLineEnds { input, after_return: false }, b'\n', clean)
}

/// The pieces of `input` that end in the byte `end`, as the text that `decode` makes of them.
pub(crate) fn split(input: impl Read, end: u8, decode: Decode) -> impl Iterator<Item = Line> {
    pieces(input, end, decode)
        .map_while(|piece| piece.inspect_err(|error| warn!("cannot read the input: {error}")).ok())
}

fn pieces(input: impl Read, end: u8, decode: Decode) -> impl Iterator<Item = io::Result<Line>> {
    let mut input = BufReader::new(input);
    let mut next = move || {
        let mut bytes = Vec::new();
        input.by_ref().take(MAX_LINE as u64 + 1).read_until(end, &mut bytes)?;
        let is_cut = bytes.len() > MAX_LINE && !bytes.ends_with(&[end]);
        if is_cut {
            input.skip_until(end)?;
        }
        Ok((!bytes.is_empty()).then(|| Line { text: decode(&bytes), is_cut }))
    };
    std::iter::from_fn(move || next().transpose())
}

/// Turns every kind of line end into a line feed.
struct AnyLineEnds<R> {
    input: R,
    after_return: bool,
}

impl<R: Read> Read for AnyLineEnds<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.input.read(buffer)?;
        // Lines drop their zero bytes, which in UTF-16 also stand between the two of a line's end.
        for byte in buffer[..length].iter_mut().filter(|byte| **byte != 0) {
            let after_return = std::mem::replace(&mut self.after_return, *byte == b'\r');
            match *byte {
                b'\r' => *byte = b'\n',
                b'\n' if after_return => *byte = 0,
                _ => {}
            }
        }
        Ok(length)
    }
}

/// Drops byte-order marks and control characters, as GTP asks. Since that takes the zero bytes
/// too, commands in UTF-16 come out right.
fn clean(bytes: &[u8]) -> String {
    let marks: [&[u8]; 2] = [b"\xff\xfe", b"\xfe\xff"];
    let bytes = marks.iter().find_map(|mark| bytes.strip_prefix(*mark)).unwrap_or(bytes);
    let text = String::from_utf8_lossy(bytes);
    // A file's name in quotes may hold spaces of other kinds, such as a no-break one.
    let (last_quote, mut is_quoted) = (text.rfind('"'), false);
    let plain = |(at, c): (usize, char)| {
        is_quoted ^= c == '"';
        let is_kept = is_quoted && Some(at) < last_quote && !c.is_control();
        if c.is_whitespace() && !is_kept { ' ' } else { c }
    };
    let text: String =
        text.char_indices().map(plain).filter(|&c| !c.is_control() && c != '\u{feff}').collect();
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
    fn only_quotes_keep_a_space_of_another_kind() {
        let text = clean("save\u{a0}\"a\u{3000}b\u{a0}c\"\u{a0}1 \"\u{a0}x".as_bytes());
        assert_eq!(text, "save \"a\u{3000}b\u{a0}c\" 1 \" x");
    }

    #[test]
    fn a_line_past_the_limit_is_cut_and_the_next_is_whole() {
        let input = format!("{}\n{}\nname\n", "a".repeat(MAX_LINE), "b".repeat(3 * MAX_LINE));
        let lines: Vec<_> = lines(input.as_bytes()).collect();
        assert_eq!(lines.iter().map(|line| line.is_cut).collect::<Vec<_>>(), [false, true, false]);
        assert_eq!(lines[2].text, "name");
    }
}
