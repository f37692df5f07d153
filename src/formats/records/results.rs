//! The results of PGN and PDN, in all the ways that tournaments count points.

use nom::branch::alt;
use nom::bytes::complete::tag;
use nom::character::complete::{char, digit1, one_of, satisfy, space0, u8};
use nom::combinator::{opt, peek, recognize, value, verify};
use nom::sequence::separated_pair;
use nom::{IResult, Parser};

use crate::platform::text::parse_all;

/// The first mover's points and the other's. Any kind of draw gives a half to each.
pub(super) fn points(result: &str) -> Option<(f64, f64)> {
    let whole = whole.map(|(first, second)| (first.into(), second.into()));
    parse_all(alt((value((0.5, 0.5), draw), whole)), result)
}

/// A result that cannot be a draughts move. In Othello, any two numbers are a count of discs.
pub(super) fn result(text: &str, is_othello: bool) -> IResult<&str, &str> {
    peek(satisfy(|first| matches!(first, '0'..='9' | '-' | '½'))).parse(text)?;
    let is_no_move = |&(first, second): &(u8, u8)| {
        is_othello || first.min(second) == 0 || (first, second) == (1, 1)
    };
    alt((draw, recognize(verify(whole, is_no_move)))).parse(text)
}

/// Whether a result is one that every game has, so that its spelling need not be kept.
pub(super) fn is_usual(result: &str) -> bool {
    let usual = [(1, 0), (0, 1), (2, 0), (0, 2), (1, 1)];
    parse_all(whole, result).is_some_and(|it| usual.contains(&it))
        || parse_all((half, dash, half), result).is_some()
}

/// Whether two numbers add up to the points that some system of scoring gives for a game.
pub(super) fn is_plausible((first, second): (f64, f64)) -> bool {
    [3.0, 4.0, 10.0, 12.0].contains(&(first + second))
}

fn whole(text: &str) -> IResult<&str, (u8, u8)> {
    separated_pair(u8, dash, u8).parse(text)
}

/// `1/2-1/2`, or a draw that favours one side: `1+ - 1-`, `1 1/2 - 1/2` or `1.01-0.99`.
fn draw(text: &str) -> IResult<&str, &str> {
    let share = || {
        alt((
            recognize((char('1'), one_of("+-"))),
            recognize((opt(alt((tag("1 "), tag("1")))), half)),
            half,
            recognize((opt(char('-')), one_of("01"), char('.'), digit1)),
        ))
    };
    recognize((share(), dash, share())).parse(text)
}

fn half(text: &str) -> IResult<&str, &str> {
    alt((tag("1/2"), tag("½"))).parse(text)
}

fn dash(text: &str) -> IResult<&str, ()> {
    value((), (space0, one_of("-–"), space0)).parse(text)
}
