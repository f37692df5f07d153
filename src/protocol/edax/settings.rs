//! Edax's settings, each of which is both a flag and a command.

use std::time::Duration;

use anyhow::{Context, Result, ensure};

use crate::player::{Level, Player, TimeControl, read_duration};
use crate::protocol::arguments::{first_word, number};
use crate::search::MAX_DEPTH;

pub(crate) struct Setting {
    /// The long name, and perhaps a short one.
    names: &'static str,
    apply: fn(&mut Player, &str) -> Result<()>,
}

pub(super) const SETTINGS: &[Setting] = &[
    Setting { names: "level l", apply: level },
    Setting { names: "depth d", apply: depth },
    Setting { names: "game-time t", apply: game_time },
    Setting { names: "move-time", apply: move_time },
    Setting { names: "n-tasks n", apply: |player, count| player.set_option("threads", count) },
    Setting { names: "hash-table-size h", apply: hash },
    Setting { names: "ponder", apply: |player, value| player.set_option("ponder", value) },
    Setting { names: "book-usage", apply: book_usage },
    // Scripts and GUIs name these files unasked. They are in Edax's own formats, and are not read.
    Setting { names: "eval-file", apply: |_, _| Ok(()) },
    Setting { names: "book-file", apply: |_, _| Ok(()) },
    Setting { names: "option-file", apply: |_, _| Ok(()) },
];

impl Setting {
    pub(crate) fn find(name: &str) -> Option<&'static Self> {
        let is_name = |other: &str| other.eq_ignore_ascii_case(name);
        SETTINGS.iter().find(|setting| setting.names.split(' ').any(is_name))
    }

    pub(super) fn name(&self) -> &'static str {
        first_word(self.names).0
    }

    pub(crate) fn apply(&self, player: &mut Player, value: &str) -> Result<()> {
        (self.apply)(player, value).with_context(|| format!("cannot set {}", self.name()))
    }
}

fn level(player: &mut Player, level: &str) -> Result<()> {
    player.level = Level::graded(number(level, 0..=60)?);
    Ok(())
}

fn depth(player: &mut Player, plies: &str) -> Result<()> {
    player.level = Level::Plies(number(plies, 1..=MAX_DEPTH)?);
    Ok(())
}

fn game_time(player: &mut Player, time: &str) -> Result<()> {
    let base = read_duration(time)?;
    player.set_time_control(TimeControl::PerGame { base, increment: Duration::ZERO });
    Ok(())
}

fn move_time(player: &mut Player, time: &str) -> Result<()> {
    player.set_time_control(TimeControl::PerMove(read_duration(time)?));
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

#[cfg(test)]
#[test]
fn the_manual_has_exactly_the_settings_of_the_table() {
    let documented = crate::protocol::manual::documented("| Edax setting |");
    let names: Vec<_> = documented.into_iter().map(|cell| first_word(cell).0).collect();
    assert_eq!(names, SETTINGS.iter().flat_map(|s| s.names.split(' ')).collect::<Vec<_>>());
}
