//! Chooses among the book moves of a position, so that games vary.

use rand::seq::IndexedRandom;

use super::graph::{Book, BookMove};
use crate::engine::Game;
use crate::game::Action;
use crate::game::random::Random;

/// The allowance never falls below this part of itself, so that near ties still vary.
const LEAST_ALLOWANCE_DIVISOR: i32 = 2;
/// How much worse than the best move's line another may end. A draw and the narrowest loss in
/// Othello are 200 apart.
const LINE_END_MARGIN: i32 = 70;
/// A line of draughts may go round in a circle.
const MOST_LINE_PLIES: usize = 100;

impl Book {
    /// One of the moves that are within `margin` of the best.
    pub(crate) fn pick(&self, game: &dyn Game, margin: i32, random: &mut Random) -> Option<Action> {
        weighted_choice(&self.candidates(game, margin)?, margin, random)
    }

    /// As `pick`, but with one allowance for the whole game, since small losses add up, and
    /// only among the moves whose lines end about as well as that of the best.
    pub(crate) fn pick_safely(
        &self,
        game: &dyn Game,
        allowance: i32,
        random: &mut Random,
    ) -> Option<Action> {
        self.entry(game.position_key())?;
        let margin = (allowance - self.loss_so_far(game)).max(allowance / LEAST_ALLOWANCE_DIVISOR);
        let mut moves = self.candidates(game, margin)?;
        let best = moves.first()?.to;
        // A score that counts on mistakes may hide a loss to an opponent who knows the line.
        if margin > LINE_END_MARGIN && moves.iter().any(|mv| mv.to != best) {
            let least = self.score_at_line_end(game, &moves[0]) - LINE_END_MARGIN;
            moves.retain(|mv| mv.to == best || self.score_at_line_end(game, mv) >= least);
        }
        weighted_choice(&moves, margin, random)
    }

    fn candidates(&self, game: &dyn Game, margin: i32) -> Option<Vec<BookMove>> {
        let own =
            self.entry(game.position_key()).filter(|own| own.best.is_some() && game.is_fresh())?;
        let mut moves = self.moves(game);
        moves.retain(|mv| mv.source.exact || !own.exact || Some(mv.to) == own.best);
        let least = moves.first()?.score.max(own.score) - if own.exact { 0 } else { margin };
        moves.retain(|mv| mv.score >= least);
        Some(moves)
    }

    /// The score for the side to move where the book ends, if both play its best after `first`.
    fn score_at_line_end(&self, game: &dyn Game, first: &BookMove) -> i32 {
        let line = self.best_play(game, &first.action).take(MOST_LINE_PLIES);
        let scores =
            line.map(|(mover, mv)| if mover == game.turn() { mv.score } else { -mv.score });
        scores.last().unwrap_or(first.score).get()
    }

    /// What the earlier moves of the side to move lost against the best, as far as the book goes.
    pub(super) fn loss_so_far(&self, game: &dyn Game) -> i32 {
        let mut replay = game.duplicate();
        replay.rewind(0);
        let loss = |action: &Action| {
            let (moves, turn) = (self.moves(&*replay), replay.turn());
            let played = moves.iter().find(|mv| mv.action == *action)?;
            replay.play_one(None, action).ok()?;
            Some(if turn == game.turn() { moves[0].score.get() - played.score.get() } else { 0 })
        };
        game.history().iter().map_while(loss).fold(0, i32::saturating_add)
    }
}

/// The chance falls with the loss, to a quarter at the margin. Moves that are the same but for a
/// symmetry share one chance.
fn weighted_choice(moves: &[BookMove], margin: i32, random: &mut Random) -> Option<Action> {
    let chance = |mv: &BookMove| {
        let loss = f64::from(moves[0].score.get() - mv.score.get()) / f64::from(margin.max(1));
        0.25_f64.powf(loss) / moves.iter().filter(|it| it.to == mv.to).count() as f64
    };
    moves.choose_weighted(random, chance).ok().map(|mv| mv.action.clone())
}
