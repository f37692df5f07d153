//! A file of openings: one a line, as moves, a position, or both.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

use crate::engine::{Status, Variant};
use crate::formats::records::{GameRecord, read_line};
use crate::game::{Action, Key, Setup};
use crate::platform::encoding::Decoder;
use crate::platform::lines::MAX_LINE;
use crate::platform::text::joined;

const MAX_BYTES: u64 = 16 << 20;
const MAX_OPENINGS: usize = 1_000_000;

/// Legal moves, with any passes, that leave a game to be played.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(in crate::arena) struct Opening {
    /// `None` for the standard start.
    pub(in crate::arena) position: Option<Setup>,
    pub(in crate::arena) moves: Vec<Action>,
}

impl Opening {
    /// The first position as files have it, if it was set up.
    pub(in crate::arena) fn board_text(&self, variant: Variant) -> Option<String> {
        self.position.map(|position| variant.write_position(position))
    }
}

/// It is never empty.
#[derive(Debug)]
pub(crate) struct OpeningList(pub(super) Vec<Opening>);

impl OpeningList {
    pub(crate) fn read(path: &Path, variant: Variant) -> Result<Self> {
        let list = File::open(path).map_err(Into::into).and_then(|file| Self::parse(file, variant));
        list.with_context(|| format!("cannot read the openings in {}", path.display()))
    }

    fn parse(input: impl Read, variant: Variant) -> Result<Self> {
        let mut bytes = Vec::new();
        let length = input.take(MAX_BYTES + 1).read_to_end(&mut bytes)? as u64;
        ensure!(length <= MAX_BYTES, "it is over {} MiB", MAX_BYTES >> 20);
        let (mut decoder, mut text) = (Decoder::new(&bytes[..])?, String::new());
        while decoder.read_into(&mut text)? {}
        let mut openings = Vec::new();
        for (number, line) in (1..).zip(text.lines()) {
            ensure!(line.len() <= MAX_LINE, "line {number} is longer than {MAX_LINE} bytes");
            if let Some(record) = read_line(line, variant) {
                ensure!(openings.len() < MAX_OPENINGS, "there are more than {MAX_OPENINGS}");
                let opening = record.and_then(|record| opening(&record));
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
    pub(crate) fn fingerprint(&self, variant: Variant) -> String {
        let bytes = self.0.iter().flat_map(|it| {
            format!("{};{}\n", it.board_text(variant).unwrap_or_default(), joined(&it.moves, " "))
                .into_bytes()
        });
        format!("{:016x}", bytes.fold(0, |sum, byte| Key::of::<0>(sum ^ u64::from(byte)).0))
    }
}

fn opening(record: &GameRecord) -> Result<Opening> {
    let game = &record.game;
    if let Status::Over(outcome) = game.status() {
        bail!("the game is already over: {outcome}");
    }
    Ok(Opening { position: game.custom_start(), moves: game.history() })
}

#[cfg(test)]
mod tests {
    use super::*;

    const CELLS: &str = "---------------------------OX------XO---------------------------";

    fn read(variant: Variant, bytes: impl AsRef<[u8]>) -> String {
        let shown = |it: Opening| {
            format!("{}|{}", it.board_text(variant).unwrap_or_default(), joined(it.moves, " "))
        };
        match OpeningList::parse(bytes.as_ref(), variant) {
            Ok(list) => joined(list.0.into_iter().map(shown), ", "),
            Err(error) => format!("{error:#}"),
        }
    }

    #[test]
    fn a_line_is_moves_or_a_position_or_both() {
        let before_pass = "d3 c3 b3 b2 f5 a3 a1 c1";
        for (variant, line, opening) in [
            (Variant::Othello, "F5d6 c3".into(), "|f5 d6 c3".into()),
            (Variant::Othello, format!("{before_pass} e3"), format!("|{before_pass} pass e3")),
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
            ("f5\r\n\r\nf5a1", "line 3: move 2: illegal move a1"),
            ("opening\nf5", "line 1: move 1: cannot read 'opening'"),
            (&format!("{} X", &CELLS[1..]), "line 1: bad position: it has 63 cells"),
            ("e6f4e3f6g5d6e7f5c5", "line 1: the game is already over"),
            ("# nothing", "there are none"),
            (&"f5".repeat(MAX_LINE), "line 1 is longer than"),
            (&"\0".repeat(17 << 20), "it is over 16 MiB"),
        ] {
            let error = read(Variant::Othello, text);
            assert!(error.starts_with(cause), "{error}");
        }
    }
}
