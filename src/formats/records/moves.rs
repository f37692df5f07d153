//! What transcripts and numbered games share: a run of moves, and what may stand between them.

use nom::bytes::complete::is_a;
use nom::character::complete::digit1;
use nom::combinator::recognize;
use nom::{IResult, Parser};

use crate::game::Action;

/// How many moves follow each other at the start of `text`, up to three.
pub(super) fn moves_at(text: &str) -> usize {
    let next = |text| {
        let (rest, action) = Action::parse(text).ok()?;
        // No board has a higher square, while the ranges and dates of a title do.
        (matches!(action, Action::Place(_)) || action.squares().iter().all(|&it| it <= 50))
            .then(|| gap(rest))
    };
    std::iter::successors(next(text), |&rest| next(rest)).take(3).count()
}

/// With its dots.
pub(super) fn move_number(text: &str) -> IResult<&str, &str> {
    recognize((digit1, is_a("."))).parse(text)
}

/// What follows the separators at the start of `text`.
pub(super) fn gap(text: &str) -> &str {
    text.trim_start_matches(|c: char| c.is_whitespace() || c == ',' || c == ';')
}
