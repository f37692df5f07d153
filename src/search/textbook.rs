//! The three algorithms of the textbooks. `docs/algorithms.md` leads from here to the full search.
//!
//! Each looks exactly `depth` plies ahead and tries the moves in the order of their generation.
//! There is no TT, and nothing is reduced or extended. All three find the same score.

use super::clock::SearchClock;
use super::limits::{Algorithm, Limits};
use super::policy::{Evaluator, Policy};
use super::report::{PvLine, Report};
use super::root::Root;
use super::score::{Depth, MAX_DEPTH, Score};
use super::stop::{NodeCounter, StopFlag, Stopped};
use crate::game::Color;
use crate::platform::cpu::Portable;

struct Textbook<'a, P, E> {
    root: &'a Root<'a, P, E>,
    counter: NodeCounter<'a>,
    /// The depth of the root.
    horizon: Depth,
    /// Whether any line reached the horizon before the game's end.
    has_evaluated: bool,
}

enum Visit<P> {
    /// The score for the side to move.
    Leaf(Score),
    Children(Vec<P>),
}

impl<P: Policy, E: Evaluator<P>> Textbook<'_, P, E> {
    /// The score for `max`, who takes the highest score where the opponent takes the lowest.
    fn minimax(&mut self, position: &P, depth: Depth, max: Color) -> Result<Score, Stopped> {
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
    fn negamax(&mut self, position: &P, depth: Depth) -> Result<Score, Stopped> {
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
    fn alphabeta(
        &mut self,
        position: &P,
        depth: Depth,
        mut alpha: Score,
        beta: Score,
    ) -> Result<Score, Stopped> {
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
    fn visit(&mut self, position: &P, depth: Depth) -> Result<Visit<P>, Stopped> {
        self.counter.add(1)?;
        let (moves, Root { goal, evaluator, .. }) = (position.moves(), self.root);
        Ok(if moves.is_empty() {
            Visit::Leaf(position.final_score(*goal).delayed(self.horizon - depth))
        } else if depth == 0 {
            self.has_evaluated = true;
            Visit::Leaf(evaluator.evaluate_from_scratch(Portable, position))
        } else {
            Visit::Children(moves.into_iter().map(|mv| position.after(Portable, mv)).collect())
        })
    }

    /// The best `count` root moves, best first.
    fn search_root(
        &mut self,
        algorithm: Algorithm,
        depth: Depth,
        count: usize,
    ) -> Result<Vec<PvLine<P::Move>>, Stopped> {
        let (position, mut lines) = (self.root.position(), Vec::<PvLine<_>>::new());
        (self.horizon, self.has_evaluated) = (depth, false);
        for mv in position.moves() {
            let child = &position.after(Portable, mv);
            let alpha = lines.get(count - 1).map_or(-Score::INFINITY, |line| line.score);
            let score = match algorithm {
                Algorithm::Minimax => self.minimax(child, depth - 1, position.turn())?,
                Algorithm::Negamax => -self.negamax(child, depth - 1)?,
                Algorithm::AlphaBeta => {
                    -self.alphabeta(child, depth - 1, -Score::INFINITY, -alpha)?
                }
            };
            let place = lines.partition_point(|line| line.score >= score);
            lines.insert(place, PvLine::single(mv, score, false, depth));
        }
        lines.truncate(count);
        for line in &mut lines {
            // These algorithms know no draw rule, so a win counts only where none could come first.
            line.exact = match self.root.node.plies_left() {
                None => !self.has_evaluated || P::is_proof(line.score),
                Some(left) => {
                    self.root.twice_seen.is_empty()
                        && line.score.plies_to_end().is_some_and(|end| end <= left as i32)
                }
            };
        }
        Ok(lines)
    }
}

/// With only a depth as its limit, this is one search to that depth. With any other, it deepens
/// step by step, so as to have a move when the limit comes.
pub(crate) fn textbook_search<P: Policy, E: Evaluator<P>>(
    algorithm: Algorithm,
    root: &Root<P, E>,
    limits: Limits,
    clock: &dyn SearchClock,
    progress: &mut dyn FnMut(Report<P::Move>),
) -> Option<Report<P::Move>> {
    let stop = &StopFlag::new(limits, clock);
    let new_search =
        || Textbook { root, counter: NodeCounter::new(stop), horizon: 0, has_evaluated: false };
    let (mut search, mut finished) = (new_search(), None);
    let first = limits.depth.filter(|_| limits.time.is_none() && limits.nodes.is_none());
    for depth in first.unwrap_or(1)..=limits.depth.unwrap_or(MAX_DEPTH) {
        let Ok(lines) = search.search_root(algorithm, depth, limits.lines()) else { break };
        let is_stopped = search.counter.poll().is_err();
        let report = Report::of(finished.insert(lines).clone(), stop.nodes(), clock.elapsed())?;
        let is_late = limits.time.is_some_and(|budget| report.time >= budget.soft);
        let is_proven = report.lines().all(|line| line.exact);
        progress(report);
        if is_stopped || is_late || is_proven {
            break;
        }
    }
    let nodes = search.counter.total();
    let lines = finished.or_else(|| new_search().search_root(algorithm, 1, limits.lines()).ok())?;
    Report::of(lines, nodes, clock.elapsed())
}
