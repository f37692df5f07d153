//! The grammar that PGN and PDN share: tag pairs, then numbered moves with comments and variations.

use anyhow::{Error, Result, anyhow};
use nom::branch::alt;
use nom::bytes::complete::{is_a, tag, take_till, take_till1, take_while1};
use nom::character::complete::{char, digit1, multispace0, one_of, satisfy, space0, u8};
use nom::combinator::{not, recognize, value, verify};
use nom::error::ErrorKind;
use nom::multi::many1;
use nom::sequence::{preceded, terminated};
use nom::{IResult, Parser};

use super::builder::{RecordBuilder, Written};
use super::moves::{move_number as number, moves_at};
use super::pgn;
use crate::game::Action;
use crate::platform::text::{first_line, quoted};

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

/// More tags than any real game has.
const MAX_TAGS: usize = 200;

pub(super) fn has_tag(text: &str) -> bool {
    (char('['), space0, name, space0, char('"')).parse(text).is_ok()
}

pub(super) fn begins(text: &str) -> bool {
    let line = first_line(text).0;
    let is_after_comment = comment(line).is_ok_and(|(rest, _)| is_numbered(rest.trim_start()));
    // Three moves after one number are a transcript in a numbered list.
    let is_list = number(line).is_ok_and(|(rest, _)| moves_at(rest.trim_start()) > 2);
    has_tag(text) || is_after_comment || (is_numbered(text) && !is_list)
}

fn is_numbered(text: &str) -> bool {
    (number, multispace0, alt((algebraic, plain))).parse(text).is_ok()
}

/// What follows the title or remark at the start of `text`, if there is one.
fn after_title(text: &str) -> Option<&str> {
    if let Ok((rest, _)) = alt((comment, end)).parse(text) {
        return Some(rest);
    }
    if text.starts_with(['[', '{']) || is_numbered(text) || plain(text).is_ok() {
        return None;
    }
    let (line, rest) = first_line(text);
    let mut ones = line.match_indices(" 1.").map(|(at, _)| &text[at + 1..]);
    Some(ones.find(|game| is_numbered(game)).unwrap_or(rest))
}

#[derive(Default)]
struct Reading<'a> {
    builder: RecordBuilder,
    tag_names: Vec<&'a str>,
    /// How many variations are open.
    depth: usize,
    /// Words are passed over after the last move, but a move after one may have been meant by it.
    word: Option<&'a str>,
    /// The first. The game is read to its end even so, to find the next.
    fault: Option<Error>,
}

pub(super) fn read(text: &str) -> (&str, Option<Result<RecordBuilder>>) {
    let mut rest = text.trim_start();
    if let Some(after) = after_title(rest) {
        return (after, None);
    }
    let mut game = Reading::default();
    while let Ok((after, token)) = token(rest, game.takes_discs()) {
        if game.is_over_before(&token) {
            break;
        }
        // A star on a move, with more moves after it, marks the only one that holds.
        let starred = after
            .strip_prefix('*')
            .filter(|more| more.starts_with(' ') && matches!(token, Token::Move(_)));
        let goes_on = |more: &&str| {
            plain(more.trim_start()).is_ok()
                || (is_numbered(more.trim_start()) && !more.starts_with(" 1."))
        };
        rest = starred.filter(goes_on).unwrap_or(after).trim_start();
        let is_end = matches!(token, Token::End(_)) && game.depth == 0;
        game.take_in(token);
        if is_end {
            break;
        }
    }
    if let Some(word) = game.word.filter(|word| word.len() <= 2) {
        game.fail(&format!("cannot read {} as a move", quoted(word)));
    }
    if game.depth > 0 {
        game.fail("a variation is not closed");
    }
    (rest, Some(game.fault.map_or(Ok(game.builder), Err)))
}

impl<'a> Reading<'a> {
    /// Whether two numbers with a dash are a count of discs here, and not a draughts move.
    fn takes_discs(&self) -> bool {
        let has_count = self.builder.points.is_some_and(|(first, second)| first + second > 2.0);
        self.builder.is_draughts().map_or(has_count, |is_draughts| !is_draughts)
    }

    fn is_over_before(&self, token: &Token) -> bool {
        let plies = self.builder.moves.len();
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
                self.tag_names.extend((self.tag_names.len() < MAX_TAGS).then_some(name));
                self.word = None;
                if let Err(fault) = pgn::take_tag(&mut self.builder, name, &value) {
                    self.fault.get_or_insert(fault);
                }
            }
            Token::Move(written) => {
                if let Some(word) = self.word {
                    self.fail(&format!("cannot read {} as a move", quoted(word)));
                }
                self.builder.moves.push((None, written));
            }
            Token::End(result) => self.builder.points = self.builder.points.or(pgn::points(result)),
            Token::Word(word)
                if word.starts_with('[') || word.contains(|c: char| c.is_ascii_digit()) =>
            {
                self.fail(&format!("cannot read {}", quoted(word)));
            }
            Token::Word(word) => self.word = self.word.or(Some(word)),
        }
    }

    fn fail(&mut self, cause: &str) {
        self.fault.get_or_insert_with(|| anyhow!("move {}: {cause}", self.builder.moves.len() + 1));
    }
}

/// Fails only at the end of the text.
fn token(text: &str, takes_discs: bool) -> IResult<&str, Token<'_>> {
    let discs = verify(recognize((digit1, char('-'), digit1)), |_: &str| takes_discs);
    let marks = alt((is_a("!?.,+#"), preceded(char('$'), digit1)));
    let bad_tag = recognize((char('['), take_till(|c| c == '\n')));
    let word = alt((
        recognize(open_comment),
        bad_tag,
        take_till1(|c: char| c.is_whitespace() || c == ')'),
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

fn comment(text: &str) -> IResult<&str, &str> {
    let to_line_end = preceded(one_of("%;"), take_till(|c| c == '\n'));
    alt((terminated(open_comment, char('}')), to_line_end)).parse(text)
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
