//! What the dialects that carry only Othello share.

use anyhow::{Result, bail};

use crate::engine::{Analysis, AnalysisLine, Variant};
use crate::game::Action;
use crate::platform::text::quoted;
use crate::player::{Player, TimeControl, read_duration};
use crate::search::Limits;

/// The lowest confidence on Edax's scale, which is that of its midgame search.
pub(super) const LEAST_CONFIDENCE: u8 = 73;

/// How sure a line of an analysis is, in percent.
pub(super) fn confidence(analysis: &Analysis, line: &AnalysisLine) -> u8 {
    if line.exact { Limits::CERTAIN } else { analysis.confidence.unwrap_or(LEAST_CONFIDENCE) }
}

pub(super) fn new_game(player: &mut Player) {
    player.new_game(Variant::Othello, player.game().goal());
}

/// Plays the user's move. A forced pass may be left out before it, unless that would let the user
/// move for the engine.
pub(super) fn play_typed(player: &mut Player, action: Action, engine_has_side: bool) -> Result<()> {
    player.play(engine_has_side.then(|| player.game().turn()), &[action])
}

pub(super) fn set_move_time(player: &mut Player, time: &str) -> Result<()> {
    player.set_time_control(TimeControl::PerMove(read_duration(time)?));
    Ok(())
}

/// One move, as Edax writes it in any of its protocols: also `P@f5`, and `@@` or `@@@@` to pass.
pub(super) fn read_move(word: &str) -> Result<Action> {
    if matches!(word, "@@" | "@@@@") {
        return Ok(Action::Pass);
    }
    match Action::read_all(word.to_ascii_lowercase().trim_start_matches("p@")).as_deref() {
        Ok([action]) => Ok(action.clone()),
        _ => bail!("{} is not one move", quoted(word)),
    }
}
