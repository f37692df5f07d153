//! The commands that are there for GTP's sake.

use anyhow::{Result, bail, ensure};

use super::call::{Call, Reply};
use super::games;
use crate::engine::Status;
use crate::game::{Color, Outcome, Reason};
use crate::text::quoted;

pub(super) fn board_size(call: Call) -> Result<Reply> {
    let (variant, size) = (call.player.variant(), call.player.variant().board_size());
    ensure!(call.arguments.parse() == Ok(size), "unacceptable size: {variant} is {size}x{size}");
    games::new_game(Call { arguments: "", ..call })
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
