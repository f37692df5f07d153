//! Edax's `force`: an opening that the engine follows, in whichever orientation it is played.

use anyhow::Result;

use crate::engine::Game;
use crate::game::{Action, PositionKey, Setup};

#[derive(Default)]
pub(super) struct ForcedOpening(Vec<Step>);

struct Step {
    position: Setup,
    action: Action,
    from: PositionKey,
    to: PositionKey,
}

impl ForcedOpening {
    /// The line of `moves` from the first position of `game`.
    pub(super) fn new(game: &dyn Game, moves: &[Action]) -> Result<Self> {
        let mut game = game.duplicate();
        game.rewind(0);
        game.play(None, moves)?;
        // The history also has the passes that were left out.
        let line = game.history();
        game.rewind(0);
        let step = |action| {
            let (position, from) = (game.position(), game.position_key());
            game.play_one(None, &action)?;
            Ok(Step { position, action, from, to: game.position_key() })
        };
        line.into_iter().map(step).collect::<Result<_>>().map(Self)
    }

    pub(super) fn next_move(&self, game: &dyn Game) -> Option<Action> {
        let step = self.0.iter().find(|step| step.from == game.position_key())?;
        if step.position == game.position() {
            return Some(step.action.clone());
        }
        game.successors().into_iter().find(|(_, to)| *to == step.to).map(|(action, _)| action)
    }
}
