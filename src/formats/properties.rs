//! The `NAME[value]` properties of GGF and SGF.

use std::borrow::Cow;

use nom::bytes::complete::take_while1;
use nom::character::complete::{char, multispace0};
use nom::error::{Error, ErrorKind};
use nom::multi::fold_many0;
use nom::sequence::{delimited, preceded};
use nom::{IResult, Parser};

use crate::platform::text::joined;

/// How nearly every game begins.
const OPENING: &str = "(;GM[";

pub(crate) struct Property<'a> {
    pub(crate) name: &'a str,
    pub(crate) value: Cow<'a, str>,
    /// SGF may list more, as in `AB[e4][d5]`.
    pub(crate) more: Vec<Cow<'a, str>>,
}

pub(crate) fn property(text: &str) -> IResult<&str, Property<'_>> {
    let bracketed = || preceded(multispace0, delimited(char('['), value, char(']')));
    // Unlike `many0`, this allocates nothing for the usual single value.
    let more = fold_many0(bracketed(), Vec::new, |mut all, value| {
        all.push(value);
        all
    });
    (take_while1(|c: char| c.is_ascii_alphanumeric()), bracketed(), more)
        .map(|(name, value, more)| Property { name, value, more })
        .parse(text)
}

/// Up to the closing bracket. A backslash before an ordinary letter stays, as GGF knows no escapes.
fn value(text: &str) -> IResult<&str, Cow<'_, str>> {
    let (mut value, mut rest) = (Cow::Borrowed(""), text);
    while let Some(end) = rest.find([']', '\\', '(']) {
        value += &rest[..end];
        rest = &rest[end..];
        let (kept, length) = match rest.as_bytes() {
            [b']', ..] => return Ok((rest, value)),
            // The game was cut short, and the next must not be taken for its value.
            _ if rest.starts_with(OPENING) => break,
            [b'(', b';', ..] if value.ends_with('\n') => break,
            [b'\\', b'\n', ..] => ("", 2),
            [b'\\', b']' | b'[' | b'\\' | b':', ..] => (&rest[1..2], 2),
            _ => (&rest[..1], 1),
        };
        value += kept;
        rest = &rest[length..];
    }
    Err(nom::Err::Error(Error::new(text, ErrorKind::TakeUntil)))
}

/// Each field that has a value, with `end` after it.
pub(crate) fn written(fields: &[(&str, &str)], end: &str) -> String {
    let escaped =
        |it: &str| it.replace('\\', "\\\\").replace(']', "\\]").replace(OPENING, "(;GM\\[");
    let known = fields.iter().filter(|(_, value)| !value.is_empty());
    joined(known.map(|(name, value)| format!("{name}[{}]{end}", escaped(value))), "")
}
