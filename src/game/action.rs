//! A move of any game as plain data: the form in which moves reach the protocols and come back.

use std::fmt;

use nom::branch::alt;
use nom::bytes::complete::{tag_no_case, take_while};
use nom::character::complete::{char, one_of, space0, u8};
use nom::combinator::{map, not, value};
use nom::multi::many1;
use nom::sequence::{preceded, terminated};
use nom::{IResult, Parser};
use thiserror::Error;

use crate::platform::text::{joined, quoted};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Action {
    Pass,
    /// A disc on a square, from 0 for a1 to 63 for h8, row by row.
    Place(u8),
    /// A draughts move by square numbers. `route` has both ends, and may have every landing square
    /// between them. `victims` is empty for a quiet move, and where they were not named.
    Travel {
        route: Vec<u8>,
        victims: Vec<u8>,
        names: SquareNames,
    },
}

/// How the squares of draughts are written.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum SquareNames {
    Numbers,
    /// As in Russian draughts, where square 1 is `b8` and square 29 is `a1`.
    Algebraic,
}

impl SquareNames {
    pub(crate) fn of(self, square: u8) -> String {
        match (self, square.wrapping_sub(1)) {
            (Self::Algebraic, index @ ..32) => {
                let row = index / 4;
                format!("{}{}", char::from(b'a' + index % 4 * 2 + 1 - row % 2), 8 - row)
            }
            _ => square.to_string(),
        }
    }
}

#[derive(Debug, Error)]
#[error("cannot read {0} as a move: write f5 or pass in Othello, 11-15 or 9x18 in draughts")]
pub(crate) struct UnreadableMove(String);

impl Action {
    /// A draughts move by square numbers.
    pub(crate) fn travel(route: Vec<u8>, victims: Vec<u8>) -> Self {
        Self::Travel { route, victims, names: SquareNames::Numbers }
    }

    /// The squares that the move names, in its order.
    pub(crate) fn squares(&self) -> &[u8] {
        match self {
            Self::Pass => &[],
            Self::Place(square) => std::slice::from_ref(square),
            Self::Travel { route, .. } => route,
        }
    }

    /// The move at the start of `text`, for grammars that have more than moves.
    pub(crate) fn parse(text: &str) -> IResult<&str, Self> {
        let pass = alt((tag_no_case("pass"), tag_no_case("pa"), tag_no_case("ps")));
        alt((placement, travel, value(Self::Pass, pass))).parse(text)
    }

    /// Reads moves that stand apart, or run together as in an Othello transcript.
    pub(crate) fn read_all(text: &str) -> Result<Vec<Self>, UnreadableMove> {
        let is_gap = |c: char| c.is_whitespace() || c == ',';
        let mut actions = Vec::new();
        let mut rest = text.trim_start_matches(is_gap);
        while !rest.is_empty() {
            let Ok((after, action)) =
                terminated(alt((algebraic, Self::parse)), take_while(is_gap)).parse(rest)
            else {
                return Err(UnreadableMove(quoted(rest.split(is_gap).next().unwrap_or(rest))));
            };
            actions.push(action);
            rest = after;
        }
        Ok(actions)
    }
}

fn placement(text: &str) -> IResult<&str, Action> {
    let square = (one_of("abcdefghABCDEFGH"), one_of("12345678"), not(u8));
    map(square, |(column, row, ())| {
        Action::Place((row as u8 - b'1') * 8 + (column.to_ascii_lowercase() as u8 - b'a'))
    })
    .parse(text)
}

fn travel(text: &str) -> IResult<&str, Action> {
    // Scores that were laid out in columns have a space in `1- 7`.
    let landing = preceded((one_of("-xX×"), space0), u8);
    map((u8, many1(landing), not(char('.'))), |(from, mut route, ())| {
        route.insert(0, from);
        Action::travel(route, Vec::new())
    })
    .parse(text)
}

fn algebraic(text: &str) -> IResult<&str, Action> {
    let square = || {
        placement.map_opt(|place| {
            let (row, column) = (7 - place.squares().first()? / 8, place.squares().first()? % 8);
            (row % 2 != column % 2).then_some(4 * row + column / 2 + 1)
        })
    };
    map((square(), many1(preceded(one_of("-xX×:"), square()))), |(from, mut route)| {
        route.insert(0, from);
        Action::Travel { route, victims: Vec::new(), names: SquareNames::Algebraic }
    })
    .parse(text)
}

impl fmt::Display for Action {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Pass => f.write_str("pass"),
            Self::Place(square) => write!(f, "{}{}", char::from(b'a' + square % 8), square / 8 + 1),
            Self::Travel { route, victims, names } => {
                let is_quiet = victims.is_empty() && route.len() == 2;
                f.write_str(&joined(
                    route.iter().map(|&it| names.of(it)),
                    if is_quiet { "-" } else { "x" },
                ))
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> String {
        Action::read_all(text).map_or_else(|error| error.to_string(), |all| joined(all, " "))
    }

    #[test]
    fn moves_are_read_as_people_write_them() {
        assert_eq!(read("F5d6 c3,PASSa1pa h8ps"), "f5 d6 c3 pass a1 pass h8 pass");
        assert_eq!(read("01-07 1- 7 9X18 4x27-38x15"), "1-7 1-7 9-18 4x27x38x15");
        assert_eq!(read("C3-d4 a1:c3:h8"), "c3-d4 a1xc3xh8");
        assert_eq!(Action::read_all("b8-a1").unwrap()[0].squares(), [1, 29]);
    }

    #[test]
    fn the_unreadable_word_is_named() {
        for word in ["z9", "a9", "a10", "11", "11-", "300-1", "é"] {
            assert!(read(&format!("f5 {word}")).starts_with(&format!("cannot read '{word}'")));
        }
    }
}
