//! The line of text that opens a file of ours: `negaply weights 1 othello win DETAILS`.

use std::fmt;
use std::io::{self, BufRead, Read};

use nom::Parser;
use nom::branch::alt;
use nom::bytes::complete::tag;
use nom::character::complete::{alpha1, char, u32};
use nom::combinator::{rest, value};
use nom::sequence::{preceded, terminated};
use thiserror::Error;

use crate::game::Goal;
use crate::platform::text::parse_all;

const MAX_LENGTH: u64 = 256;

/// A format and a version of it: the one that this program writes, or that a file has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Kind {
    pub(crate) name: &'static str,
    pub(crate) version: u32,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Header {
    pub(crate) kind: Kind,
    pub(crate) game: String,
    pub(crate) goal: Goal,
    /// The rest of the line, which each format defines.
    pub(crate) details: String,
}

#[derive(Debug, Error)]
pub(crate) enum BadFile {
    #[error("it is not a negaply {} file", .0.name)]
    Foreign(Kind),
    #[error("its format is version {0}, which needs a newer negaply")]
    Version(u32),
    #[error("it is cut short")]
    Cut,
    #[error("it is damaged")]
    Damaged,
    #[error("it is for {found}, not for {wanted}")]
    Mismatch { found: String, wanted: String },
    #[error(transparent)]
    Unreadable(io::Error),
}

impl From<io::Error> for BadFile {
    fn from(error: io::Error) -> Self {
        if error.kind() == io::ErrorKind::UnexpectedEof {
            Self::Cut
        } else {
            Self::Unreadable(error)
        }
    }
}

impl Header {
    pub(crate) fn read(kind: Kind, input: &mut impl BufRead) -> Result<Self, BadFile> {
        let mut line = Vec::new();
        input.take(MAX_LENGTH).read_until(b'\n', &mut line)?;
        let (bytes, line) = (&line, &*String::from_utf8_lossy(&line));
        let opening = (tag::<_, _, ()>("negaply "), tag(kind.name), char(' '));
        let (fields, version) =
            preceded(opening, u32).parse(line).or(Err(BadFile::Foreign(kind)))?;
        let fields = fields.strip_suffix('\n').ok_or(BadFile::Cut)?;
        if version > kind.version {
            return Err(BadFile::Version(version));
        }
        let goal = alt((value(Goal::Win, tag(" win")), value(Goal::Lose, tag(" lose"))));
        let fields =
            parse_all((preceded(char(' '), alpha1), terminated(goal, char(' ')), rest), fields);
        let (game, goal, details) = fields.filter(|_| version > 0).ok_or(BadFile::Damaged)?;
        let (game, details) = (game.into(), details.into());
        let header = Self { kind: Kind { version, ..kind }, game, goal, details };
        // Readers go by the text of a header for its length and its checksum.
        (header.to_string().as_bytes() == bytes).then_some(header).ok_or(BadFile::Damaged)
    }

    /// Refuses a file that was made for another game or goal.
    pub(crate) fn expect(&self, game: &str, goal: Goal) -> Result<(), BadFile> {
        if (&*self.game, self.goal) == (game, goal) {
            return Ok(());
        }
        Err(BadFile::Mismatch { found: self.goal.title(&self.game), wanted: goal.title(game) })
    }
}

impl fmt::Display for Header {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { kind: Kind { name, version }, game, goal, details } = self;
        let goal = if *goal == Goal::Win { "win" } else { "lose" };
        writeln!(f, "negaply {name} {version} {game} {goal} {details}")
    }
}

#[cfg(test)]
#[test]
fn a_header_keeps_its_own_version_and_has_one_spelling() {
    let read = |mut line: &[u8]| Header::read(Kind { name: "test", version: 2 }, &mut line);
    let old = "negaply test 1 othello win some details\n";
    assert_eq!(read(old.as_bytes()).unwrap().to_string(), old);
    assert!(matches!(read(b"negaply test 01 othello win x\n"), Err(BadFile::Damaged)));
    assert!(matches!(read(b"negaply test 1 othello win \xff\n"), Err(BadFile::Damaged)));
}
