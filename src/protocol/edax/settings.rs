//! Edax's settings, each of which is both a flag and a command.

use std::time::Duration;

use anyhow::{Context, Result, ensure};

use crate::player::{Level, Player, TimeControl, read_duration};
use crate::protocol::arguments::number;
use crate::protocol::command::{Command, command};
use crate::protocol::othello::set_move_time;
use crate::search::MAX_DEPTH;

pub(crate) type Setting = Command<Player>;

pub(crate) const SETTINGS: &[Setting] = &[
    command("level|l", |player, n| number(n, 0..=60).map(|n| player.level = Level::graded(n))),
    command("depth|d", |it, n| number(n, 1..=MAX_DEPTH).map(|n| it.level = Level::Plies(n))),
    command("game-time|t", game_time),
    command("move-time", set_move_time),
    command("n-tasks|n", |player, count| player.set_option("threads", count)),
    command("hash-table-size|h", hash),
    command("ponder", |player, value| player.set_option("ponder", value)),
    command("book-usage", book_usage),
    // Scripts and GUIs name these files unasked. They are in Edax's own formats, and are not read.
    command("eval-file", |_, _| Ok(())),
    command("book-file", |_, _| Ok(())),
    command("option-file", |_, _| Ok(())),
];

pub(crate) fn apply(setting: &Setting, player: &mut Player, value: &str) -> Result<()> {
    (setting.run)(player, value).with_context(|| format!("cannot set {}", setting.name()))
}

fn game_time(player: &mut Player, time: &str) -> Result<()> {
    let base = read_duration(time)?;
    player.set_time_control(TimeControl::PerGame { base, increment: Duration::ZERO });
    Ok(())
}

/// Edax's size is a power of two of entries, and 2^16 of ours fill a mebibyte.
fn hash(player: &mut Player, bits: &str) -> Result<()> {
    let mebibytes = 1_u32 << number(bits, 0..=40_u32)?.saturating_sub(16);
    player.set_option("hash", &mebibytes.to_string())
}

/// `on` keeps a file that was set as the book.
fn book_usage(player: &mut Player, value: &str) -> Result<()> {
    ensure!(matches!(value, "on" | "off"), "it takes on or off");
    if value == "off" || player.option("book")? == "off" {
        player.set_option("book", value)?;
    }
    Ok(())
}
