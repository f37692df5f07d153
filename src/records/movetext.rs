//! The grammar that PGN and PDN share: tag pairs, then numbered moves with comments and variations.

use anyhow::{Error, Result, anyhow};
use nom::branch::alt;
use nom::bytes::complete::{is_a, tag, take_till, take_till1, take_while1};
use nom::character::complete::{char, digit1, multispace0, one_of, satisfy, space0, u8};
use nom::combinator::{not, recognize, value, verify};
use nom::error::ErrorKind;
use nom::multi::many1;
use nom::sequence::{delimited, preceded, terminated};
use nom::{IResult, Parser};

use super::draft::{Draft, Written};
use super::pgn;
use super::transcript::first_line;
use crate::game::Action;
use crate::text::quoted;

#[derive(Clone)]
enum Token<'a> {
    Tag(&'a str, String),
    /// With its dots.
    Number(&'a str),
    Move(Written),
    End(&'a str),
    Open,
    Close,
    /// A comment, or a mark such as `!`.
    Remark,
    Word(&'a str),
}

pub(super) fn begins(text: &str) -> bool {
    let is_tag = (char('['), space0, name, space0, char('"')).parse(text).is_ok();
    is_tag || (number, multispace0, alt((algebraic, plain))).parse(text).is_ok()
}

#[derive(Default)]
struct Reading<'a> {
    draft: Draft,
    tag_names: Vec<&'a str>,
    /// How many variations are open.
    depth: usize,
    /// Words are passed over after the last move, but a move after one may have been meant by it.
    word: Option<&'a str>,
    /// The first. The game is read to its end even so, to find the next.
    fault: Option<Error>,
}

pub(super) fn read(text: &str) -> (&str, Option<Result<Draft>>) {
    let mut rest = text.trim_start();
    let is_title = !begins(rest) && !rest.starts_with('[') && plain(rest).is_err();
    if is_title || end(rest).is_ok() {
        return (comment(rest).map_or(first_line(rest).1, |(after, _)| after), None);
    }
    let mut game = Reading::default();
    while let Ok((after, token)) = token(rest, game.draft.is_draughts() == Some(false)) {
        if game.is_over_before(&token) {
            break;
        }
        rest = after.trim_start();
        let is_end = matches!(token, Token::End(_)) && game.depth == 0;
        game.take_in(token);
        if is_end {
            break;
        }
    }
    if game.depth > 0 {
        game.fail("a variation is not closed");
    }
    (rest, Some(game.fault.map_or(Ok(game.draft), Err)))
}

impl<'a> Reading<'a> {
    fn is_over_before(&self, token: &Token) -> bool {
        let plies = self.draft.moves.len();
        match *token {
            // Edax writes the date twice.
            Token::Tag(name, _) => {
                let is_again = self.tag_names.iter().any(|seen| seen.eq_ignore_ascii_case(name));
                plies > 0 || (is_again && !name.eq_ignore_ascii_case("Date"))
            }
            Token::Number("1.") => plies > 1 && self.depth == 0 && self.tag_names.is_empty(),
            _ => false,
        }
    }

    fn take_in(&mut self, token: Token<'a>) {
        match token {
            Token::Open => self.depth += 1,
            Token::Close if self.depth > 0 => self.depth -= 1,
            Token::Close => self.fail("a variation is closed that was not open"),
            Token::Word(word) if word.starts_with('{') => self.fail("a comment is not closed"),
            Token::Number(_) | Token::Remark => {}
            _ if self.depth > 0 => {}
            Token::Tag(name, value) => {
                self.tag_names.push(name);
                self.word = None;
                if let Err(fault) = pgn::take_tag(&mut self.draft, name, &value) {
                    self.fault.get_or_insert(fault);
                }
            }
            Token::Move(written) => {
                if let Some(word) = self.word {
                    self.fail(&format!("cannot read {} as a move", quoted(word)));
                }
                self.draft.moves.push((None, written));
            }
            Token::End(result) => self.draft.points = self.draft.points.or(pgn::points(result)),
            Token::Word(word)
                if word.starts_with('[') || word.contains(|c: char| c.is_ascii_digit()) =>
            {
                self.fail(&format!("cannot read {}", quoted(word)));
            }
            Token::Word(word) => self.word = self.word.or(Some(word)),
        }
    }

    fn fail(&mut self, cause: &str) {
        self.fault.get_or_insert_with(|| anyhow!("move {}: {cause}", self.draft.moves.len() + 1));
    }
}

/// Fails only at the end of the text. In Othello, what looks like a draughts move is a count of discs.
fn token(text: &str, is_othello: bool) -> IResult<&str, Token<'_>> {
    let discs = verify(recognize((digit1, char('-'), digit1)), |_: &str| is_othello);
    let marks = alt((is_a("!?.,+#"), preceded(char('$'), digit1)));
    let word = alt((
        preceded(not(char('[')), take_till1(|c: char| c.is_whitespace() || c == ')')),
        take_till1(|c| c == '\n'),
    ));
    alt((
        number.map(Token::Number),
        alt((end, discs)).map(Token::End),
        alt((algebraic, plain)).map(Token::Move),
        value(Token::Move(Written::Action(Action::Pass)), tag("--")),
        tag_pair.map(|(name, value)| Token::Tag(name, value)),
        value(Token::Remark, alt((comment, marks))),
        value(Token::Open, char('(')),
        value(Token::Close, char(')')),
        word.map(Token::Word),
    ))
    .parse(text)
}

fn number(text: &str) -> IResult<&str, &str> {
    recognize((digit1, is_a("."))).parse(text)
}

fn end(text: &str) -> IResult<&str, &str> {
    let points = alt((tag("1-0"), tag("0-1"), tag("2-0"), tag("0-2"), tag("1-1"), tag("0-0")));
    alt((tag("*"), tag("1/2-1/2"), tag("½-½"), terminated(points, not(digit1)))).parse(text)
}

/// A word such as `passed` is no move.
fn plain(text: &str) -> IResult<&str, Written> {
    let (rest, action) = Action::parse(text)?;
    if action == Action::Pass && Action::parse(rest).is_err() {
        not(satisfy(char::is_alphabetic)).parse(rest)?;
    }
    Ok((rest, Written::Action(action)))
}

fn algebraic(text: &str) -> IResult<&str, Written> {
    let square = || {
        let (column, row) = (one_of("abcdefghijABCDEFGHIJ"), verify(u8, |row| *row > 0));
        (column, row).map(|(column, row)| (column.to_ascii_lowercase() as u8 - b'a', row - 1))
    };
    (square(), many1(preceded(one_of("-xX:"), square())))
        .map(|(from, rest)| Written::Algebraic([vec![from], rest].concat()))
        .parse(text)
}

/// One in braces must end before the next game's tags, or it would swallow whole games.
fn comment(text: &str) -> IResult<&str, &str> {
    let is_within_game = |body: &str| !body.split('\n').skip(1).any(|line| tag_pair(line).is_ok());
    let braces = delimited(char('{'), verify(take_till(|c| c == '}'), is_within_game), char('}'));
    alt((braces, preceded(one_of("%;"), take_till(|c| c == '\n')))).parse(text)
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
        let escaped = rest.chars().next().filter(|&next| first == '\\' && "\\\"".contains(next));
        rest = &rest[usize::from(escaped.is_some())..];
        value.push(escaped.unwrap_or(first));
    }
    Err(nom::Err::Error(nom::error::Error::new(text, ErrorKind::Char)))
}
