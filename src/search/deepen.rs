//! The root of the search: one depth after another, each in aspiration windows.

use super::brake::Stopped;
use super::policy::{Evaluator, Policy};
use super::request::{Depth, Line};
use super::score::Score;
use super::worker::{Window, Worker};
use crate::cpu::Cpu;

/// Shallower scores swing too much to aim a window at.
const FIRST_ASPIRATION_DEPTH: Depth = 4;

/// The root's moves, best first, as far as they have been searched.
pub(super) struct Ranking<P: Policy> {
    position: P,
    /// One for each legal move. Only the first `wanted` have a meaningful score.
    lines: Vec<Line<P::Move>>,
    wanted: usize,
    /// The last depth that was finished.
    pub(super) depth: Depth,
}

impl<P: Policy> Ranking<P> {
    /// `None` if the game is over.
    pub(super) fn new(position: P, wanted: usize) -> Option<Self> {
        let unsearched =
            |mv| Line { mv, sequel: Vec::new(), score: Score::DRAW, exact: false, depth: 0 };
        let lines: Vec<_> = position.moves().into_iter().map(unsearched).collect();
        let wanted = wanted.max(1).min(lines.len());
        (wanted > 0).then_some(Self { position, lines, wanted, depth: 0 })
    }

    pub(super) fn best(&self) -> &Line<P::Move> {
        &self.lines[0]
    }

    pub(super) fn others(&self) -> &[Line<P::Move>] {
        &self.lines[1..self.wanted]
    }

    /// Whether more depth would change nothing: all is proven, and no win can be much shorter.
    pub(super) fn is_settled(&self) -> bool {
        let is_near =
            |line: &Line<_>| line.score.plies_to_end().is_none_or(|end| end <= self.depth);
        self.lines[..self.wanted].iter().all(|line| line.exact && is_near(line))
    }

    /// Searches to `depth`. If that is cut short, a single best line keeps what was learnt, unless
    /// it is a loss that an unsearched move may avoid. Several lines stay as they were, since scores
    /// of two depths cannot be ranked.
    pub(super) fn deepen<E: Evaluator<P>>(
        &mut self,
        worker: &mut Worker<P, E, impl Cpu>,
        depth: Depth,
    ) -> Result<(), Stopped> {
        let before = self.lines.clone();
        let outcome = (0..self.wanted).try_for_each(|rank| self.aspire(worker, rank, depth));
        if outcome.is_ok() {
            self.depth = depth;
            self.lines[..self.wanted].sort_by_key(|line| -line.score);
            for line in &mut self.lines[..self.wanted] {
                line.exact = self.position.is_proof(line.score, depth);
            }
        } else if self.wanted > 1 || self.best().score <= -Score::SLOWEST_WIN {
            self.lines = before;
        }
        outcome
    }

    /// Finds the best of the moves from `rank` on, widening the window until its score is inside.
    fn aspire<E: Evaluator<P>>(
        &mut self,
        worker: &mut Worker<P, E, impl Cpu>,
        rank: usize,
        depth: Depth,
    ) -> Result<(), Stopped> {
        let within_range = |score: Score| score.clamp(-Score::INFINITY, Score::INFINITY);
        let mut margin = P::ASPIRATION;
        let mut window = Window { alpha: -Score::INFINITY, beta: Score::INFINITY };
        if depth >= FIRST_ASPIRATION_DEPTH && self.depth > 0 {
            let expected = self.lines[rank].score;
            window = Window { alpha: expected - margin, beta: expected + margin };
        }
        loop {
            let score = self.search_window(worker, rank, window, depth)?;
            margin *= 2;
            if score <= window.alpha {
                window.alpha = within_range(score - margin);
            } else if score >= window.beta {
                window.beta = within_range(score + margin);
            } else {
                return Ok(());
            }
        }
    }

    /// Moves each line that beats those before it up to `rank`, and returns the best score.
    fn search_window<E: Evaluator<P>>(
        &mut self,
        worker: &mut Worker<P, E, impl Cpu>,
        rank: usize,
        mut window: Window,
        depth: Depth,
    ) -> Result<Score, Stopped> {
        let (mut best_score, choices) = (-Score::INFINITY, self.lines.len());
        for index in rank..choices {
            let mv = self.lines[index].mv;
            let (score, sequel) = worker.root_move(mv, (index - rank, choices), window, depth)?;
            best_score = best_score.max(score);
            if score > window.alpha {
                // Until the other moves are searched, only a win is sure to be the result.
                let exact = score > Score::DRAW && self.position.is_proof(score, 0);
                self.lines[index] = Line { mv, sequel, score, exact, depth };
                self.lines[rank..=index].rotate_right(1);
                window.alpha = score;
                if score >= window.beta {
                    break;
                }
            }
        }
        Ok(best_score)
    }
}
