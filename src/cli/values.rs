//! The kinds of value that several subcommands take.

use anyhow::{Context, Result};
use clap::builder::TypedValueParser;
use clap::value_parser;

use crate::search::{Depth, MAX_DEPTH, MAX_THREADS};

pub(super) fn thread_count() -> impl TypedValueParser<Value = u16> {
    value_parser!(u16).range(1..=i64::from(MAX_THREADS))
}

pub(super) fn depth() -> impl TypedValueParser<Value = Depth> {
    value_parser!(Depth).range(1..=i64::from(MAX_DEPTH))
}

pub(super) fn assignment(text: &str) -> Result<(String, String)> {
    let (name, value) = text.split_once('=').context("write a name and a value, as in seed=1")?;
    Ok((name.into(), value.into()))
}
