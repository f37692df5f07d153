//! Time controls, and their text.

use std::fmt;
use std::str::FromStr;
use std::time::Duration;

use anyhow::{Context, Result};
use nom::branch::alt;
use nom::bytes::complete::tag_no_case;
use nom::character::complete::{char, digit1, one_of, space0, u32};
use nom::combinator::{opt, recognize, value, verify};
use nom::multi::many_m_n;
use nom::number::complete::recognize_float;
use nom::sequence::{preceded, separated_pair, terminated};
use nom::{IResult, Parser};

use crate::platform::text::{parse_all, quoted};

/// Over thirty years. The bound keeps all arithmetic on times far from overflow.
const MAX_SECONDS: f64 = 1e9;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum TimeControl {
    Off,
    PerMove(Duration),
    /// `base` for the whole game, and `increment` more after each move.
    PerGame {
        base: Duration,
        increment: Duration,
    },
    /// `time` more for every `moves` moves. What is not used carries over.
    PerPeriod {
        moves: u32,
        time: Duration,
    },
    /// `main` for the game, and after it `time` for every `moves` moves. Nothing carries over.
    Canadian {
        main: Duration,
        moves: u32,
        time: Duration,
    },
}

/// Reads a time in seconds, which may be negative.
pub(crate) fn read_seconds(text: &str) -> Result<f64> {
    parse_all(seconds, text).with_context(|| unreadable(text))
}

/// Reads a time that is not negative.
pub(crate) fn read_duration(text: &str) -> Result<Duration> {
    parse_all(duration, text).with_context(|| unreadable(text))
}

fn unreadable(text: &str) -> String {
    format!("cannot read {} as a time: write seconds, as in 12.5, 500ms or 5:00", quoted(text))
}

impl TimeControl {
    /// A main time and then overtime, either of which may be zero. As in GTP, overtime for no
    /// moves means that there is no limit.
    pub(crate) fn with_overtime(main: Duration, moves: u32, time: Duration) -> Self {
        match moves {
            _ if time.is_zero() => Self::PerGame { base: main, increment: Duration::ZERO },
            0 => Self::Off,
            1 if main.is_zero() => Self::PerMove(time),
            _ => Self::Canadian { main, moves, time },
        }
    }
}

impl FromStr for TimeControl {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        let joint = |symbol| (space0, char(symbol), space0);
        let period = || separated_pair(verify(u32, |&moves| moves > 0), joint('/'), duration);
        let control = alt((
            value(Self::Off, tag_no_case("off")),
            period().map(|(moves, time)| Self::PerPeriod { moves, time }),
            separated_pair(duration, (space0, tag_no_case("then"), space0), period())
                .map(|(main, (moves, time))| Self::Canadian { main, moves, time }),
            separated_pair(duration, joint('+'), duration)
                .map(|(base, increment)| Self::PerGame { base, increment }),
            duration.map(Self::PerMove),
        ));
        let forms = "0.5 or 500ms a move, 60+1 or 5:00+0 a game, 40/120 for moves in a period";
        let advice =
            || format!("cannot read the time control {}: write {forms}, or off", quoted(text));
        parse_all(control, text).with_context(advice)
    }
}

fn duration(text: &str) -> IResult<&str, Duration> {
    seconds.map_res(Duration::try_from_secs_f64).parse(text)
}

/// `12.5`, `12,5`, `12.5s`, `500ms`, `5:00` or `1:30:00`.
fn seconds(text: &str) -> IResult<&str, f64> {
    let minutes = many_m_n(0, 2, terminated(u32, char(':')))
        .map(|parts| parts.into_iter().fold(0.0, |sum, part| sum * 60.0 + f64::from(part)));
    // A GUI may format its numbers for the user's country.
    let with_comma = recognize((opt(one_of("+-")), digit1, char(','), digit1));
    let number =
        with_comma.or(recognize_float).map_res(|text: &str| f64::from_str(&text.replace(',', ".")));
    let unit = alt((value(1000.0, tag_no_case("ms")), value(1.0, tag_no_case("s"))));
    let time = (minutes, number, opt(preceded(space0, unit)))
        .map(|(minutes, number, parts)| minutes * 60.0 + number / parts.unwrap_or(1.0));
    verify(time, |time: &f64| time.is_finite())
        .map(|time| time.clamp(-MAX_SECONDS, MAX_SECONDS))
        .parse(text)
}

impl fmt::Display for TimeControl {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&match *self {
            Self::Off => "off".into(),
            Self::PerMove(time) => decimal(time),
            Self::PerGame { base, increment } => decimal(base) + "+" + &decimal(increment),
            Self::PerPeriod { moves, time } => format!("{moves}/{}", decimal(time)),
            Self::Canadian { main, moves, time } => {
                format!("{} then {moves}/{}", decimal(main), decimal(time))
            }
        })
    }
}

/// A duration as a decimal number of seconds, without the noise of binary fractions.
fn decimal(time: Duration) -> String {
    let full = format!("{}.{:09}", time.as_secs(), time.subsec_nanos());
    full.trim_end_matches('0').trim_end_matches('.').into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn controls_come_back_in_a_form_that_is_accepted() {
        for (text, shown) in [
            ("OFF", "off"),
            ("0", "0"),
            ("500ms", "0.5"),
            ("1.14s", "1.14"),
            ("3,000+0,010", "3+0.01"),
            ("60 + 1", "60+1"),
            ("5:00+0", "300+0"),
            ("0.2+2ms", "0.2+0.002"),
            ("40/1:30:00", "40/5400"),
            ("10:00 THEN 25/5:00", "600 then 25/300"),
            ("1e300", "1000000000"),
        ] {
            let control: TimeControl = text.parse().unwrap();
            assert_eq!(control.to_string(), shown);
            assert_eq!(shown.parse::<TimeControl>().unwrap(), control);
        }
    }

    #[test]
    fn nonsense_is_refused() {
        for text in ["", "nan", "inf", "1e999", "1e", "-1", "60+-1", "0/10", "60+", "1m", "0,"] {
            assert!(text.parse::<TimeControl>().is_err(), "{text}");
        }
    }
}
