//! The commands that are there for GTP's sake, and those by which GoGui learns Othello's rules.

use anyhow::{Result, bail, ensure};

use super::framing::Gtp;
use super::games;
use crate::engine::{Game, Status, Variant};
use crate::game::{Action, ByColor, Color, bit};
use crate::platform::text::joined;
use crate::player::{TimeControl, read_duration, read_seconds};
use crate::protocol::arguments::{color, decimal, first_word, number};

pub(super) fn board_size(gtp: &mut Gtp, wanted: &str) -> Result<()> {
    let (variant, size) = (gtp.player.variant(), gtp.player.variant().board_size());
    ensure!(wanted.parse() == Ok(size), "unacceptable size: {variant} is {size}x{size}");
    games::new_game(gtp, "")
}

/// Unlike `newgame`, it keeps the goal, which a GUI cannot name.
pub(super) fn set_game(gtp: &mut Gtp, name: &str) -> Result<()> {
    gtp.player.new_game(name.parse()?, gtp.player.game().goal());
    Ok(())
}

pub(super) fn komi(_: &mut Gtp, points: &str) -> Result<()> {
    decimal(points).map(drop)
}

pub(super) fn final_score(gtp: &mut Gtp, _: &str) -> Result<()> {
    let game = gtp.player.game();
    let Status::Over(outcome) = game.status() else { bail!("cannot score: the game is not over") };
    let margin = game.final_margin().map_or(String::new(), |margin| margin.abs().to_string());
    gtp.answer(match outcome.winner {
        Some(Color::Black) => format!("B+{margin}"),
        Some(Color::White) => format!("W+{margin}"),
        None => "0".into(),
    })
}

pub(super) fn time_settings(gtp: &mut Gtp, arguments: &str) -> Result<()> {
    let (main, overtime, moves) = two_words_and_moves(arguments)?;
    let control = TimeControl::with_overtime(read_duration(main)?, moves, read_duration(overtime)?);
    gtp.player.set_time_control(control);
    Ok(())
}

pub(super) fn time_left(gtp: &mut Gtp, arguments: &str) -> Result<()> {
    let (side, seconds, moves) = two_words_and_moves(arguments)?;
    let clock = &mut gtp.player.clocks[color(side)?];
    clock.set_left(read_seconds(seconds)?);
    clock.set_moves_to_go(moves);
    Ok(())
}

fn two_words_and_moves(arguments: &str) -> Result<(&str, &str, u32)> {
    let (first, rest) = first_word(arguments);
    let (second, moves) = first_word(rest);
    Ok((first, second, number(moves, 0..=u32::MAX)?))
}

/// Answers one of GoGui's questions about the game.
pub(super) fn gogui(gtp: &mut Gtp, answer: fn(&dyn Game) -> String) -> Result<()> {
    let variant = gtp.player.variant();
    ensure!(variant == Variant::Othello, "GoGui can show only Othello, and the game is {variant}");
    gtp.answer(answer(gtp.player.game()))
}

/// GoGui draws a1 at the bottom.
pub(super) fn gogui_board(game: &dyn Game) -> String {
    let (discs, symbols) = (game.position().pieces, ByColor { black: 'X', white: 'O' });
    let cell = |square| discs.owner(bit(square)).map_or('.', |color| symbols[color]);
    joined((0..8).rev().map(|row| joined((8 * row..8 * row + 8).map(cell), "")), "\n")
}

pub(super) fn gogui_moves(game: &dyn Game) -> String {
    let moves = joined(game.legal(), " ");
    if game.legal() == [Action::Pass] { moves } else { moves.to_ascii_uppercase() }
}
