//! The three algorithms of the textbooks. `docs/algorithms.md` leads from here to the full search.
//!
//! Each looks exactly `depth` plies ahead and tries the moves in the order of their generation.
//! There is no table, and nothing is reduced or extended. All three find the same score.

use super::brake::{Counter, Stopped};
use super::policy::{Evaluator, Policy};
use super::request::Depth;
use super::score::Score;
use crate::game::{Color, Goal};
use crate::platform::cpu::Portable;

pub(super) struct Textbook<'a, E> {
    pub(super) evaluator: &'a E,
    pub(super) goal: Goal,
    pub(super) counter: Counter<'a>,
    /// How far the first call looks ahead from the root.
    pub(super) horizon: Depth,
    /// Whether any line was cut off before the game's end.
    pub(super) has_guessed: bool,
}

enum Visit<P> {
    /// The score for the side to move.
    Leaf(Score),
    Children(Vec<P>),
}

impl<E> Textbook<'_, E> {
    /// The score for `max`, who takes the highest score where the opponent takes the lowest.
    pub(super) fn minimax<P>(
        &mut self,
        position: &P,
        depth: Depth,
        max: Color,
    ) -> Result<Score, Stopped>
    where
        P: Policy,
        E: Evaluator<P>,
    {
        let is_max = position.turn() == max;
        let children = match self.visit(position, depth)? {
            Visit::Leaf(score) => return Ok(if is_max { score } else { -score }),
            Visit::Children(children) => children,
        };
        let mut best = if is_max { -Score::INFINITY } else { Score::INFINITY };
        for child in &children {
            let score = self.minimax(child, depth - 1, max)?;
            best = if is_max { best.max(score) } else { best.min(score) };
        }
        Ok(best)
    }

    /// The score for the side to move. One side's gain is the other's loss, so both can maximise.
    pub(super) fn negamax<P>(&mut self, position: &P, depth: Depth) -> Result<Score, Stopped>
    where
        P: Policy,
        E: Evaluator<P>,
    {
        let children = match self.visit(position, depth)? {
            Visit::Leaf(score) => return Ok(score),
            Visit::Children(children) => children,
        };
        let mut best = -Score::INFINITY;
        for child in &children {
            best = best.max(-self.negamax(child, depth - 1)?);
        }
        Ok(best)
    }

    /// Negamax that knows what each side has elsewhere: the mover is sure of `alpha`, and the
    /// opponent can keep the score down to `beta`. A score outside them is only a bound.
    pub(super) fn alphabeta<P>(
        &mut self,
        position: &P,
        depth: Depth,
        mut alpha: Score,
        beta: Score,
    ) -> Result<Score, Stopped>
    where
        P: Policy,
        E: Evaluator<P>,
    {
        let children = match self.visit(position, depth)? {
            Visit::Leaf(score) => return Ok(score),
            Visit::Children(children) => children,
        };
        for child in &children {
            alpha = alpha.max(-self.alphabeta(child, depth - 1, -beta, -alpha)?);
            if alpha >= beta {
                // The opponent will not allow this position, whatever the other moves are worth.
                break;
            }
        }
        Ok(alpha)
    }

    /// Counts the node, and scores it if the game or the search ends here.
    fn visit<P>(&mut self, position: &P, depth: Depth) -> Result<Visit<P>, Stopped>
    where
        P: Policy,
        E: Evaluator<P>,
    {
        self.counter.add(1)?;
        let moves = position.moves();
        Ok(if moves.is_empty() {
            Visit::Leaf(position.final_score(self.goal).delayed(self.horizon - depth))
        } else if depth == 0 {
            self.has_guessed = true;
            Visit::Leaf(self.evaluator.evaluate(
                Portable,
                position,
                &self.evaluator.state(position),
            ))
        } else {
            Visit::Children(moves.into_iter().map(|mv| position.after(Portable, mv)).collect())
        })
    }
}
