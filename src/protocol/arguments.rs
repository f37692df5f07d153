//! Reading the arguments that every dialect has.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::str::FromStr;

use anyhow::{Context, Result};

use crate::game::Color;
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

/// A number with a decimal point or comma.
pub(super) fn decimal(word: &str) -> Result<f64> {
    let number = word.replace(',', ".").parse().ok().filter(|number: &f64| number.is_finite());
    number.with_context(|| format!("{} is not a number", quoted(word)))
}

/// A number of things, which is 1 if it is left out.
pub(super) fn count(word: &str, least: usize) -> Result<usize> {
    let count = if word.is_empty() { Some(1) } else { word.parse().ok() };
    count
        .filter(|&count| count >= least)
        .with_context(|| format!("{} is not a whole number from {least}", quoted(word)))
}

pub(super) fn color(word: &str) -> Result<Color> {
    Color::from_name(word)
        .with_context(|| format!("{} is not a colour: write black or white", quoted(word)))
}
