//! Reading the arguments that every dialect has.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::str::FromStr;

use anyhow::{Context, Result};

use crate::platform::text::quoted;

/// The first word of `text`, and the rest.
pub(super) fn first_word(text: &str) -> (&str, &str) {
    text.split_once(' ').map_or((text, ""), |(first, rest)| (first, rest.trim_start()))
}

pub(super) fn number<T: FromStr + PartialOrd + Display>(
    word: &str,
    range: RangeInclusive<T>,
) -> Result<T> {
    word.parse().ok().filter(|number| range.contains(number)).with_context(|| {
        format!("{} is not a whole number from {} to {}", quoted(word), range.start(), range.end())
    })
}
