//! A game as it was written, and replaying it by the rules.

use anyhow::{Context, Error, Result, anyhow};

use super::record::{Decision, GameRecord, Tags};
use crate::engine::{Game, Variant};
use crate::game::{Action, Color, Goal, Setup};

#[derive(Default)]
pub(super) struct RecordBuilder {
    /// Where the file does not say, the position and the moves tell.
    pub(super) variant: Option<Variant>,
    pub(super) is_losing: bool,
    pub(super) start: Option<Start>,
    /// Each with its colour, if the format gives one.
    pub(super) moves: Vec<(Option<Color>, Written)>,
    pub(super) tags: Tags,
    /// A result such as `2-0` or `34-30`, with the first mover's points first.
    pub(super) points: Option<(f64, f64)>,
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
    Algebraic(Vec<(u8, u8)>),
}

/// How many moves could be played, and why no more.
type Failure = (usize, Error);

impl RecordBuilder {
    pub(super) fn othello(tags: Tags) -> Self {
        Self { variant: Some(Variant::Othello), tags, ..Self::default() }
    }

    pub(super) fn add(&mut self, color: Option<Color>, action: Action) {
        self.moves.push((color, Written::Action(action)));
    }

    /// Whether the game is a kind of draughts, or `None` if nothing tells yet.
    pub(super) fn is_draughts(&self) -> Option<bool> {
        let by_move = self.moves.first().map(|(_, written)| {
            !matches!(written, Written::Action(Action::Place(_) | Action::Pass))
        });
        let by_start = self.start.as_ref().map(|start| match start {
            // A colon after a semicolon is of OBF's scores, and not of a FEN.
            Start::Text(text) => text.split(';').next().is_some_and(|it| it.contains(':')),
            Start::Othello(_) => false,
        });
        self.variant.map(Variant::is_draughts).or(by_start).or(by_move)
    }

    /// A record that is legal in several games is taken for the `likely` one.
    pub(super) fn replay(self, likely: Variant) -> Result<GameRecord> {
        let has_two_points = self
            .points
            .is_some_and(|(first, second)| first + second > 1.0 && first + second <= 2.0);
        let is_draughts = self.is_draughts().unwrap_or(has_two_points || likely.is_draughts());
        let fits =
            |it: &Variant| self.variant.map_or(it.is_draughts() == is_draughts, |own| own == *it);
        let variants =
            std::iter::once(likely).chain(Variant::ALL.into_iter().filter(|&it| it != likely));
        // Best is a legal game, then one from the usual start; or else the one that got furthest.
        let attempts = variants.filter(fits).map(|variant| self.replay_as(variant));
        let best = attempts.min_by_key(|attempt| match attempt {
            Ok(game) => (0, usize::from(game.custom_start().is_some())),
            Err((played, _)) => (1, usize::MAX - played),
        });
        let game = best.context("it is of no game")?.map_err(|(_, cause)| cause)?;
        let variant = game.variant();
        let result = self.points.map(|(first, second)| {
            let is_discs = !variant.is_draughts() && first + second > 2.0;
            let sign = if is_discs { game.goal().sign() } else { 1 };
            Decision::by_lead(variant.start().turn, f64::from(sign) * (first - second))
        });
        Ok(GameRecord { game, tags: Tags { result: result.or(self.tags.result), ..self.tags } })
    }

    fn replay_as(&self, variant: Variant) -> Result<Box<dyn Game>, Failure> {
        let mut game = variant.game(Goal::losing_if(self.is_losing));
        let started = match &self.start {
            None => Ok(()),
            Some(Start::Text(text)) => game.set_board(text),
            Some(Start::Othello(discs)) if !variant.is_draughts() => game.set_up(*discs),
            // The tags contradict each other, and the FEN reader says what it expects.
            Some(Start::Othello(discs)) => game.set_board(&Variant::Othello.write_position(*discs)),
        };
        started.map_err(|cause| (0, cause.into()))?;
        for (number, (color, written)) in (1..).zip(&self.moves) {
            let played = match written {
                Written::Action(action) => game.play_one(*color, action),
                Written::Algebraic(squares) => game.play(*color, &[numbered(squares, variant)]),
            };
            played.map_err(|cause| (number, anyhow!("move {number}: {cause}")))?;
        }
        Ok(game)
    }
}

/// A square that the board lacks gets the number 0, which the rules refuse.
fn numbered(squares: &[(u8, u8)], variant: Variant) -> Action {
    let size = variant.board_size();
    let number = |&(column, row): &(u8, u8)| {
        let is_on_board = usize::from(column.max(row)) < size;
        is_on_board.then(|| variant.square_at(size - 1 - usize::from(row), column.into()))?
    };
    let route = squares.iter().map(|square| number(square).unwrap_or(0)).collect();
    Action::Travel { route, victims: Vec::new() }
}
