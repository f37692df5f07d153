//! The commands that are there for GTP's sake.

use anyhow::{Result, bail, ensure};

use super::call::{Call, Reply, color};
use super::games;
use crate::engine::Status;
use crate::game::{Color, Outcome, Reason};
use crate::platform::text::quoted;
use crate::player::{TimeControl, read_duration, read_seconds};
use crate::protocol::arguments::{first_word, number};

pub(super) fn board_size(call: Call) -> Result<Reply> {
    let (variant, size) = (call.player.variant(), call.player.variant().spec().board_size);
    ensure!(call.arguments.parse() == Ok(size), "unacceptable size: {variant} is {size}x{size}");
    games::new_game(Call { arguments: "", ..call })
}

/// Unlike `newgame`, it keeps the goal, which a GUI cannot name.
pub(super) fn set_game(call: Call) -> Result<Reply> {
    call.player.new_game(call.arguments.parse()?, call.player.game().goal());
    Ok(Reply::DONE)
}

pub(super) fn komi(call: Call) -> Result<Reply> {
    ensure!(
        call.arguments.parse().is_ok_and(f64::is_finite),
        "{} is not a number",
        quoted(call.arguments)
    );
    Ok(Reply::DONE)
}

pub(super) fn final_score(call: Call) -> Result<Reply> {
    let Status::Over(Outcome { winner, reason }) = call.player.game().status() else {
        bail!("cannot score: the game is not over");
    };
    let margin = match reason {
        Reason::Discs(discs) => discs.black.abs_diff(discs.white).to_string(),
        _ => String::new(),
    };
    Ok(Reply::Text(match winner {
        Some(Color::Black) => format!("B+{margin}"),
        Some(Color::White) => format!("W+{margin}"),
        None => "0".into(),
    }))
}

pub(super) fn time_settings(call: Call) -> Result<Reply> {
    let (main, overtime, moves) = two_words_and_moves(call.arguments)?;
    let control = TimeControl::with_overtime(read_duration(main)?, moves, read_duration(overtime)?);
    call.player.set_time_control(control);
    Ok(Reply::DONE)
}

pub(super) fn time_left(call: Call) -> Result<Reply> {
    let (side, seconds, moves) = two_words_and_moves(call.arguments)?;
    let side = color(side)?;
    call.player.clocks[side].set_left(read_seconds(seconds)?);
    call.player.clocks[side].set_moves_to_go(moves);
    Ok(Reply::DONE)
}

fn two_words_and_moves(arguments: &str) -> Result<(&str, &str, u32)> {
    let (first, rest) = first_word(arguments);
    let (second, moves) = first_word(rest);
    Ok((first, second, number(moves, 0..=u32::MAX)?))
}
