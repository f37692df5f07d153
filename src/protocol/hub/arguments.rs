//! The `key=value` words after a Hub command.

use anyhow::{Context, Result};

use crate::formats::words;

pub(super) fn pairs(arguments: &str) -> Result<Vec<(&str, &str)>> {
    words::pairs(arguments)
        .context("write each argument as a key and a value, and close the quotes")
}

pub(super) fn required<'a>(arguments: &'a str, key: &str) -> Result<&'a str> {
    pairs(arguments)?;
    words::value(arguments, key).with_context(|| format!("the argument {key} is missing"))
}
