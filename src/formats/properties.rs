//! The `NAME[value]` properties of GGF and SGF.

use std::borrow::Cow;

use nom::bytes::complete::{tag, take_while_m_n, take_while1};
use nom::character::complete::{char, multispace0};
use nom::combinator::recognize;
use nom::error::{Error, ErrorKind};
use nom::multi::fold_many0;
use nom::sequence::{delimited, preceded};
use nom::{IResult, Parser};

use crate::platform::text::joined;

/// How nearly every game begins.
const OPENING: &str = "(;GM[";

/// GGF has no escapes, so a value that needs one is written with these character references.
const REFERENCES: [(&str, &str); 4] =
    [("&", "&#38;"), ("[", "&#91;"), ("\\", "&#92;"), ("]", "&#93;")];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Syntax {
    Ggf,
    Sgf,
}

pub(crate) struct Property<'a> {
    pub(crate) name: &'a str,
    pub(crate) value: Cow<'a, str>,
    /// SGF may list more, as in `AB[e4][d5]`.
    pub(crate) more: Vec<Cow<'a, str>>,
}

impl Syntax {
    pub(crate) fn property(self, text: &str) -> IResult<&str, Property<'_>> {
        let bracketed =
            || preceded(multispace0, delimited(char('['), move |it| self.value(it), char(']')));
        // Unlike `many0`, this allocates nothing for the usual single value.
        let more = fold_many0(bracketed(), Vec::new, |mut all, value| {
            all.push(value);
            all
        });
        (take_while1(|c: char| c.is_ascii_alphanumeric()), bracketed(), more)
            .map(|(name, value, more)| Property { name, value, more })
            .parse(text)
    }

    /// Up to the closing bracket. Some writers of GGF escape as SGF does, so that is read too.
    fn value(self, text: &str) -> IResult<&str, Cow<'_, str>> {
        let (mut value, mut rest) = (Cow::Borrowed(""), text);
        while let Some(end) = rest.find([']', '\\', '(']) {
            value += &rest[..end];
            rest = &rest[end..];
            let (kept, length) = match rest.as_bytes() {
                [b']', ..] if self == Self::Ggf => return Ok((rest, without_references(value))),
                [b']', ..] => return Ok((rest, value)),
                // The game was cut short, and the next must not be taken for its value.
                _ if rest.starts_with(OPENING) => break,
                [b'(', b';', ..] if value.ends_with('\n') => break,
                [b'\\', b']', ..] if self == Self::Ggf && begins_field(&rest[2..]) => ("\\", 1),
                [b'\\', b'\n', ..] => ("", 2),
                [b'\\', b':', ..] if self == Self::Sgf => (":", 2),
                [b'\\', b']' | b'[' | b'\\', ..] => (&rest[1..2], 2),
                _ => (&rest[..1], 1),
            };
            value += kept;
            rest = &rest[length..];
        }
        Err(nom::Err::Error(Error::new(text, ErrorKind::TakeUntil)))
    }

    /// Each field that has a value. SGF gets a line for each.
    pub(crate) fn written(self, fields: &[(&str, &str)]) -> String {
        let end = if self == Self::Sgf { "\n" } else { "" };
        let known = fields.iter().filter(|(_, value)| !value.is_empty());
        joined(known.map(|(name, value)| format!("{name}[{}]{end}", self.escaped(value))), "")
    }

    fn escaped(self, value: &str) -> String {
        if self == Self::Sgf {
            value.replace('\\', "\\\\").replace(']', "\\]").replace(OPENING, "(;GM\\[")
        } else if ["]", "\\\\", "\\[", "&#", OPENING].iter().any(|it| value.contains(it)) {
            REFERENCES.iter().fold(value.into(), |text, (plain, code)| text.replace(plain, code))
        } else {
            value.into()
        }
    }
}

/// Whether the next field of GGF, or the end of the game, stands here.
fn begins_field(text: &str) -> bool {
    let name = (take_while_m_n(1, 2, |c: char| c.is_ascii_uppercase()), char('['));
    (multispace0::<_, ()>, recognize(name).or(tag(";)"))).parse(text).is_ok()
}

fn without_references(value: Cow<str>) -> Cow<str> {
    if !value.contains('&') {
        return value;
    }
    REFERENCES.iter().rfold(value, |text, (plain, code)| text.replace(code, plain).into())
}
