//! A game in progress, whichever game it is. It knows the rules and nothing about searching.

use std::fmt;

use super::catalogue::Variant;
use crate::game::{
    Action, BadPosition, ByColor, Color, GameState, Goal, IllegalMove, Key, Notation, OutOfMoves,
    Outcome, Packing, Piece, PositionKey, Reason, Setup, bit, counted_plies, perft, squares,
};
use crate::platform::cpu::{Portable, dispatch};
use crate::search::{Policy, Score};

pub(crate) trait Game: Send {
    fn duplicate(&self) -> Box<dyn Game>;

    fn variant(&self) -> Variant;

    fn goal(&self) -> Goal;

    /// The game with its goal, as `newgame` takes it.
    fn title(&self) -> String {
        self.goal().title(self.variant().name())
    }

    /// The positions since the draw count began, ending with the present one.
    fn recent(&self) -> Vec<Setup>;

    /// The score for the side to move, if the game ends here.
    fn final_score(&self) -> Score;

    /// Starts again from a position.
    fn set_up(&mut self, position: Setup) -> Result<(), BadPosition>;

    /// Starts again from a board string or a FEN.
    fn set_board(&mut self, text: &str) -> Result<(), BadPosition>;

    fn position(&self) -> Setup;

    /// The first position, and that after each ply.
    fn positions(&self) -> Vec<Setup>;

    /// The position under every symmetry.
    fn images(&self) -> Vec<Setup>;

    /// The position in the form that `set_board` takes.
    fn board_text(&self) -> String;

    /// The first position, unless it is the standard one.
    fn custom_start(&self) -> Option<Setup>;

    fn diagram(&self) -> String;

    /// What stands on a square, by its number in an [`Action`].
    fn piece(&self, square: u8) -> Option<Piece>;

    fn position_key(&self) -> PositionKey;

    /// Starts again from one of the positions with this key, and tells whether there is one.
    fn set_up_from_key(&mut self, key: PositionKey) -> bool;

    /// Each legal move and where it leads, in the order in which they are generated.
    fn successors(&self) -> Vec<(Action, PositionKey)>;

    /// The hash keys of this position under every symmetry.
    fn keys(&self) -> Vec<Key>;

    /// Whether the moves so far have no bearing on the result, through a repetition or a count.
    fn is_fresh(&self) -> bool;

    fn turn(&self) -> Color {
        self.position().turn
    }

    /// How many discs or pieces each side has.
    fn material(&self) -> ByColor<u32> {
        self.position().pieces.map(u64::count_ones)
    }

    fn pieces(&self) -> u32 {
        self.material().black + self.material().white
    }

    fn status(&self) -> Status;

    /// The final count, once a game of Othello is over.
    fn final_discs(&self) -> Option<ByColor<u32>> {
        match self.status() {
            Status::Over(Outcome { reason: Reason::Discs(discs), .. }) => Some(discs),
            _ => None,
        }
    }

