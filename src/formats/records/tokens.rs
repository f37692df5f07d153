//! The tokens of PGN and PDN.

use nom::branch::alt;
use nom::bytes::complete::{is_a, tag, tag_no_case, take_till, take_till1, take_while1};
use nom::character::complete::{char, digit1, one_of, space0};
use nom::combinator::{opt, recognize, value, verify};
use nom::error::ErrorKind;
use nom::sequence::{delimited, preceded, terminated};
use nom::{IResult, Parser};

use super::builder::Written;
use super::moves::{move_number, written};
use super::results::result;
use crate::platform::text::unquoted;

/// A game that was copied out of a program's string has this for the end of a line.
pub(super) const ESCAPED_LINE_END: &str = "\\n";

#[derive(Clone)]
pub(super) enum Token<'a> {
    Tag(&'a str, String),
    /// With its dots.
    Number(&'a str),
    Move(Written),
    SetUp(&'a str),
    Result,
    /// The end of a game, or the mark of an only move.
    Star,
    /// A variation begins.
    Open,
    Close,
    /// Without its braces or its sign.
    Comment(&'a str),
    /// Such as `!` or `$2`, and stray punctuation.
    Mark,
    Word(&'a str),
}

/// Fails only at the end of the text. `is_draughts` is `None` while that is not known.
pub(super) fn token(text: &str, is_draughts: Option<bool>) -> IResult<&str, Token<'_>> {
    let marks =
        alt((is_a("!?"), is_a(".,+#…"), preceded(char('$'), digit1), tag(ESCAPED_LINE_END)));
    let bad_tag = recognize((char('['), take_till(|c| c == '\n')));
    let word = alt((
        recognize(open_comment),
        bad_tag,
        take_till1(|c: char| c.is_whitespace() || c == ')'),
    ));
    alt((
        value(Token::Result, |it| result(it, is_draughts == Some(false))),
        move_number.map(Token::Number),
        (|it| written(it, is_draughts == Some(true))).map(Token::Move),
        value(Token::Star, char('*')),
        tag_pair.map(|(name, value)| Token::Tag(name, value)),
        comment.map(Token::Comment),
        value(Token::Mark, marks),
        value(Token::Open, char('(')),
        value(Token::Close, char(')')),
        set_up.map(Token::SetUp),
        word.map(Token::Word),
    ))
    .parse(text)
}

pub(super) fn has_tag(text: &str) -> bool {
    (char('['), space0, name, space0, char('"')).parse(text).is_ok()
}

pub(super) fn comment(text: &str) -> IResult<&str, &str> {
    let to_line_end = preceded(one_of("%;"), take_till(|c| c == '\n'));
    alt((terminated(open_comment, char('}')), to_line_end)).parse(text)
}

/// `/FEN "W:W31:B1"/`, or only the FEN between the slashes.
pub(super) fn set_up(text: &str) -> IResult<&str, &str> {
    let fen = verify(take_till(|c| c == '/'), |fen: &str| fen.matches(':').count() > 1);
    delimited((char('/'), space0, opt(tag_no_case("FEN"))), fen.map(unquoted), tag("/")).parse(text)
}

/// A comment in braces, up to its end or to the next game's tags, so that it swallows no games.
fn open_comment(text: &str) -> IResult<&str, &str> {
    let (body, _) = char('{')(text)?;
    let mut ends = body.match_indices(['}', '\n']).map(|(at, _)| body.split_at(at));
    let end = ends.find(|(_, rest)| rest.starts_with('}') || tag_pair(&rest[1..]).is_ok());
    let (inside, rest) = end.unwrap_or(body.split_at(body.len()));
    Ok((rest, inside))
}

fn name(text: &str) -> IResult<&str, &str> {
    take_while1(|c: char| c.is_ascii_alphanumeric() || c == '_')(text)
}

fn tag_pair(text: &str) -> IResult<&str, (&str, String)> {
    (char('['), space0, name, space0, char('"'), tag_value).map(|it| (it.2, it.5)).parse(text)
}

/// Up to the quote before the closing bracket, as not every writer escapes the quotes in a name.
fn tag_value(text: &str) -> IResult<&str, String> {
    let (mut value, mut rest) = (String::new(), text);
    while let Some(first) = rest.chars().next().filter(|&c| c != '\n') {
        rest = &rest[first.len_utf8()..];
        if first == '"'
            && let Some(after) = rest.trim_start_matches(' ').strip_prefix(']')
        {
            return Ok((after, value));
        }
        // A path may end in a backslash that was not meant to escape the last quote.
        let is_last =
            rest.strip_prefix("\"]").is_some_and(|it| it.is_empty() || it.starts_with('\n'));
        let escaped =
            rest.chars().next().filter(|&next| first == '\\' && "\\\"".contains(next) && !is_last);
        rest = &rest[usize::from(escaped.is_some())..];
        value.push(escaped.unwrap_or(first));
    }
    Err(nom::Err::Error(nom::error::Error::new(text, ErrorKind::Char)))
}
