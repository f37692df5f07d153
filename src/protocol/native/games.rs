//! The commands that change or show the game.

use anyhow::{Result, bail, ensure};

use super::call::{Call, Reply};
use crate::engine::Variant;
use crate::game::{Action, Color, Goal};
use crate::platform::text::joined;
use crate::protocol::arguments::first_word;

pub(super) fn new_game(call: Call) -> Result<Reply> {
    let (losing, names): (Vec<_>, Vec<_>) =
        call.arguments.split_whitespace().partition(|word| word.eq_ignore_ascii_case("losing"));
    let variant = match names[..] {
        [] => call.player.variant(),
        [name] => name.parse()?,
        _ => bail!("name one game: {}; only losing may follow it", Variant::names()),
    };
    let goal = match call.arguments {
        "" => call.player.game().goal(),
        _ if losing.is_empty() => Goal::Win,
        _ => Goal::Lose,
    };
    call.player.new_game(variant, goal);
    Ok(Reply::DONE)
}

pub(super) fn play(call: Call) -> Result<Reply> {
    let (first, rest) = first_word(call.arguments);
    let color = Color::from_name(first);
    let actions = Action::read_all(if color.is_some() { rest } else { call.arguments })?;
    ensure!(!actions.is_empty(), "there is no move to play");
    call.player.play(color, &actions)?;
    Ok(Reply::DONE)
}

pub(super) fn undo(call: Call) -> Result<Reply> {
    let count = call.count(0)?;
    call.player.change_game(|game| game.undo(count))?;
    Ok(Reply::DONE)
}

pub(super) fn redo(call: Call) -> Result<Reply> {
    let count = call.count(0)?;
    call.player.change_game(|game| game.redo(count))?;
    Ok(Reply::DONE)
}

pub(super) fn set_board(call: Call) -> Result<Reply> {
    call.player.set_board(call.arguments)?;
    Ok(Reply::DONE)
}

pub(super) fn get_board(call: Call) -> Result<Reply> {
    Ok(Reply::Text(call.player.game().board_text()))
}

pub(super) fn legal(call: Call) -> Result<Reply> {
    Ok(Reply::Text(joined(call.player.game().legal(), " ")))
}

pub(super) fn history(call: Call) -> Result<Reply> {
    Ok(Reply::Text(joined(call.player.game().history(), " ")))
}

pub(super) fn status(call: Call) -> Result<Reply> {
    Ok(Reply::text(call.player.game().status()))
}

pub(super) fn show_board(call: Call) -> Result<Reply> {
    let (variant, game) = (call.player.variant(), call.player.game());
    let title = game.goal().title(variant);
    Ok(Reply::Text(format!("{title}, {}\n{}", game.status(), game.diagram())))
}
