//! What transcripts and numbered games share: a move, and what may stand between or after moves.

use nom::branch::alt;
use nom::bytes::complete::{is_a, tag};
use nom::character::complete::{char, digit1, one_of, satisfy, space0, u8};
use nom::combinator::{consumed, not, recognize, value, verify};
use nom::multi::many1;
use nom::sequence::{preceded, terminated};
use nom::{IResult, Parser};

use super::builder::Written;
use super::results::result;
use crate::engine::Variant;
use crate::game::{Action, Goal};
use crate::platform::text::{first_line, unquoted};

/// So many bytes of a line tell what it is.
const HEAD: usize = 1000;
/// The most bytes in the name of an opening.
const MAX_NAME: usize = 200;

/// The start of the first line. A whole collection may stand on one line, which must not be searched
/// to its end for each game.
pub(super) fn head(text: &str) -> &str {
    first_line(&text[..text.floor_char_boundary(HEAD)]).0
}

/// How many moves follow each other at the start of `text`, up to three.
pub(super) fn moves_at(text: &str) -> usize {
    actions_at(text).take(3).count()
}

/// Whether `text` begins with moves that a game can begin with.
pub(super) fn opens_game(text: &str) -> bool {
    let actions: Vec<_> = actions_at(text).take(10).collect();
    let opens = |variant: Variant| variant.game(Goal::Win).play(None, &actions).is_ok();
    !actions.is_empty() && Variant::ALL.into_iter().any(opens)
}

fn actions_at(mut text: &str) -> impl Iterator<Item = Action> {
    std::iter::from_fn(move || {
        let (rest, action) = plain(text).ok()?;
        text = gap(rest);
        // Results, and the ranges and dates of a title, have numbers that no board has.
        (matches!(action, Action::Place(_))
            || action.squares().iter().all(|it| (1..=50).contains(it)))
        .then_some(action)
    })
}

/// A move in any spelling that files have. `a3b4` is one move in draughts, and two in Othello.
pub(super) fn written(text: &str, is_draughts: bool) -> IResult<&str, Written> {
    // Most moves of a large collection are these, and need none of the other grammars.
    if let [b'a'..=b'h' | b'A'..=b'H', _, b' ' | b'\n' | b'a'..=b'h', ..] = text.as_bytes()
        && !is_draughts
        && let Ok((rest, action)) = Action::parse(text)
    {
        return Ok((rest, Written::Action(action)));
    }
    let together = verify((square, square), |_| is_draughts).map(|(from, to)| vec![from, to]);
    let apart = (square, many1(preceded(one_of("-xX×:–"), square)))
        .map(|(from, rest)| [vec![from], rest].concat());
    let dashes = terminated(alt((tag("--"), tag("-"))), not(satisfy(char::is_alphanumeric)));
    let action = alt((plain, spaced, value(Action::Pass, alt((dashes, tag("--"))))));
    let algebraic = consumed(alt((apart, together))).map(|(text, squares): (&str, _)| {
        Written::Algebraic { squares, has_colon: text.contains(':') }
    });
    alt((algebraic, action.map(Written::Action))).parse(text)
}

/// A word such as `passed` is no move.
fn plain(text: &str) -> IResult<&str, Action> {
    let (rest, action) = Action::parse(text)?;
    if action == Action::Pass && Action::parse(rest).is_err() {
        not(satisfy(char::is_alphabetic)).parse(rest)?;
    }
    Ok((rest, action))
}

/// A move as books print it: `32 - 28`, `28 x 19` or `28:19`.
fn spaced(text: &str) -> IResult<&str, Action> {
    let landing = preceded((space0, one_of("-xX×:–"), space0), u8);
    let route = (u8, many1(landing), not(char('.')));
    let travel = |(from, rest, ())| Action::travel([vec![from], rest].concat(), Vec::new());
    route.map(travel).parse(text)
}

/// Its column, and its row from White's side.
fn square(text: &str) -> IResult<&str, (u8, u8)> {
    let (column, row) = (one_of("abcdefghijABCDEFGHIJ"), verify(u8, |row| *row > 0));
    (column, row)
        .map(|(column, row)| (column.to_ascii_lowercase() as u8 - b'a', row - 1))
        .parse(text)
}

/// With its dots.
pub(super) fn move_number(text: &str) -> IResult<&str, &str> {
    recognize((digit1, is_a("."))).parse(text)
}

/// What follows the separators at the start of `text`.
pub(super) fn gap(text: &str) -> &str {
    text.trim_start_matches(|c: char| c.is_whitespace() || c == ',' || c == ';')
}

/// The name of an opening, if that is all that `text` is. Moves may stand only in its parentheses,
/// so that a misprint hides none of a game.
pub(super) fn opening_name(text: &str) -> Option<&str> {
    let text = Some(text).filter(|it| it.len() <= MAX_NAME)?;
    let name = unquoted(text.trim_start_matches(|c: char| c.is_whitespace() || "=:-–".contains(c)));
    let words = |text| str::split(text, |c: char| c.is_whitespace() || c == ',');
    let has_digit = words(name).next()?.contains(|c: char| c.is_ascii_digit());
    let is_move = |word| plain(word).is_ok() || result(word, false).is_ok() || word == "*";
    let mut outside = name.split(['(', ')']).step_by(2).flat_map(words);
    let is_foreign = name.contains(|c: char| c.is_alphabetic() && !c.is_ascii());
    (!has_digit && (has_prose(name) || is_foreign) && !outside.any(is_move)).then_some(name)
}

pub(super) fn has_prose(text: &str) -> bool {
    text.as_bytes().windows(3).any(|run| run.iter().all(u8::is_ascii_alphabetic))
}
