//! The commands for the level, the time and the options.

use anyhow::{Result, ensure};

use super::call::{Call, Reply, color};
use crate::platform::text::joined;
use crate::player::{OPTIONS, read_seconds};
use crate::protocol::arguments::first_word;

pub(super) fn level(call: Call) -> Result<Reply> {
    if call.arguments.is_empty() {
        return Ok(Reply::text(call.player.level));
    }
    call.player.level = call.arguments.parse()?;
    Ok(Reply::DONE)
}

pub(super) fn time(call: Call) -> Result<Reply> {
    match first_word(call.arguments) {
        ("", _) => return Ok(Reply::text(call.player.time_control())),
        (first, rest) if first.eq_ignore_ascii_case("left") => {
            let (side, seconds) = first_word(rest);
            ensure!(!seconds.is_empty(), "usage: time left COLOR SECONDS");
            call.player.clocks[color(side)?].set_left(read_seconds(seconds)?);
        }
        _ => call.player.set_time_control(call.arguments.parse()?),
    }
    Ok(Reply::DONE)
}

pub(super) fn set(call: Call) -> Result<Reply> {
    let (name, value) = first_word(call.arguments);
    call.player.set_option(name, value)?;
    let is_tables = name.eq_ignore_ascii_case("tables");
    Ok(if is_tables { Reply::Text(call.player.table_remarks().join("\n")) } else { Reply::DONE })
}

pub(super) fn get(call: Call) -> Result<Reply> {
    if !call.arguments.is_empty() {
        return Ok(Reply::Text(call.player.option(call.arguments)?));
    }
    let rows =
        OPTIONS.iter().map(|option| format!("{} {}", option.name, (option.get)(call.player)));
    Ok(Reply::Text(joined(rows, "\n")))
}
