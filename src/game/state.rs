//! A game as it was played: its positions and moves, with undo, redo and the draw rules.

use thiserror::Error;

use super::{
    Action, Color, Goal, Notation, Objection, Outcome, Reason, counted_plies, is_third_repetition,
};
use crate::platform::cpu::Portable;
use crate::platform::text::joined;

#[derive(Clone, Debug)]
pub(crate) struct GameState<P: Notation> {
    goal: Goal,
    /// One more than `plies`: the start, then the position after each.
    positions: Vec<P>,
    plies: Vec<Ply<P>>,
    /// How many plies stand on the board. Those beyond were undone and can be redone.
    played: usize,
}

#[derive(Clone, Copy, Debug)]
struct Ply<P: Notation> {
    mv: P::Move,
    /// A forced pass that was left out. It comes and goes with the move after it.
    implied: bool,
}

#[derive(Debug, Error)]
pub(crate) enum IllegalMove {
    #[error("the game is over: {0}")]
    GameOver(Outcome),
    #[error("it is {turn}'s turn; legal moves: {}", joined(.legal, " "))]
    OutOfTurn { turn: Color, legal: Vec<Action> },
    #[error("illegal move {action}: {why}; legal moves: {}", joined(.legal, " "))]
    Refused { action: Action, why: String, legal: Vec<Action> },
    #[error("ambiguous capture: write {}", joined(.0, " or "))]
    Ambiguous(Vec<Action>),
    #[error("move {number} of the list: {cause}")]
    InList { number: usize, cause: Box<IllegalMove> },
}

#[derive(Debug, Error)]
#[error("cannot {verb} {wanted}: there {} to {verb}", match .available {
    0 => "is no move".to_owned(),
    1 => "is only 1 move".to_owned(),
    n => format!("are only {n} moves"),
})]
pub(crate) struct OutOfMoves {
    verb: &'static str,
    wanted: usize,
    available: usize,
}

impl<P: Notation> GameState<P> {
    pub(crate) fn new(start: P, goal: Goal) -> Self {
        Self { goal, positions: vec![start], plies: Vec::new(), played: 0 }
    }

    pub(crate) fn goal(&self) -> Goal {
        self.goal
    }

    pub(crate) fn position(&self) -> &P {
        &self.positions[self.played]
    }

    /// The positions from the start to the present one.
    pub(crate) fn line(&self) -> &[P] {
        &self.positions[..=self.played]
    }

    pub(crate) fn history(&self) -> Vec<Action> {
        let plies = self.plies[..self.played].iter().zip(&self.positions);
        plies.map(|(ply, position)| position.spell(ply.mv)).collect()
    }

    /// Who made each move of the history.
    pub(crate) fn movers(&self) -> Vec<Color> {
        self.positions[..self.played].iter().map(P::turn).collect()
    }

    pub(crate) fn last_action(&self) -> Option<Action> {
        let last = self.played.checked_sub(1)?;
        Some(self.positions[last].spell(self.plies[last].mv))
    }

    pub(crate) fn legal(&self) -> Vec<Action> {
        legal(self.position())
    }

    /// The result, or the draw that can be claimed. A win outranks a draw.
    pub(crate) fn outcome(&self) -> Option<Outcome> {
        let now = self.position();
        if now.moves().is_empty() {
            return Some(now.outcome(self.goal));
        }
        let limit = now.draw_limit(self.goal)?;
        let reason = if is_third_repetition(self.line(), self.goal) {
            Reason::Repetition
        } else if counted_plies(self.line(), self.goal) >= limit as usize {
            Reason::MoveCount { plies: limit }
        } else {
            Reason::MoveCount { plies: P::special_draw(self.line(), self.goal)? }
        };
        Some(Outcome { winner: None, reason })
    }

    /// Plays all of `actions` or none. `color`, if given, makes the first of them.
    pub(crate) fn play(
        &mut self,
        mut color: Option<Color>,
        actions: &[Action],
    ) -> Result<(), IllegalMove> {
        if let [action] = actions
            && color.is_none_or(|color| color == self.position().turn())
            && self.play_plain(action)
        {
            return Ok(());
        }
        let mut sequel = Self::new(*self.position(), self.goal);
        for (number, action) in (1..).zip(actions) {
            sequel.play_one(color.take(), action).map_err(|cause| match actions.len() {
                1 => cause,
                _ => IllegalMove::InList { number, cause: Box::new(cause) },
            })?;
        }
        sequel.plies.into_iter().for_each(|ply| self.push(ply));
        Ok(())
    }

