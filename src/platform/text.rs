//! Small helpers that every grammar and error message shares.

use std::fmt::Display;

use nom::Parser;
use nom::combinator::all_consuming;

/// What `parser` makes of `text`, if it uses all of it.
pub(crate) fn parse_all<'a, T>(
    parser: impl Parser<&'a str, Output = T, Error = nom::error::Error<&'a str>>,
    text: &'a str,
) -> Option<T> {
    all_consuming(parser).parse(text).ok().map(|(_, value)| value)
}

/// The first line of `text` without its end, and the rest.
pub(crate) fn first_line(text: &str) -> (&str, &str) {
    text.split_once('\n').unwrap_or((text, ""))
}

/// `text` cut to `limit` characters, with an ellipsis where it was longer.
pub(crate) fn shortened(text: &str, limit: usize) -> String {
    match text.char_indices().nth(limit) {
        Some((end, _)) => format!("{}...", &text[..end]),
        None => text.to_owned(),
    }
}

/// A user's words as an error message repeats them.
pub(crate) fn quoted(text: &str) -> String {
    format!("'{}'", shortened(text, 40))
}

/// `text` without the white space and quotation marks that come along when it is pasted.
pub(crate) fn unquoted(text: &str) -> &str {
    text.trim_matches(|c: char| c.is_whitespace() || "\"'`“”‘’".contains(c))
}

pub(crate) fn joined(items: impl IntoIterator<Item = impl Display>, separator: &str) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(separator)
}

/// As in `a, b or c`.
pub(crate) fn alternatives(items: impl IntoIterator<Item = impl Display>) -> String {
    let mut items: Vec<_> = items.into_iter().map(|item| item.to_string()).collect();
    let last = items.pop().unwrap_or_default();
    if items.is_empty() { last } else { format!("{} or {last}", items.join(", ")) }
}

/// Splits a file's name, which may stand in double quotes, from a number after it.
pub(crate) fn file_and_number(text: &str) -> Option<(&str, Option<&str>)> {
    let is_number = |word: &str| word.bytes().all(|byte| byte.is_ascii_digit());
    if let Some(rest) = text.strip_prefix('"') {
        let (name, rest) = rest.rsplit_once('"')?;
        let rest = rest.trim();
        return is_number(rest).then_some((name, Some(rest).filter(|rest| !rest.is_empty())));
    }
    let split = text.rsplit_once(' ').filter(|(_, last)| is_number(last));
    Some(split.map_or((text, None), |(name, number)| (name.trim_end(), Some(number))))
}
