//! The root of the search: one depth after another, each in aspiration windows.

use super::brake::{Counter, Stopped};
use super::policy::Policy;
use super::request::{Depth, Line};
use super::score::{Score, Window};

/// Shallower scores swing too much to aim a window at.
const FIRST_ASPIRATION_DEPTH: Depth = 4;

/// One go over the root's moves.
#[derive(Clone, Copy)]
pub(crate) struct Pass {
    pub(crate) depth: Depth,
    /// Whether all its scores are proofs.
    pub(crate) is_exact: bool,
}

/// A move of the root, as it is put to a search.
#[derive(Clone, Copy)]
pub(crate) struct Trial<M> {
    pub(crate) mv: M,
    /// How many of the root's `choices` moves came before it.
    pub(crate) tried: usize,
    pub(crate) choices: usize,
    pub(crate) window: Window,
    /// Its last known score.
    pub(crate) expected: Score,
}

/// What scores the root's moves: the general search, or a game's solver.
pub(crate) trait RootSearch<'a, M> {
    /// Outside the window the score is a bound. Inside, it comes with the play that follows.
    fn root_move(&mut self, trial: Trial<M>, depth: Depth) -> Result<(Score, Vec<M>), Stopped>;

    fn counter(&mut self) -> &mut Counter<'a>;
}

/// The root's moves, best first, as far as they have been searched.
pub(super) struct Ranking<P: Policy> {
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
        (wanted > 0).then_some(Self { lines, wanted, depth: 0 })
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

    /// Makes a move whose result was proven in another way the best line.
    pub(super) fn take_proof(&mut self, mv: P::Move, score: Score) {
        let best = &mut self.lines[0];
        if mv != best.mv {
            best.sequel.clear();
        }
        (best.mv, best.score, best.exact) = (mv, score, true);
    }

    /// Searches to `depth`. If that is cut short, a single best line keeps what was learnt, unless
    /// it is a loss that an unsearched move may avoid. Several lines stay as they were, since scores
    /// of two depths cannot be ranked.
    pub(super) fn deepen(
        &mut self,
        search: &mut dyn RootSearch<P::Move>,
        Pass { depth, is_exact }: Pass,
    ) -> Result<(), Stopped> {
        let before = self.lines.clone();
        let outcome = (0..self.wanted).try_for_each(|rank| self.aspire(search, rank, depth));
        if outcome.is_ok() {
            self.depth = depth;
            self.lines[..self.wanted].sort_by_key(|line| -line.score);
            for line in &mut self.lines[..self.wanted] {
                line.exact = is_exact || P::is_proof(line.score);
            }
        } else if self.wanted > 1 || self.best().score <= -Score::SLOWEST_WIN {
            self.lines = before;
        }
        outcome
    }

    /// Finds the best of the moves from `rank` on, widening the window until its score is inside.
    fn aspire(
        &mut self,
        search: &mut dyn RootSearch<P::Move>,
        rank: usize,
        depth: Depth,
    ) -> Result<(), Stopped> {
        let within_range = |score: Score| score.clamp(-Score::INFINITY, Score::INFINITY);
        let mut margin = P::ASPIRATION;
        let mut window = Window::FULL;
        if depth >= FIRST_ASPIRATION_DEPTH && self.depth > 0 {
            let expected = self.lines[rank].score;
            window = Window { alpha: expected - margin, beta: expected + margin };
        }
        loop {
            let score = self.search_window(search, rank, window, depth)?;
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
    fn search_window(
        &mut self,
        search: &mut dyn RootSearch<P::Move>,
        rank: usize,
        mut window: Window,
        depth: Depth,
    ) -> Result<Score, Stopped> {
        let (mut best_score, choices) = (-Score::INFINITY, self.lines.len());
        for index in rank..choices {
            let Line { mv, score: expected, .. } = self.lines[index];
            let trial = Trial { mv, tried: index - rank, choices, window, expected };
            let (score, sequel) = search.root_move(trial, depth)?;
            best_score = best_score.max(score);
            if score > window.alpha {
                // Until the other moves are searched, only a win is sure to be the result.
                let exact = score > Score::DRAW && P::is_proof(score);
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
