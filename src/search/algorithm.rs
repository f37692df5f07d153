//! The choice of algorithm, and the root of the textbook ones.

use super::brake::{Counter, Stopped};
use super::job::Job;
use super::policy::{Evaluator, Policy};
use super::request::{Depth, Line, MAX_DEPTH, Report, Request};
use super::score::Score;
use super::subject::Subject;
use super::textbook::Textbook;
use crate::platform::cpu::Portable;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Algorithm {
    Minimax,
    Negamax,
    AlphaBeta,
}

impl Algorithm {
    /// With only a depth as its limit, this is one search to that depth. With any other, it deepens
    /// step by step, so as to have a move when the limit comes.
    pub(crate) fn search<P: Policy, E: Evaluator<P>>(
        self,
        subject: Subject<P>,
        evaluator: &E,
        request: &Request,
        progress: &mut dyn FnMut(Report<P::Move>),
    ) -> Option<Report<P::Move>> {
        let (job, limits) = (&Job::new(subject, evaluator, request)?, request.limits);
        let first = limits.depth.filter(|_| limits.time.is_none() && limits.nodes.is_none());
        let (counter, goal) = (Counter::new(&job.brake), job.goal);
        let mut search = Textbook { evaluator, goal, counter, horizon: 0, has_guessed: false };
        let mut report = None::<Report<_>>;
        for depth in first.unwrap_or(1)..=limits.depth.unwrap_or(MAX_DEPTH) {
            let Ok(lines) = self.rank(&mut search, job, depth, request.aim.lines()) else { break };
            let is_stopped = search.counter.poll().is_err();
            let latest = report.insert(Report::of(lines, request, job.brake.nodes())?);
            progress(latest.clone());
            let is_late = limits.time.is_some_and(|budget| latest.time >= budget.soft);
            if is_stopped || is_late || latest.lines().all(|line| line.exact) {
                break;
            }
        }
        let nodes = search.counter.total();
        let lines = if let Some(report) = report {
            report.lines().cloned().collect()
        } else {
            search.counter = Counter::new(&job.brake);
            self.rank(&mut search, job, 1, request.aim.lines()).ok()?
        };
        Report::of(lines, request, nodes)
    }

    /// The root's moves, best first. Only the first `wanted` are sure to have their true score.
    fn rank<P: Policy, E: Evaluator<P>>(
        self,
        search: &mut Textbook<E>,
        job: &Job<P, E>,
        depth: Depth,
        wanted: usize,
    ) -> Result<Vec<Line<P::Move>>, Stopped> {
        let (root, mut lines) = (job.position(), Vec::<Line<_>>::new());
        (search.horizon, search.has_guessed) = (depth, false);
        for mv in root.moves() {
            let child = &root.after(Portable, mv);
            let alpha = lines.get(wanted.max(1) - 1).map_or(-Score::INFINITY, |line| line.score);
            let score = match self {
                Self::Minimax => search.minimax(child, depth - 1, root.turn())?,
                Self::Negamax => -search.negamax(child, depth - 1)?,
                Self::AlphaBeta => -search.alphabeta(child, depth - 1, -Score::INFINITY, -alpha)?,
            };
            let place = lines.partition_point(|line| line.score >= score);
            lines.insert(place, Line { mv, sequel: Vec::new(), score, exact: false, depth });
        }
        for line in &mut lines {
            // These algorithms know no draw rule, so a win counts only where none could come first.
            line.exact = match job.root.node.plies_left() {
                None => !search.has_guessed || P::is_proof(line.score),
                Some(left) => {
                    let is_in_time =
                        line.score.plies_to_end().is_some_and(|end| end <= left as i32);
                    is_in_time && job.root.twice_seen.is_empty()
                }
            };
        }
        Ok(lines)
    }
}
