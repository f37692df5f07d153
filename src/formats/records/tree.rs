//! What GGF and SGF share: a game is properties in parentheses, and the first branch is its line.

use anyhow::{Result, anyhow};
use nom::bytes::complete::tag_no_case;
use nom::character::complete::{alpha1, char, multispace0, space0};
use nom::{IResult, Parser};

use super::branches::{self, Part};
use super::builder::RecordBuilder;
use super::fields::Properties;
use super::tokens::has_tag;
use super::{ggf, sgf};
use crate::formats::properties::{Property, Syntax};
use crate::game::Color;
use crate::platform::text::{first_line, quoted};

pub(super) fn begins(text: &str) -> bool {
    // GGS puts a count before each game.
    let text = text.trim_start_matches(|c: char| c.is_ascii_digit());
    (space0, opening).parse(text).is_ok()
}

pub(super) fn has_properties(text: &str) -> bool {
    ["GM[", "B[", "W["].iter().any(|name| text.contains(name))
}

pub(super) fn read(text: &str) -> (&str, Option<Result<RecordBuilder>>) {
    let text = text.trim_start();
    if opening(text).is_err() {
        let (skipped, rest) = text.split_at(next_opening(text, |_| true));
        return (
            rest,
            has_properties(skipped).then(|| Err(anyhow!("it does not begin with '(;'"))),
        );
    }
    let (rest, parts) = parts(text);
    let builder = parts.and_then(|parts| {
        let is_note = |part: &Part| match part {
            Part::Property(property) => branches::note_of(property).is_some(),
            Part::Open | Part::Close => true,
            Part::Node => false,
        };
        let notes = if parts.iter().any(is_note) { branches::read(&parts) } else { Vec::new() };
        let line = Properties(main_line(parts));
        let is_numbered = line.get("GM").is_some_and(|game| game.parse::<u32>().is_ok());
        if is_numbered || line.get("GM").or(line.get("BO")).is_none() {
            sgf::parse(&line).map(|builder| RecordBuilder { notes, ..builder })
        } else {
            ggf::parse(&line)
        }
    });
    (rest, Some(builder))
}

/// The properties up to the end of the first branch that has a move.
fn main_line(parts: Vec<Part<'_>>) -> Vec<Property<'_>> {
    let (mut line, mut moves, mut forks) = (Vec::new(), 0, Vec::new());
    for part in parts {
        match part {
            Part::Open => forks.push(moves),
            Part::Close if forks.pop() != Some(moves) => break,
            Part::Close | Part::Node => {}
            Part::Property(property) => {
                moves +=
                    usize::from(!forks.is_empty() && Color::from_name(property.name).is_some());
                line.push(property);
            }
        }
    }
    line
}

/// Counts parentheses instead of recursing, so that no nesting can exhaust the stack.
fn parts(text: &str) -> (&str, Result<Vec<Part<'_>>>) {
    let (mut rest, mut depth) = (text, 0_usize);
    let (mut parts, syntax) = (Vec::new(), syntax(text));
    loop {
        rest = rest.trim_start();
        if rest.is_empty() || (depth > 0 && is_root(rest)) || has_tag(rest) {
            return (rest, Err(anyhow!("it is cut short")));
        }
        if let Ok((after, property)) = syntax.property(rest) {
            parts.push(Part::Property(property));
            rest = after;
            continue;
        }
        match rest.as_bytes()[0] {
            b'(' => {
                parts.extend((depth > 0).then_some(Part::Open));
                depth += 1;
            }
            b')' if depth <= 1 => return (&rest[1..], Ok(parts)),
            b')' => {
                parts.push(Part::Close);
                depth -= 1;
            }
            b';' => parts.push(Part::Node),
            _ => {
                let next =
                    next_opening(rest, |at| is_root(&rest[at..]) || rest[..at].ends_with('\n'));
                let (skipped, rest) = rest.split_at(next);
                return (rest, Err(anyhow!("cannot read {}", quoted(first_line(skipped).0))));
            }
        }
        rest = &rest[1..];
    }
}

/// GGF begins with the name of its game, where SGF has a number.
fn syntax(text: &str) -> Syntax {
    let is_named = (opening, tag_no_case("GM["), alpha1).parse(text).is_ok();
    if is_named { Syntax::Ggf } else { Syntax::Sgf }
}

/// Where the next `(;` that is `wanted` stands, or a line with a tag of PGN, or else the end.
fn next_opening(text: &str, wanted: impl Fn(usize) -> bool) -> usize {
    let is_next = |&at: &usize| match text[at..].strip_prefix('\n') {
        Some(line) => has_tag(line),
        None => opening(&text[at..]).is_ok() && wanted(at),
    };
    text.match_indices(['(', '\n']).map(|(at, _)| at).find(is_next).unwrap_or(text.len())
}

fn opening(text: &str) -> IResult<&str, ()> {
    (char('('), multispace0, char(';'), multispace0).map(drop).parse(text)
}

/// Whether another game begins here.
pub(super) fn is_root(text: &str) -> bool {
    let first = opening(text).ok().and_then(|(rest, ())| rest.get(..3));
    first.is_some_and(|name| ["GM[", "FF["].iter().any(|root| name.eq_ignore_ascii_case(root)))
}
