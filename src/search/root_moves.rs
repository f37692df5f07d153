//! The root moves, and one iteration over them: aspiration windows and MultiPV.

use super::limits::Limits;
use super::policy::Policy;
use super::report::PvLine;
use super::score::{Depth, MAX_DEPTH, Score, Window};
use super::stop::{NodeCounter, Stopped};

/// Shallower scores swing too much for an aspiration window.
const ASPIRATION_MIN_DEPTH: Depth = 4;

/// One search of all the root moves.
#[derive(Clone, Copy)]
pub(crate) struct Iteration {
    pub(crate) depth: Depth,
    /// How sure its scores are, in percent, if it searches to the end of the game.
    pub(crate) confidence: Option<u8>,
    /// How many more such iterations lead to an exact score.
    pub(crate) steps_to_proof: Option<i32>,
}

impl Iteration {
    pub(super) fn to_depth(depth: Depth) -> Self {
        Self { depth, confidence: None, steps_to_proof: None }
    }
}

/// A root move that is to be searched.
#[derive(Clone, Copy)]
pub(crate) struct RootMove<M> {
    pub(crate) mv: M,
    /// How many of the root's `move_count` moves came before it.
    pub(crate) tried: usize,
    pub(crate) move_count: usize,
    pub(crate) previous_score: Score,
}

/// What scores root moves: the general search, or a game's solver.
pub(crate) trait RootSearch<'a, M> {
    /// Outside the window the score is a bound. Inside, it comes with the PV after the move.
    fn search_root_move(
        &mut self,
        root_move: RootMove<M>,
        window: Window,
        depth: Depth,
    ) -> Result<(Score, Vec<M>), Stopped>;

    fn counter(&mut self) -> &mut NodeCounter<'a>;
}

/// The root moves, best first, as far as they have been searched.
pub(super) struct RootMoves<P: Policy> {
    /// One for each move that is not excluded. Only the first `multi_pv` have a meaningful score.
    lines: Vec<PvLine<P::Move>>,
    multi_pv: usize,
    /// Half the width of the first aspiration window.
    pub(super) aspiration: i32,
    /// The nodes that were spent on each move in all iterations.
    efforts: Vec<(P::Move, u64)>,
    /// The last depth that was finished.
    pub(super) depth: Depth,
    /// The confidence of that iteration.
    pub(super) confidence: Option<u8>,
    /// The general search reports no greater depth, as one that reaches the end stands for the solver.
    pub(super) deepest_estimate: Depth,
}

impl<P: Policy> RootMoves<P> {
    /// `None` if the game is over.
    pub(super) fn new(position: P, limits: Limits, aspiration: i32) -> Option<Self> {
        let unsearched = |mv| PvLine::single(mv, Score::DRAW, false, 0);
        let moves =
            (0..).zip(position.moves()).filter(|&(place, _)| !limits.excluded.contains(place));
        let lines: Vec<_> = moves.map(|(_, mv)| unsearched(mv)).collect();
        let multi_pv = limits.lines().min(lines.len());
        let (aspiration, efforts) =
            (aspiration.max(1), lines.iter().map(|line| (line.mv, 0)).collect());
        (multi_pv > 0).then_some(Self {
            lines,
            multi_pv,
            aspiration,
            efforts,
            depth: 0,
            confidence: None,
            deepest_estimate: MAX_DEPTH,
        })
    }

    pub(super) fn best(&self) -> &PvLine<P::Move> {
        &self.lines[0]
    }

    pub(super) fn others(&self) -> &[PvLine<P::Move>] {
        &self.lines[1..self.multi_pv]
    }

    /// The best move's share of all nodes. It is near 1 where the others are easily refuted.
    pub(super) fn best_effort(&self) -> f64 {
        let of_best = self.efforts.iter().find(|(mv, _)| *mv == self.best().mv);
        let total: u64 = self.efforts.iter().map(|(_, nodes)| nodes).sum();
        of_best.map_or(0.0, |&(_, nodes)| nodes as f64 / total.max(1) as f64)
    }

    /// Whether more depth would change nothing: all is proven, and no win can be much shorter.
    pub(super) fn is_settled(&self) -> bool {
        let is_near =
            |line: &PvLine<_>| line.score.plies_to_end().is_none_or(|end| end <= self.depth);
        self.lines[..self.multi_pv].iter().all(|line| line.exact && is_near(line))
    }

    /// Makes a move whose result was proven in another way the best line.
    pub(super) fn take_proof(&mut self, mv: P::Move, score: Score) {
        let best = &mut self.lines[0];
        if mv != best.mv {
            best.pv = vec![mv];
        }
        (best.mv, best.score, best.exact) = (mv, score, true);
    }

    /// If the iteration is cut short, a single best line keeps what was learnt, unless it is a loss
    /// that an unsearched move may avoid. Several lines stay as they were, since scores of two
    /// depths cannot be ranked.
    pub(super) fn iterate(
        &mut self,
        search: &mut dyn RootSearch<P::Move>,
        Iteration { depth, confidence, .. }: Iteration,
    ) -> Result<(), Stopped> {
        let before = self.lines.clone();
        let outcome =
            (0..self.multi_pv).try_for_each(|rank| self.aspiration_search(search, rank, depth));
        if confidence.is_none() {
            self.lines.iter_mut().for_each(|it| it.depth = it.depth.min(self.deepest_estimate));
        }
        if outcome.is_ok() {
            (self.depth, self.confidence) = (depth, confidence);
            self.lines[..self.multi_pv].sort_by_key(|line| -line.score);
            for line in &mut self.lines[..self.multi_pv] {
                line.exact = confidence == Some(Limits::CERTAIN) || P::is_proof(line.score);
            }
        } else if self.multi_pv > 1 || self.best().score <= -Score::SLOWEST_WIN {
            self.lines = before;
        }
        outcome
    }

    /// Finds the best of the moves from `rank` on. The aspiration window starts narrow around the
    /// previous score, and widens until the score is inside.
    fn aspiration_search(
        &mut self,
        search: &mut dyn RootSearch<P::Move>,
        rank: usize,
        depth: Depth,
    ) -> Result<(), Stopped> {
        let within_range = |score: Score| score.clamp(-Score::INFINITY, Score::INFINITY);
        let (mut margin, mut window) = (self.aspiration, Window::FULL);
        if depth >= ASPIRATION_MIN_DEPTH && self.depth > 0 {
            let previous = self.lines[rank].score;
            window = Window { alpha: previous - margin, beta: previous + margin };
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
        let (mut best_score, move_count) = (-Score::INFINITY, self.lines.len());
        for index in rank..move_count {
            let PvLine { mv, score: previous_score, .. } = self.lines[index];
            let root_move = RootMove { mv, tried: index - rank, move_count, previous_score };
            let before = search.counter().own();
            let (score, mut pv) = search.search_root_move(root_move, window, depth)?;
            if let Some((_, nodes)) = self.efforts.iter_mut().find(|(other, _)| *other == mv) {
                *nodes += search.counter().own() - before;
            }
            best_score = best_score.max(score);
            if score > window.alpha {
                // Until the other moves are searched, only a win is sure to be the result.
                let exact = score > Score::DRAW && P::is_proof(score);
                pv.insert(0, mv);
                self.lines[index] = PvLine { mv, pv, score, exact, depth };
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