    /// The same as the mover's score.
    fn final_margin(&self) -> Option<i32> {
        let discs = self.final_discs()?;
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

    fn play_one(&mut self, color: Option<Color>, action: &Action) -> Result<(), IllegalMove> {
        self.play(color, std::slice::from_ref(action))
    }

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

/// The one implementation of [`Game`].
pub(super) struct TypedGame<P: Notation>(pub(super) Variant, pub(super) GameState<P>);

/// Methods that only call the [`GameState`]'s method of the same name.
macro_rules! forward {
    ($($name:ident($receiver:ty $(, $arg:ident: $type:ty)*) $(-> $result:ty)?;)*) => {
        $(fn $name(self: $receiver $(, $arg: $type)*) $(-> $result)? { self.1.$name($($arg),*) })*
    };
}

impl<P: Notation + Packing + Policy> Game for TypedGame<P> {
    forward! {
        goal(&Self) -> Goal;
        legal(&Self) -> Vec<Action>;
        history(&Self) -> Vec<Action>;
        movers(&Self) -> Vec<Color>;
        last_action(&Self) -> Option<Action>;
        play(&mut Self, color: Option<Color>, actions: &[Action]) -> Result<(), IllegalMove>;
        give_turn(&mut Self, color: Color) -> Result<(), IllegalMove>;
        undo(&mut Self, count: usize) -> Result<(), OutOfMoves>;
        rewind(&mut Self, kept: usize);
        redo(&mut Self, count: usize) -> Result<(), OutOfMoves>;
    }

    fn duplicate(&self) -> Box<dyn Game> {
        Box::new(Self(self.0, self.1.clone()))
    }

    fn variant(&self) -> Variant {
        self.0
    }

    fn set_up(&mut self, position: Setup) -> Result<(), BadPosition> {
        let start = P::from_setup(position).ok_or_else(|| why_impossible::<P>(position))?;
        self.1 = GameState::new(start, self.goal());
        Ok(())
    }

    fn set_board(&mut self, text: &str) -> Result<(), BadPosition> {
        P::read(text).map(|start| self.1 = GameState::new(start, self.goal()))
    }

    fn position(&self) -> Setup {
        self.1.position().setup()
    }

    fn positions(&self) -> Vec<Setup> {
        self.1.line().iter().map(P::setup).collect()
    }

    fn images(&self) -> Vec<Setup> {
        self.1.position().symmetries().iter().map(P::setup).collect()
    }

    fn board_text(&self) -> String {
        self.1.position().to_string()
    }

    fn custom_start(&self) -> Option<Setup> {
        self.1.line().first().filter(|&&start| start != P::START).map(P::setup)
    }

    fn recent(&self) -> Vec<Setup> {
        let line = self.1.line();
        line[self.plies() - counted_plies(line, self.goal())..].iter().map(P::setup).collect()
    }

    fn final_score(&self) -> Score {
        self.1.position().final_score(self.goal())
    }

    fn diagram(&self) -> String {
        self.1.position().diagram()
    }

    fn piece(&self, square: u8) -> Option<Piece> {
        self.1.position().piece(square)
    }

    fn position_key(&self) -> PositionKey {
        PositionKey::of(self.1.position())
    }

    fn set_up_from_key(&mut self, key: PositionKey) -> bool {
        key.position().inspect(|&start| self.1 = GameState::new(start, self.goal())).is_some()
    }

    fn successors(&self) -> Vec<(Action, PositionKey)> {
        let now = self.1.position();
        let successor = |mv| (now.spell(mv), PositionKey::of(&now.after(Portable, mv)));
        now.moves().into_iter().map(successor).collect()
    }

    fn keys(&self) -> Vec<Key> {
        self.1.position().symmetries().iter().map(P::key).collect()
    }

    fn is_fresh(&self) -> bool {
        counted_plies(self.1.line(), self.goal()) == 0
    }

    fn status(&self) -> Status {
        let ongoing = Status::ToMove { turn: self.turn(), material: self.material() };
        self.1.outcome().map_or(ongoing, Status::Over)
    }

    fn moves_ahead(&self) -> u32 {
        self.1.position().moves_ahead()
    }

    fn plies(&self) -> usize {
        self.1.line().len() - 1
    }

    fn perft(&self, depth: u32, interrupted: &dyn Fn() -> bool) -> Option<u64> {
        dispatch!(|cpu| perft(cpu, self.1.position(), depth, interrupted))
    }
}

/// The one impossible thing that a protocol's cells can spell is a man on its crowning row.
fn why_impossible<P: Packing>(position: Setup) -> BadPosition {
    for color in [Color::White, Color::Black] {
        let alone = |square| Setup {
            pieces: ByColor::seen_by(color, bit(square), 0),
            kings: 0,
            turn: color,
        };
        let mut men = squares(position.pieces[color] & !position.kings);
        if let Some(man) = men.find(|&man| P::from_setup(alone(man)).is_none()).map(|it| it + 1) {
            return BadPosition(format!(
                "the {color} man on {man} stands on its crowning row; a king is K{man}"
            ));
        }
    }
    BadPosition(format!("it is no position of {}", P::NAME))
}
