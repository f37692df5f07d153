//! Edax's `book.dat`: a header, then a record for each position. Numbers are little-endian.

use std::io::{self, BufRead};

use crate::game::header::BadFile;

pub(crate) const MAGIC: &[u8; 8] = b"XADEKOOB";
/// Edax reads any release of its own version.
const VERSION: [u8; 2] = [4, 4];
/// How far Edax takes a score to be from the truth, in the midgame and when solved selectively.
const ERRORS: [i16; 2] = [2, 1];

/// A move is a square from 0 for a1 to 63 for h8, then 64 for a pass, or this.
pub(crate) const NO_MOVE: u8 = 65;
/// The score of what was never searched.
pub(crate) const NO_SCORE: i8 = -127;

/// A move with its score in discs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Link {
    pub(crate) score: i8,
    pub(crate) square: u8,
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Record {
    /// The mover's discs, and the opponent's.
    pub(crate) discs: [u64; 2],
    pub(crate) score: i16,
    pub(crate) level: u8,
    /// The moves that lead to other records.
    pub(crate) links: Vec<Link>,
    /// The best of the other moves.
    pub(crate) leaf: Link,
}

/// Reads the header, and returns the number of records.
pub(crate) fn read_header(input: &mut impl BufRead) -> Result<u32, BadFile> {
    let header: [u8; 42] = bytes(input)?;
    if header[8] != VERSION[0] {
        let found = format!("Edax {}", header[8]);
        return Err(BadFile::Mismatch { found, wanted: format!("Edax {}", VERSION[0]) });
    }
    Ok(header.last_chunk().copied().map_or(0, u32::from_le_bytes))
}

/// `empties` is the fewest empty squares among the positions.
pub(crate) fn header(level: u8, empties: u32, records: u32) -> Vec<u8> {
    let now = jiff::ZonedDateTime::now();
    let time = [now.month(), now.day(), now.hour(), now.minute(), now.second(), 0];
    let [midgame, ending] = ERRORS.map(|error| error as u32);
    let verbosity = 0;
    let numbers =
        [level.into(), empties, midgame, ending, verbosity, records].map(u32::to_le_bytes);
    let (year, time) = (now.year().to_le_bytes(), time.map(i8::cast_unsigned));
    [&MAGIC[..], &VERSION, &year, &time, numbers.as_flattened()].concat()
}

impl Record {
    pub(crate) fn read(input: &mut impl BufRead) -> io::Result<Self> {
        let discs = [bytes(input)?, bytes(input)?].map(u64::from_le_bytes);
        let _wins_draws_losses_and_lines: [u8; 16] = bytes(input)?;
        let [low, high, _, _, _, _, count, level] = bytes(input)?;
        let mut link = || bytes(input).map(|[score, square]| Link { score: score as i8, square });
        let links = (0..count).map(|_| link()).collect::<Result<_, _>>()?;
        Ok(Self { discs, score: i16::from_le_bytes([low, high]), level, links, leaf: link()? })
    }

    /// The counts of lines are left at zero. Edax's `book negamax` works them out.
    pub(crate) fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = self.discs.map(u64::to_le_bytes).concat();
        bytes.extend([0; 16]);
        let bounds = [self.score, self.score - ERRORS[0], self.score + ERRORS[0]];
        bytes.extend(bounds.into_iter().flat_map(i16::to_le_bytes));
        bytes.extend([self.links.len() as u8, self.level]);
        let moves = self.links.iter().chain([&self.leaf]);
        bytes.extend(moves.flat_map(|link| [link.score as u8, link.square]));
        bytes
    }
}

fn bytes<const N: usize>(input: &mut impl BufRead) -> io::Result<[u8; N]> {
    let mut bytes = [0; N];
    input.read_exact(&mut bytes).map(|()| bytes)
}
