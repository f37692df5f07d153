//! `key=value` words, with double quotes round a value that has spaces.

use nom::branch::alt;
use nom::bytes::complete::{take_till, take_till1};
use nom::character::complete::{char, multispace0, multispace1};
use nom::combinator::{eof, not, opt, peek, verify};
use nom::multi::many0;
use nom::sequence::{delimited, preceded, terminated};

use crate::platform::text::parse_all;

/// The keys and values of `text`, in order. A key alone has an empty value.
pub(crate) fn pairs(text: &str) -> Option<Vec<(&str, &str)>> {
    let key = take_till1(|c: char| c.is_whitespace() || c == '=');
    let in_quotes = delimited(char('"'), take_till(|c| c == '"'), char('"'));
    let bare = preceded(not(char('"')), take_till(char::is_whitespace));
    // PowerShell takes double quotes out of an argument, so single ones do too where a word has a space.
    let with_space = verify(take_till(|c| c == '\''), |value: &str| value.contains(' '));
    let in_single_quotes =
        delimited(char('\''), with_space, (char('\''), peek(alt((multispace1, eof)))));
    let pair = (key, opt(preceded(char('='), alt((in_quotes, in_single_quotes, bare)))));
    let pairs = parse_all(preceded(multispace0, many0(terminated(pair, multispace0))), text)?;
    Some(pairs.into_iter().map(|(key, value)| (key, value.unwrap_or(""))).collect())
}

pub(crate) fn value<'a>(text: &'a str, key: &str) -> Option<&'a str> {
    pairs(text)?.into_iter().find(|&(other, _)| other == key).map(|(_, value)| value)
}

/// The word that [`pairs`] reads back. There is no escape, so `"` in a quoted value becomes `'`.
pub(crate) fn pair(key: &str, value: &str) -> String {
    if value.is_empty() || value.contains(|c: char| c.is_whitespace() || c == '=') {
        format!("{key}=\"{}\"", value.replace('"', "'"))
    } else {
        format!("{key}={value}")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_written_is_read_back() {
        let line = format!("{} {} flag {}", pair("a", "1"), pair("b", "x \"y\"=z"), pair("c", ""));
        assert_eq!(pairs(&line).unwrap(), [("a", "1"), ("b", "x 'y'=z"), ("flag", ""), ("c", "")]);
        assert_eq!(pairs("a=\"open"), None);
        assert_eq!(pairs("a='b c' d='t e='s").unwrap(), [("a", "b c"), ("d", "'t"), ("e", "'s")]);
    }
}
