//! Iterative deepening on the main thread, which reports each iteration and decides whether another
//! follows.

use std::ops::ControlFlow::{self, Break, Continue};

use log::debug;

use super::limits::{Aim, Limits};
use super::policy::{Evaluator, Policy};
use super::prover::Prover;
use super::report::Report;
use super::root::Root;
use super::root_moves::{Iteration, RootMoves, RootSearch};
use super::score::{Depth, Score};
use super::shared::Shared;
use super::stop::{StopFlag, Stopped};
use super::time_manager::{Finished, TimeManager};
use super::worker::Worker;
use crate::platform::cpu::Cpu;

pub(crate) struct MainThread<'a, P: Policy, E> {
    pub(crate) root: &'a Root<'a, P, E>,
    pub(crate) shared: Shared<'a>,
    pub(crate) stop: &'a StopFlag<'a>,
    pub(crate) limits: Limits,
    pub(super) progress: &'a mut dyn FnMut(Report<P::Move>),
    pub(super) root_moves: RootMoves<P>,
    pub(super) time_manager: TimeManager,
}

impl<P: Policy, E: Evaluator<P>> MainThread<'_, P, E> {
    /// Deepens up to the `last` depth, which may depend on the score. It breaks if the search is over.
    pub(super) fn iterative_deepening(
        &mut self,
        cpu: impl Cpu,
        last: impl Fn(Score) -> Depth,
    ) -> ControlFlow<()> {
        let mut worker = Worker::new(cpu, self.root, self.shared, self.stop);
        loop {
            let depth = self.root_moves.depth + 1;
            self.iterate(&mut worker, Iteration::to_depth(depth))?;
            let is_last = depth >= last(self.root_moves.best().score);
            if self.limits.aim == Aim::Proof && self.prove(is_last).unwrap_or(true) {
                return Break(());
            }
            if is_last {
                return Continue(());
            }
        }
    }

    /// Has `search` make one iteration, and reports it. It breaks if the search is over.
    pub(crate) fn iterate(
        &mut self,
        search: &mut dyn RootSearch<P::Move>,
        iteration: Iteration,
    ) -> ControlFlow<()> {
        let (mv, score) = (self.root_moves.best().mv, self.root_moves.best().score);
        let is_first = self.root_moves.depth == 0;
        let outcome = self.root_moves.iterate(search, iteration);
        let is_within_limits = search.counter().poll().is_ok();
        if outcome.is_err() {
            return Break(());
        }
        let report = self.report();
        debug!("depth {}: {:?} after {} nodes", iteration.depth, report.best.score, report.nodes);
        let finished = Finished {
            depth: iteration.depth,
            elapsed: report.time,
            has_new_move: !is_first && report.best.mv != mv,
            has_score_drop: !is_first && report.best.score < score - 2 * P::PARAMS.aspiration,
            effort: self.root_moves.best_effort(),
            steps_to_proof: iteration.steps_to_proof,
        };
        let is_proven = self.limits.aim == Aim::Proof && report.best.exact;
        let has_time = |budget| self.time_manager.goes_on(budget, self.limits.pondered, finished);
        let goes_on = is_within_limits && self.limits.time.is_none_or(has_time) && !is_proven;
        (self.progress)(report);
        let is_sure =
            self.limits.confidence.is_some_and(|least| iteration.confidence >= Some(least));
        if goes_on && !is_sure && !self.root_moves.is_settled() { Continue(()) } else { Break(()) }
    }

    /// Deepening finds wins but cannot tell a draw from a long fight, so in a game with a draw
    /// limit the prover takes turns with it. Tells whether the result is now proven.
    fn prove(&mut self, is_last_turn: bool) -> Result<bool, Stopped> {
        if self.root.node.plies_left().is_none() {
            return Ok(false);
        }
        let nodes = if is_last_turn { u64::MAX } else { self.stop.nodes() / 2 };
        let mut prover = Prover::new(self.root, self.shared, self.stop, nodes);
        let proof = prover.prove(self.root_moves.best().mv);
        prover.counter.total();
        Ok(proof?.map(|(mv, score)| self.root_moves.take_proof(mv, score)).is_some())
    }

    pub(super) fn report(&self) -> Report<P::Move> {
        Report {
            best: self.root_moves.best().clone(),
            others: self.root_moves.others().to_vec(),
            nodes: self.stop.nodes(),
            time: self.shared.clock.elapsed(),
            confidence: self.root_moves.confidence.filter(|_| !self.root_moves.best().exact),
        }
    }
}
