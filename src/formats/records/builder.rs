//! A game as it was written, before the rules have seen it.

use anyhow::Error;

use super::notes::Note;
use super::record::Tags;
use super::results::points;
use crate::engine::Variant;
use crate::game::{Action, Color, Setup};

#[derive(Default)]
pub(super) struct RecordBuilder {
    /// Where the file does not say, the position and the moves tell.
    pub(super) variant: Option<Variant>,
    /// Whether a `Variant` tag gave the game. It outranks a `GameType`, which sites misuse.
    pub(super) is_named: bool,
    /// Why the `GameType` cannot be played.
    pub(super) unsupported: Option<Error>,
    pub(super) is_losing: bool,
    pub(super) start: Option<Start>,
    /// The main line. Each move has its colour, if the format gives one.
    pub(super) moves: Vec<(Option<Color>, Written)>,
    /// Each follows so many of `moves`.
    pub(super) notes: Vec<(usize, WrittenNote)>,
    pub(super) tags: Tags,
    /// The names of the first mover and the other, in a file that knows no colours.
    pub(super) players: [Option<String>; 2],
    /// A result such as `2-0` or `34-30`, with the first mover's points first.
    pub(super) points: Option<(f64, f64)>,
    pub(super) result_text: Option<String>,
    /// The text of the last move, if that may be a result such as `4-6` instead.
    pub(super) possible_result: Option<String>,
}

pub(super) enum Start {
    /// A board string or a FEN, which can be read only once the game is known.
    Text(String),
    Othello(Setup),
}

#[derive(Clone)]
pub(super) enum Written {
    Action(Action),
    /// A draughts move such as `c3-d4`: each square's column, and its row from White's side.
    Algebraic {
        squares: Vec<(u8, u8)>,
        has_colon: bool,
    },
    /// PDN's `/FEN "..."/`, which changes the position.
    SetUp(String),
}

pub(super) enum WrittenNote {
    Plain(Note),
    /// A move of a variation, and its text.
    Move(Written, String),
}

impl RecordBuilder {
    pub(super) fn othello(tags: Tags) -> Self {
        Self { variant: Some(Variant::Othello), tags, ..Self::default() }
    }

    pub(super) fn add(&mut self, color: Option<Color>, action: Action) {
        self.moves.push((color, Written::Action(action)));
    }

    pub(super) fn note(&mut self, note: Note) {
        self.notes.push((self.moves.len(), WrittenNote::Plain(note)));
    }

    /// The first result holds, so a tag outranks what follows the moves.
    pub(super) fn add_result(&mut self, text: &str) {
        if self.result_text.is_none()
            && let Some(points) = points(text.trim())
        {
            // `0-0` is a game that both sides forfeited.
            self.points = Some(points).filter(|(first, second)| first + second > 0.0);
            self.result_text = Some(text.trim().into());
        }
    }

    /// Whether the game is a kind of draughts, or `None` if nothing tells yet.
    pub(super) fn is_draughts(&self) -> Option<bool> {
        let by_move = self.moves.first().map(|(_, written)| {
            !matches!(written, Written::Action(Action::Place(_) | Action::Pass))
        });
        let by_start = || match self.start.as_ref()? {
            // A colon after a semicolon is of OBF's scores, and not of a FEN.
            Start::Text(text) => {
                Some(text.chars().take(80).find(|c| ":;".contains(*c)) == Some(':'))
            }
            Start::Othello(_) => Some(false),
        };
        self.variant.map(Variant::is_draughts).or_else(by_start).or(by_move)
    }
}
