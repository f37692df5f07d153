//! The commands that read and write game files.

use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::call::{Call, Reply};
use crate::formats::records;
use crate::platform::text::file_and_number;
use crate::protocol::arguments::number;

pub(super) fn load(call: Call) -> Result<Reply> {
    let (path, game) = split(call.arguments)?;
    call.player.load(records::load(path, game.unwrap_or(1), call.player.variant())?);
    Ok(Reply::DONE)
}

/// GTP counts moves from 1, and wants the position before the one that it names.
pub(super) fn load_sgf(call: Call) -> Result<Reply> {
    let (path, before) = split(call.arguments)?;
    let mut record = records::load(path, 1, call.player.variant())?;
    if let Some(before) = before.filter(|&before| before <= record.game.plies() as u64) {
        record.game.rewind(before as usize - 1);
        record.tags.result = None;
    }
    call.player.load(record);
    Ok(Reply::DONE)
}

pub(super) fn save(call: Call) -> Result<Reply> {
    let (path, game) = split(call.arguments)?;
    ensure!(game.is_none(), "save takes a file name and no number");
    records::save(path, &call.player.record())?;
    Ok(Reply::DONE)
}

fn split(arguments: &str) -> Result<(&Path, Option<u64>)> {
    let (name, digits) =
        file_and_number(arguments).context("only a number may follow the file's name in quotes")?;
    Ok((Path::new(name), digits.map(|digits| number(digits, 1..=u64::MAX)).transpose()?))
}
