//! The thread that reports after each pass over the root, and decides whether another follows.

use std::ops::ControlFlow::{self, Break, Continue};

use log::debug;

use super::brake::Stopped;
use super::deepen::{Pass, Ranking, RootSearch};
use super::job::Job;
use super::pace::Pace;
use super::policy::{Evaluator, Policy};
use super::prover::Prover;
use super::request::{Aim, Depth, Report, Request};
use super::score::Score;
use super::worker::Worker;
use crate::platform::cpu::Cpu;

pub(crate) struct Leader<'a, P: Policy, E> {
    pub(crate) job: &'a Job<'a, P, E>,
    pub(crate) request: &'a Request<'a>,
    progress: &'a mut dyn FnMut(Report<P::Move>),
    ranking: Ranking<P>,
    pace: Pace,
}

impl<'a, P: Policy, E: Evaluator<P>> Leader<'a, P, E> {
    /// `None` if the game is over.
    pub(super) fn new(
        job: &'a Job<'a, P, E>,
        request: &'a Request<'a>,
        progress: &'a mut dyn FnMut(Report<P::Move>),
    ) -> Option<Self> {
        let ranking = Ranking::new(job.position(), request.aim.lines())?;
        Some(Self { job, request, progress, ranking, pace: Pace::default() })
    }

    /// Searches one depth after another, up to the `last` for its score. It breaks if the search is
    /// over.
    pub(super) fn deepen(
        &mut self,
        cpu: impl Cpu,
        last: impl Fn(Score) -> Depth,
    ) -> ControlFlow<()> {
        let mut worker = Worker::new(cpu, self.job);
        loop {
            let depth = self.ranking.depth + 1;
            self.make_pass(&mut worker, Pass { depth, is_exact: false })?;
            let is_last = depth >= last(self.ranking.best().score);
            if self.request.aim == Aim::Proof && self.prove(cpu, is_last).unwrap_or(true) {
                return Break(());
            }
            if is_last {
                return Continue(());
            }
        }
    }

    /// Has `search` go over the root's moves once. It breaks if the search is over.
    pub(crate) fn make_pass(
        &mut self,
        search: &mut dyn RootSearch<P::Move>,
        pass: Pass,
    ) -> ControlFlow<()> {
        let (mv, score) = (self.ranking.best().mv, self.ranking.best().score);
        let is_first = self.ranking.depth == 0;
        let outcome = self.ranking.deepen(search, pass);
        let is_within_limits = search.counter().poll().is_ok();
        if outcome.is_err() {
            return Break(());
        }
        let report = self.report();
        debug!("depth {}: {:?} after {} nodes", pass.depth, report.best.score, report.nodes);
        if !is_first {
            self.pace.note(report.best.mv != mv, score, report.best.score, P::ASPIRATION);
        }
        let is_proven = self.request.aim == Aim::Proof && report.best.exact;
        let has_time = |budget| self.pace.allows_more(budget, report.time);
        let goes_on = is_within_limits && self.request.limits.time.is_none_or(has_time);
        (self.progress)(report);
        if goes_on && !is_proven && !self.ranking.is_settled() { Continue(()) } else { Break(()) }
    }

    /// Deepening finds wins but cannot tell a draw from a long fight, so in a game with a draw
    /// limit the prover takes turns with it. Tells whether the result is now proven.
    fn prove(&mut self, cpu: impl Cpu, is_last_turn: bool) -> Result<bool, Stopped> {
        if self.job.root.node.plies_left().is_none() {
            return Ok(false);
        }
        let allowance = if is_last_turn { u64::MAX } else { self.job.brake.nodes() / 2 };
        let mut prover = Prover::new(cpu, self.job, allowance);
        let proof = prover.prove(self.ranking.best().mv);
        prover.counter.total();
        Ok(proof?.map(|(mv, score)| self.ranking.take_proof(mv, score)).is_some())
    }

    pub(super) fn report(&self) -> Report<P::Move> {
        Report {
            best: self.ranking.best().clone(),
            others: self.ranking.others().to_vec(),
            nodes: self.job.brake.nodes(),
            time: self.request.watch.elapsed(),
        }
    }
}
