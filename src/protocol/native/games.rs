//! The commands that change, show, load or save the game.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};

use super::framing::Gtp;
use crate::engine::Variant;
use crate::formats::records;
use crate::game::{Action, Color, Goal};
use crate::platform::text::file_and_number;
use crate::protocol::arguments::{count, first_word, number};

pub(super) fn new_game(Gtp { player, .. }: &mut Gtp, arguments: &str) -> Result<()> {
    let (losing, names): (Vec<_>, Vec<_>) =
        arguments.split_whitespace().partition(|word| word.eq_ignore_ascii_case("losing"));
    let variant = match names[..] {
        [] => player.variant(),
        [name] => name.parse()?,
        _ => bail!("name one game: {}; only losing may follow it", Variant::names()),
    };
    let named_goal = Goal::losing_if(!losing.is_empty());
    player.new_game(variant, if arguments.is_empty() { player.game().goal() } else { named_goal });
    Ok(())
}

pub(super) fn play(gtp: &mut Gtp, arguments: &str) -> Result<()> {
    let (first, rest) = first_word(arguments);
    let color = Color::from_name(first);
    let actions = Action::read_all(if color.is_some() { rest } else { arguments })?;
    ensure!(!actions.is_empty(), "there is no move to play");
    gtp.player.play(color, &actions)
}

pub(super) fn undo(gtp: &mut Gtp, plies: &str) -> Result<()> {
    count(plies, 0).and_then(|plies| gtp.player.change_game(|game| game.undo(plies)))
}

pub(super) fn redo(gtp: &mut Gtp, plies: &str) -> Result<()> {
    count(plies, 0).and_then(|plies| gtp.player.change_game(|game| game.redo(plies)))
}

pub(super) fn show_board(gtp: &mut Gtp, _: &str) -> Result<()> {
    let game = gtp.player.game();
    gtp.answer(format!("{}, {}\n{}", game.title(), game.status(), game.diagram()))
}

pub(super) fn load(gtp: &mut Gtp, arguments: &str) -> Result<()> {
    let (path, game) = split(arguments)?;
    let record = records::load(path, game.unwrap_or(1), gtp.player.variant())?;
    let remarks = record.tags.remarks.join("; ");
    gtp.player.load(record);
    gtp.answer(remarks)
}

/// GTP counts moves from 1, and wants the position before the one that it names.
pub(super) fn load_sgf(gtp: &mut Gtp, arguments: &str) -> Result<()> {
    let (path, before) = split(arguments)?;
    let mut record = records::load(path, 1, gtp.player.variant())?;
    if let Some(before) = before.filter(|&before| before <= record.game.plies() as u64) {
        record.game.rewind(before as usize - 1);
        record.tags.result = None;
    }
    gtp.player.load(record);
    Ok(())
}

pub(super) fn save(gtp: &mut Gtp, arguments: &str) -> Result<()> {
    let (path, game) = split(arguments)?;
    ensure!(game.is_none(), "save takes a file name and no number");
    let remark = records::save(path, &gtp.player.record())?;
    gtp.answer(remark)
}

fn split(arguments: &str) -> Result<(&Path, Option<u64>)> {
    let (name, digits) =
        file_and_number(arguments).context("only a number may follow the file's name in quotes")?;
    Ok((Path::new(name), digits.map(|digits| number(digits, 1..=u64::MAX)).transpose()?))
}
