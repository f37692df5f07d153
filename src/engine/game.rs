//! A game in progress, whichever game it is. It knows the rules and nothing about searching.

use std::fmt;

use crate::game::{
    Action, BadPosition, ByColor, Color, GameState, Goal, IllegalMove, Key, Notation, OutOfMoves,
    Outcome, Packing, Piece, PositionKey, Reason, Setup, counted_plies, perft,
};
use crate::platform::cpu::{Portable, dispatch};
use crate::search::{Policy, Score};

pub(crate) trait Game {
    fn duplicate(&self) -> Box<dyn Game>;

    fn goal(&self) -> Goal;

    /// The positions since the draw count began, ending with the present one.
    fn recent(&self) -> Vec<Setup>;

    /// The score for the side to move, if the game ends here.
    fn final_score(&self) -> Score;

    /// Starts again from a position in the game's own notation.
    fn set_up(&mut self, position: &str) -> Result<(), BadPosition>;

    /// The position in the form that `set_up` takes.
    fn position(&self) -> String;

    /// The first position, unless it is the game's usual one.
    fn set_up_position(&self) -> Option<String>;

    fn diagram(&self) -> String;

    /// What stands on a square, by its number in an [`Action`].
    fn piece(&self, square: u8) -> Option<Piece>;

    fn position_key(&self) -> PositionKey;

    /// Starts again from one of the positions with this position key, and tells whether there is one.
    fn set_up_from_key(&mut self, position_key: PositionKey) -> bool;

    /// Each legal move, and where it leads.
    fn successors(&self) -> Vec<(Action, PositionKey)>;

    /// The keys that a search has for the positions with this one's position key.
    fn keys(&self) -> Vec<Key>;

    /// Whether the moves so far have no bearing on the result, through a repetition or a count.
    fn is_fresh(&self) -> bool;

    fn turn(&self) -> Color;

    /// How many discs or pieces each side has.
    fn material(&self) -> ByColor<u32>;

    fn pieces(&self) -> u32;

    fn status(&self) -> Status;

    /// The mover's score in discs, once a game of Othello is over.
    fn final_margin(&self) -> Option<i32> {
        let Status::Over(Outcome { reason: Reason::Discs(discs), .. }) = self.status() else {
            return None;
        };
        Some(self.goal().sign() * (discs[self.turn()] as i32 - discs[!self.turn()] as i32))
    }

    /// A rough count of the mover's turns that will still need thought.
    fn moves_ahead(&self) -> u32;

    fn legal(&self) -> Vec<Action>;

    fn history(&self) -> Vec<Action>;

    /// The length of the history.
    fn plies(&self) -> usize;

    /// Who made each move of the history.
    fn movers(&self) -> Vec<Color>;

    /// The end of the history, without the cost of the rest.
    fn last_action(&self) -> Option<Action>;

    /// Plays all of `actions` or none. `color`, if given, makes the first of them.
    fn play(&mut self, color: Option<Color>, actions: &[Action]) -> Result<(), IllegalMove>;

    /// Makes it `color`'s turn, by way of the other side's forced pass if need be.
    fn give_turn(&mut self, color: Color) -> Result<(), IllegalMove>;

    fn undo(&mut self, count: usize) -> Result<(), OutOfMoves>;

    /// Takes back all plies after the first `kept`.
    fn rewind(&mut self, kept: usize);

    fn redo(&mut self, count: usize) -> Result<(), OutOfMoves>;

    /// The leaves `depth` plies on, unless the count is interrupted.
    fn perft(&self, depth: u32, interrupted: &dyn Fn() -> bool) -> Option<u64>;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Status {
    ToMove {
        turn: Color,
        material: ByColor<u32>,
    },
    /// Finished, or a draw can be claimed.
    Over(Outcome),
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::ToMove { turn, material: ByColor { black, white } } => {
                write!(f, "{turn} to move ({black}-{white})")
            }
            Self::Over(outcome) => outcome.fmt(f),
        }
    }
}

impl<P: Notation + Packing + Policy> Game for GameState<P> {
    fn duplicate(&self) -> Box<dyn Game> {
        Box::new(self.clone())
    }

    fn recent(&self) -> Vec<Setup> {
        self.line()[self.plies() - counted_plies(self.line())..].iter().map(P::setup).collect()
    }

    fn final_score(&self) -> Score {
        self.position().final_score(self.goal())
    }

    fn goal(&self) -> Goal {
        self.goal()
    }

    fn set_up(&mut self, position: &str) -> Result<(), BadPosition> {
        *self = Self::new(P::read(position)?, self.goal());
        Ok(())
    }

    fn position(&self) -> String {
        self.position().to_string()
    }

    fn diagram(&self) -> String {
        self.position().diagram()
    }

    fn set_up_position(&self) -> Option<String> {
        self.line().first().filter(|&&start| start != P::START).map(P::to_string)
    }

    fn piece(&self, square: u8) -> Option<Piece> {
        self.position().piece(square)
    }

    fn position_key(&self) -> PositionKey {
        PositionKey::of(self.position())
    }

    fn set_up_from_key(&mut self, position_key: PositionKey) -> bool {
        position_key.position().inspect(|&start| *self = Self::new(start, self.goal())).is_some()
    }

    fn successors(&self) -> Vec<(Action, PositionKey)> {
        let now = self.position();
        let successor = |mv| (now.spell(mv), PositionKey::of(&now.after(Portable, mv)));
        now.moves().into_iter().map(successor).collect()
    }

    fn keys(&self) -> Vec<Key> {
        self.position().symmetries().iter().map(P::key).collect()
    }

    fn is_fresh(&self) -> bool {
        counted_plies(self.line()) == 0
    }

    fn turn(&self) -> Color {
        self.position().turn()
    }

    fn material(&self) -> ByColor<u32> {
        self.position().material()
    }

    fn pieces(&self) -> u32 {
        self.position().pieces()
    }

    fn status(&self) -> Status {
        let ongoing = Status::ToMove { turn: self.turn(), material: self.material() };
        self.outcome().map_or(ongoing, Status::Over)
    }

    fn moves_ahead(&self) -> u32 {
        self.position().moves_ahead()
    }

    fn legal(&self) -> Vec<Action> {
        self.legal()
    }

    fn history(&self) -> Vec<Action> {
        self.history()
    }

    fn plies(&self) -> usize {
        self.line().len() - 1
    }

    fn movers(&self) -> Vec<Color> {
        self.movers()
    }

    fn last_action(&self) -> Option<Action> {
        self.last_action()
    }

    fn play(&mut self, color: Option<Color>, actions: &[Action]) -> Result<(), IllegalMove> {
        self.play(color, actions)
    }

    fn give_turn(&mut self, color: Color) -> Result<(), IllegalMove> {
        self.give_turn(color)
    }

    fn undo(&mut self, count: usize) -> Result<(), OutOfMoves> {
        self.undo(count)
    }

    fn rewind(&mut self, kept: usize) {
        self.rewind(kept);
    }

    fn redo(&mut self, count: usize) -> Result<(), OutOfMoves> {
        self.redo(count)
    }

    fn perft(&self, depth: u32, interrupted: &dyn Fn() -> bool) -> Option<u64> {
        dispatch!(|cpu| perft(cpu, self.position(), depth, interrupted))
    }
}
