//! WTHOR, the binary game base of the French Othello Federation, with its two files of names.

use std::io::{BufReader, Read};
use std::path::Path;

use anyhow::{Result, anyhow, ensure};
use encoding_rs::WINDOWS_1252;

use super::builder::RecordBuilder;
use super::record::{Tags, tidy};
use crate::game::{Action, ByColor};
use crate::platform::files;

pub(super) const HEADER: usize = 16;
const GAME: usize = 68;

pub(super) struct Wthor {
    input: BufReader<Box<dyn Read>>,
    /// How many more games the header promises.
    left: u32,
    year: u16,
    players: Vec<String>,
    tournaments: Vec<String>,
}

/// The header opens with a date, whose bytes no text begins with.
pub(super) fn begins(start: &[u8]) -> bool {
    matches!(start, [19..=21, 0..=99, 0..=12, 0..=31, ..] if start.len() == HEADER)
}

impl Wthor {
    pub(super) fn open(header: &[u8], input: Box<dyn Read>, path: &Path) -> Result<Self> {
        let left = u32::from(word(header, 4)) | u32::from(word(header, 6)) << 16;
        let is_names = left == 0 && word(header, 8) != 0;
        ensure!(!is_names, "it is a WTHOR file of names; the games are in a .wtb");
        let size = header[12];
        ensure!(matches!(size, 0 | 8), "the board size {size} is not supported, only 8x8");
        ensure!(header[13] == 0, "WTHOR's solitaires are not supported, only its games");
        let (players, tournaments) = (names(path, "WTHOR.JOU", 20), names(path, "WTHOR.TRN", 26));
        let (input, year) = (BufReader::new(input), word(header, 10));
        Ok(Self { input, left, year, players, tournaments })
    }

    pub(super) fn next_record(&mut self) -> Result<Option<Result<RecordBuilder>>> {
        let mut bytes = Vec::with_capacity(GAME);
        self.input.by_ref().take(GAME as u64).read_to_end(&mut bytes)?;
        let promised = self.left;
        self.left = if bytes.len() == GAME { promised.saturating_sub(1) } else { 0 };
        Ok(match bytes.len() {
            GAME => Some(self.parse(&bytes)),
            0 if promised == 0 => None,
            _ => Some(Err(anyhow!("the file is cut short"))),
        })
    }

    fn parse(&self, bytes: &[u8]) -> Result<RecordBuilder> {
        let name = |names: &[String], at| {
            names.get(usize::from(word(bytes, at))).cloned().unwrap_or_default()
        };
        let tags = Tags {
            names: ByColor { black: name(&self.players, 2), white: name(&self.players, 4) },
            event: name(&self.tournaments, 0),
            date: if self.year == 0 { String::new() } else { format!("{}.??.??", self.year) },
            ..Tags::default()
        };
        let points = Some((bytes[6].into(), 64.0 - f64::from(bytes[6])));
        let mut builder = RecordBuilder { points, ..RecordBuilder::othello(tags) };
        let played = bytes[8..].iter().rposition(|&code| code != 0).map_or(0, |last| last + 1);
        for (number, &code) in (1..).zip(&bytes[8..][..played]) {
            let (row, column) = ((code / 10).wrapping_sub(1), (code % 10).wrapping_sub(1));
            ensure!(row < 8 && column < 8, "move {number}: {code} is no square");
            builder.add(None, Action::Place(row * 8 + column));
        }
        Ok(builder)
    }
}

fn word(bytes: &[u8], at: usize) -> u16 {
    u16::from_le_bytes([bytes[at], bytes[at + 1]])
}

/// The names in the file beside `games`. Without that file the games have none.
fn names(games: &Path, file: &str, width: usize) -> Vec<String> {
    let read = || {
        let folder = std::path::absolute(games).ok()?.parent()?.read_dir().ok()?;
        let found = folder.flatten().find(|entry| entry.file_name().eq_ignore_ascii_case(file))?;
        let (mut bytes, most) = (Vec::new(), HEADER + (width << u16::BITS));
        files::open(&found.path()).ok()?.take(most as u64).read_to_end(&mut bytes).ok()?;
        let names = bytes.get(HEADER..)?.chunks_exact(width).map(|padded| {
            let name = padded.split(|&byte| byte == 0).next().unwrap_or(padded);
            tidy(WINDOWS_1252.decode_without_bom_handling(name).0.trim())
        });
        Some(names.collect())
    };
    read().unwrap_or_default()
}
