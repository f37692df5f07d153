//! A file of openings: one a line, as moves, a position, or both.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::{is_a, take_till1};
use nom::character::complete::{digit1, multispace0};
use nom::multi::many0;
use nom::sequence::delimited;

use super::Opening;
use crate::engine::{Status, Variant};
use crate::game::{Action, Goal, Key};
use crate::text::{joined, parse_all, unquoted};

const MAX_BYTES: u64 = 256 << 20;

/// It is never empty.
#[derive(Debug)]
pub(crate) struct OpeningList(pub(super) Vec<Opening>);

impl OpeningList {
    pub(crate) fn read(path: &Path, variant: Variant) -> Result<Self> {
        let read = || {
            let mut bytes = Vec::new();
            File::open(path)?.take(MAX_BYTES + 1).read_to_end(&mut bytes)?;
            ensure!(bytes.len() as u64 <= MAX_BYTES, "it is over {} MiB", MAX_BYTES >> 20);
            Self::parse(&decode(&bytes), variant)
        };
        read().with_context(|| format!("cannot read the openings in {}", path.display()))
    }

    fn parse(text: &str, variant: Variant) -> Result<Self> {
        let mut openings = Vec::new();
        for (number, line) in (1..).zip(text.replace("\r\n", "\n").split(['\n', '\r'])) {
            let line = without_comment(line).trim_matches(|c: char| c.is_whitespace() || c == ',');
            if !line.is_empty() && !line.starts_with(';') {
                let opening = read_opening(unquoted(line), variant);
                openings.push(opening.with_context(|| format!("line {number}"))?);
            }
        }
        ensure!(!openings.is_empty(), "there are none");
        Ok(Self(openings))
    }

    pub(crate) fn count(&self) -> u64 {
        self.0.len() as u64
    }

    pub(in crate::arena) fn has_set_ups(&self) -> bool {
        self.0.iter().any(|opening| opening.position.is_some())
    }

    /// The same for the same openings in the same order, however the file spells them.
    pub(crate) fn fingerprint(&self) -> String {
        let bytes = self.0.iter().flat_map(|Opening { position, moves }| {
            format!("{};{}\n", position.as_deref().unwrap_or(""), joined(moves, " ")).into_bytes()
        });
        format!("{:016x}", bytes.fold(0, |sum, byte| Key::of::<0>(sum ^ u64::from(byte)).0))
    }
}

/// UTF-8 or UTF-16. Openings are ASCII, so UTF-16 without a mark only needs its zeros dropped.
fn decode(bytes: &[u8]) -> String {
    let marks: [&[u8]; 2] = [b"\xff\xfe", b"\xfe\xff"];
    let unit = match marks.iter().position(|mark| bytes.starts_with(mark)) {
        Some(0) => u16::from_le_bytes,
        Some(_) => u16::from_be_bytes,
        None => return String::from_utf8_lossy(bytes).replace(['\0', '\u{feff}', '\x1a'], ""),
    };
    let units: Vec<_> = bytes.as_chunks().0.iter().copied().map(unit).collect();
    String::from_utf16_lossy(&units).replace('\u{feff}', "")
}

fn without_comment(line: &str) -> &str {
    ["#", "%", "//"].iter().fold(line, |line, mark| line.split(mark).next().unwrap_or(line))
}

fn read_opening(line: &str, variant: Variant) -> Result<Opening> {
    let mut engine = variant.engine(Goal::Win);
    let game = engine.game_mut();
    let standard = game.position();
    let (head, tail) = line.split_once(';').unwrap_or((line, ""));
    let moves = if !is_position(head) {
        line.trim_end_matches(';')
    } else if tail.contains(':') {
        // The scores of an OBF line.
        game.set_up(line).map(|()| "")?
    } else {
        game.set_up(head).map(|()| tail)?
    };
    let position = Some(game.position()).filter(|position| *position != standard);
    game.play(None, &Action::read_all(&without_numbers(moves))?)?;
    if let Status::Over(outcome) = game.status() {
        bail!("the game is already over: {outcome}");
    }
    Ok(Opening { position, moves: game.history() })
}

/// Only a FEN has a colon, and only a board string is long without the digits of squares.
fn is_position(text: &str) -> bool {
    text.contains(':') || (text.len() >= 32 && !text.contains(|c| ('2'..='9').contains(&c)))
}

/// Drops the `1.` and `1...` of a game score.
fn without_numbers(moves: &str) -> String {
    let number = (digit1, is_a(".")).map(|_| "");
    let word = alt((number, take_till1(char::is_whitespace)));
    let words = parse_all(many0(delimited(multispace0, word, multispace0)), moves);
    words.map_or_else(|| moves.into(), |words| words.join(" "))
}

#[cfg(test)]
mod tests {
    use super::*;

    const CELLS: &str = "---------------------------OX------XO---------------------------";

    fn read(variant: Variant, bytes: impl AsRef<[u8]>) -> String {
        let shown = |Opening { position, moves }| {
            format!("{}|{}", position.unwrap_or_default(), joined(moves, " "))
        };
        match OpeningList::parse(&decode(bytes.as_ref()), variant) {
            Ok(list) => joined(list.0.into_iter().map(shown), ", "),
            Err(error) => format!("{error:#}"),
        }
    }

    #[test]
    fn a_line_is_moves_or_a_position_or_both() {
        for (variant, line, opening) in [
            (Variant::Othello, "F5d6 c3".into(), "|f5 d6 c3".into()),
            (
                Variant::Othello,
                "d3c3b3b2f5a3a1c1e3".into(),
                "|d3 c3 b3 b2 f5 a3 a1 c1 pass e3".into(),
            ),
            (Variant::Othello, format!("{CELLS} X; F5"), "|f5".into()),
            (Variant::Othello, format!("{CELLS} O; E3:+0;"), format!("{CELLS} O|")),
            (Variant::Checkers, "1. 11-15 22-18 2.15-22".into(), "|11-15 22-18 15x22".into()),
            (Variant::Checkers, "[FEN \"W:W22,21:B1\"]".into(), "W:W21,22:B1|".into()),
            (Variant::International, "W:W31:B1; 31-26".into(), "W:W31:B1|31-26".into()),
        ] as [(_, String, String); _]
        {
            assert_eq!(read(variant, &line), opening);
        }
    }

    #[test]
    fn encodings_line_ends_and_comments_make_no_difference() {
        let text = "\u{feff}# café\r\n\r\n \"f5d6\", // one\rf5f6 % two\n; the end";
        let wide = |unit: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(unit).collect();
        for bytes in [text.into(), wide(u16::to_le_bytes), wide(u16::to_be_bytes)] as [Vec<u8>; _] {
            assert_eq!(read(Variant::Othello, bytes), "|f5 d6, |f5 f6");
        }
    }

    #[test]
    fn a_bad_line_is_named_with_its_cause() {
        for (text, cause) in [
            ("f5\r\n\r\nf5a1", "line 3: move 2 of the list: illegal move a1"),
            ("opening\nf5", "line 1: cannot read 'opening'"),
            (&format!("{} X", &CELLS[1..]), "line 1: bad position: it has 63 cells"),
            ("e6f4e3f6g5d6e7f5c5", "line 1: the game is already over"),
            ("# nothing", "there are none"),
        ] {
            let error = read(Variant::Othello, text);
            assert!(error.starts_with(cause), "{error}");
        }
    }
}
