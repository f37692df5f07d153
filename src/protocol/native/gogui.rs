//! The commands by which GoGui learns the rules of Othello.

use anyhow::{Result, ensure};

use super::call::{Call, Reply};
use crate::engine::{Game, Variant};
use crate::game::{Action, ByColor, bit};
use crate::platform::text::joined;

pub(super) fn game_id(call: Call) -> Result<Reply> {
    othello(&call).map(|_| Reply::text("Othello"))
}

pub(super) fn board_size(call: Call) -> Result<Reply> {
    othello(&call).map(|_| Reply::text(Variant::Othello.spec().board_size))
}

/// GoGui draws a1 at the bottom.
pub(super) fn board(call: Call) -> Result<Reply> {
    let discs = othello(&call)?.position().pieces;
    let symbol =
        |square| discs.owner(bit(square)).map_or('.', |it| ByColor { black: 'X', white: 'O' }[it]);
    let cells: Vec<_> = (0..64).map(symbol).collect();
    Ok(Reply::Text(joined(cells.rchunks(8).map(|row| joined(row, "")), "\n")))
}

pub(super) fn side_to_move(call: Call) -> Result<Reply> {
    Ok(Reply::text(othello(&call)?.turn()))
}

pub(super) fn legal_moves(call: Call) -> Result<Reply> {
    let spell = |action: Action| match action {
        Action::Pass => action.to_string(),
        _ => action.to_string().to_ascii_uppercase(),
    };
    Ok(Reply::Text(joined(othello(&call)?.legal().into_iter().map(spell), " ")))
}

fn othello<'a>(call: &'a Call) -> Result<&'a dyn Game> {
    let variant = call.player.variant();
    ensure!(variant == Variant::Othello, "GoGui can show only Othello, and the game is {variant}");
    Ok(call.player.game())
}