    /// Makes it `color`'s turn, by way of the other side's forced pass if need be.
    pub(crate) fn give_turn(&mut self, color: Color) -> Result<(), IllegalMove> {
        let now = *self.position();
        if now.turn() == color || now.moves().is_empty() || self.imply_pass() {
            return Ok(());
        }
        Err(IllegalMove::OutOfTurn { turn: now.turn(), legal: legal(&now) })
    }

    pub(crate) fn undo(&mut self, count: usize) -> Result<(), OutOfMoves> {
        let earlier = (0..=self.played).rev().filter(|&played| self.can_rest_at(played));
        self.played = nth_stop(earlier, count, "undo")?;
        Ok(())
    }

    /// Takes back all plies after the first `kept`, even if that parts a move from its implied pass.
    pub(crate) fn rewind(&mut self, kept: usize) {
        self.played = self.played.min(kept);
    }

    pub(crate) fn redo(&mut self, count: usize) -> Result<(), OutOfMoves> {
        let later = (self.played..=self.plies.len()).filter(|&played| self.can_rest_at(played));
        self.played = nth_stop(later, count, "redo")?;
        Ok(())
    }

    fn can_rest_at(&self, played: usize) -> bool {
        // After `rewind`, the game may stand between an implied pass and its move.
        played == 0 || played == self.played || !self.plies[played - 1].implied
    }

    /// Plays a placement or a draughts move that is legal as it stands. This usual case must be
    /// quick, as whole collections are replayed.
    fn play_plain(&mut self, action: &Action) -> bool {
        let mv = self.position().interpret(action).ok().filter(|&mv| Some(mv) != P::PASS);
        mv.inspect(|&mv| self.push(Ply { mv, implied: false })).is_some()
    }

    fn play_one(&mut self, color: Option<Color>, action: &Action) -> Result<(), IllegalMove> {
        if self.position().moves().is_empty() {
            // GTP controllers end a game with two passes, whatever the rules say.
            if *action == Action::Pass && P::PASS.is_some() {
                return Ok(());
            }
            return Err(IllegalMove::GameOver(self.position().outcome(self.goal)));
        }
        match color {
            Some(color) => self.give_turn(color)?,
            None if *action != Action::Pass => _ = self.imply_pass(),
            None => {}
        }
        let mv = self.position().interpret(action).map_err(|objection| match objection {
            Objection::Ambiguous(choices) => IllegalMove::Ambiguous(choices),
            Objection::Illegal(why) => {
                IllegalMove::Refused { action: action.clone(), why, legal: self.legal() }
            }
        })?;
        self.push(Ply { mv, implied: false });
        Ok(())
    }

    /// Passes if the mover has to, and tells whether it did.
    fn imply_pass(&mut self) -> bool {
        let forced = P::PASS.filter(|&pass| self.position().moves() == [pass]);
        forced.inspect(|&mv| self.push(Ply { mv, implied: true })).is_some()
    }

    fn push(&mut self, ply: Ply<P>) {
        let next = self.position().after(Portable, ply.mv);
        self.plies.truncate(self.played);
        self.plies.push(ply);
        self.played += 1;
        self.positions.truncate(self.played);
        self.positions.push(next);
    }
}

fn legal<P: Notation>(position: &P) -> Vec<Action> {
    let mut actions: Vec<_> = position.moves().into_iter().map(|mv| position.spell(mv)).collect();
    actions.sort();
    actions
}

/// The stop `count` steps along; the first of `stops` is where the game stands.
fn nth_stop(
    stops: impl Iterator<Item = usize> + Clone,
    count: usize,
    verb: &'static str,
) -> Result<usize, OutOfMoves> {
    let found = stops.clone().nth(count);
    found.ok_or_else(|| OutOfMoves { verb, wanted: count, available: stops.skip(1).count() })
}
