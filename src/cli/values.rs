//! The kinds of value that several subcommands take.

use std::time::Duration;

use anyhow::{Context, Result, ensure};
use clap::builder::TypedValueParser;
use clap::value_parser;

use crate::player::read_duration;
use crate::search::{Depth, MAX_DEPTH, MAX_THREADS};

pub(super) fn thread_count() -> impl TypedValueParser<Value = u16> {
    value_parser!(u16).range(1..=i64::from(MAX_THREADS))
}

pub(super) fn mebibytes() -> impl TypedValueParser<Value = u32> {
    value_parser!(u32).range(1..)
}

pub(super) fn time(text: &str) -> Result<Duration> {
    let time = read_duration(text)?;
    ensure!(!time.is_zero(), "the time must be above zero");
    Ok(time)
}

pub(super) fn depth() -> impl TypedValueParser<Value = Depth> {
    value_parser!(Depth).range(1..=i64::from(MAX_DEPTH))
}

pub(super) fn assignment(text: &str) -> Result<(String, String)> {
    let (name, value) = text.split_once('=').context("write a name and a value, as in seed=1")?;
    Ok((name.into(), value.into()))
}

pub(super) fn between(least: f32, most: f32) -> impl Fn(&str) -> Result<f32, String> + Clone {
    move |text| {
        let number = text.parse().ok().filter(|number| (least..=most).contains(number));
        number.ok_or(format!("it takes a number from {least} to {most}"))
    }
}
