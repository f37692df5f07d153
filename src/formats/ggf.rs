//! GGF, the record of an Othello game that NBoard sends: `(;GM[Othello]BO[8 ... *]B[F5//1.5];)`.

use std::fmt;
use std::time::Duration;

use anyhow::{Context, Result};
use nom::bytes::complete::{tag, take_till};
use nom::character::complete::{char, multispace0};
use nom::combinator::opt;
use nom::multi::{many0, separated_list1};
use nom::number::complete::double;
use nom::sequence::{delimited, preceded, terminated};
use nom::{IResult, Parser};

use super::properties::{Property, Syntax};
use crate::engine::Variant;
use crate::game::{Action, ByColor, Color, Setup};
use crate::platform::text::{parse_all, quoted};

pub(crate) struct GgfGame {
    pub(crate) start: Setup,
    pub(crate) clocks: ByColor<Option<TimeField>>,
    pub(crate) plies: Vec<TimedMove>,
}

/// A side's time at the start of the game, in seconds.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct TimeField {
    pub(crate) left: f64,
    pub(crate) increment: f64,
}

#[derive(Clone)]
pub(crate) struct TimedMove {
    pub(crate) color: Color,
    pub(crate) action: Action,
    pub(crate) spent: Duration,
}

impl GgfGame {
    pub(crate) fn read(text: &str) -> Result<Self> {
        let fields = many0(terminated(|it| Syntax::Ggf.property(it), multispace0));
        let game = delimited((tag("(;"), multispace0), fields, tag(";)"));
        let (mut start, mut clocks, mut plies) =
            (None, ByColor::<Option<_>>::default(), Vec::new());
        let properties =
            parse_all(game, text).context("a game is NAME[value] fields between (; and ;)")?;
        for Property { name, value, .. } in &properties {
            match *name {
                "BO" => start = value.trim().strip_prefix("8 "),
                "TI" => clocks = clocks.map(|own| own.or(TimeField::read(value))),
                "TB" => clocks.black = TimeField::read(value),
                "TW" => clocks.white = TimeField::read(value),
                "B" => plies.push(TimedMove::read(Color::Black, value)?),
                "W" => plies.push(TimedMove::read(Color::White, value)?),
                _ => {}
            }
        }
        let start = start.context("the game needs a BO field with a board of size 8")?;
        Ok(Self { start: Variant::Othello.read_position(start)?, clocks, plies })
    }
}

impl TimeField {
    /// `15:00`, or `15:00/0:05` with an increment. A game without a clock has zero.
    fn read(text: &str) -> Option<Self> {
        let increment = preceded((take_till(|c| c == '/'), char('/')), time);
        let (_, (left, increment)) = (time, opt(increment)).parse(text).ok()?;
        (left > 0.0).then_some(Self { left, increment: increment.unwrap_or(0.0) })
    }
}

impl TimedMove {
    /// A move, and then perhaps an evaluation and its seconds: `F5/1.5/2.3`.
    pub(crate) fn read(color: Color, text: &str) -> Result<Self> {
        let mut parts = text.split('/');
        let action = parts.next().and_then(|word| parse_all(Action::parse, word.trim()));
        let unreadable =
            || format!("cannot read {} as a move, such as F5, PA or F5/1.5/2.3", quoted(text));
        let action = action.with_context(unreadable)?;
        let seconds = parts.nth(1).and_then(|text| parse_all(time, text.trim()));
        let spent = Duration::try_from_secs_f64(seconds.unwrap_or(0.0)).unwrap_or_default();
        Ok(Self { color, action, spent })
    }
}

impl fmt::Display for GgfGame {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("(;GM[Othello]PC[negaply]PB[black]PW[white]RE[?]")?;
        let ByColor { black, white } = self.clocks.map(Option::unwrap_or_default);
        if black == white {
            write!(f, "TI[{black}]")?;
        } else {
            write!(f, "TB[{black}]TW[{white}]")?;
        }
        write!(f, "TY[8]BO[{}]", board(self.start))?;
        for ply in &self.plies {
            write!(f, "{}[{ply}]", if ply.color == Color::Black { 'B' } else { 'W' })?;
        }
        f.write_str(";)")
    }
}

/// In whole seconds, rounded down.
impl fmt::Display for TimeField {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let minutes = |seconds: f64| format!("{}:{:02}", seconds as u64 / 60, seconds as u64 % 60);
        f.write_str(&minutes(self.left))?;
        if self.increment >= 1.0 { write!(f, "/{}", minutes(self.increment)) } else { Ok(()) }
    }
}

impl fmt::Display for TimedMove {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&spell(&self.action))?;
        let seconds = self.spent.as_secs_f64();
        if seconds > 0.0 { write!(f, "/0.00/{seconds:.3}") } else { Ok(()) }
    }
}

/// The value of the field `BO`.
pub(super) fn board(position: Setup) -> String {
    format!("8 {}", Variant::Othello.write_position(position).replace('X', "*"))
}

/// `F5`, or `PA` for a pass.
pub(crate) fn spell(action: &Action) -> String {
    if *action == Action::Pass { "PA".into() } else { action.to_string().to_ascii_uppercase() }
}

/// Seconds, perhaps after minutes and hours.
fn time(text: &str) -> IResult<&str, f64> {
    let parts = separated_list1(char(':'), double);
    let total = parts.map(|parts| parts.into_iter().fold(0.0, |sum, part| sum * 60.0 + part));
    total.map_opt(|total: f64| (0.0..1e9).contains(&total).then_some(total)).parse(text)
}

#[cfg(test)]
#[test]
fn a_broken_record_is_refused() {
    for text in ["", "(;BO[8 x]", "(;BO[10 x];)", "(;B[F5];)", "(;BO[8 x]B[F5D6];)"] {
        assert!(GgfGame::read(text).is_err(), "{text}");
    }
}
