//! Running a search: one thread leads and decides when to stop, and any others help.
//!
//! Helpers search the same root and share only the table (lazy SMP).

use std::thread;

use log::{debug, warn};

use super::brake::{Brake, Counter, Stopped};
use super::deepen::Ranking;
use super::node::Root;
use super::pace::Pace;
use super::policy::{Evaluator, Policy};
use super::prover::Prover;
use super::request::{Aim, Depth, MAX_DEPTH, Report, Request};
use super::worker::{Job, Worker};
use crate::cpu::Cpu;
use crate::game::Goal;

/// Searches the last position of a game's `line`, and calls `progress` after each depth.
/// There is no report if the game is over.
pub(crate) fn search<P: Policy, E: Evaluator<P>>(
    cpu: impl Cpu,
    (line, goal): (&[P], Goal),
    evaluator: &E,
    request: &Request,
    progress: &mut dyn FnMut(Report<P::Move>),
) -> Option<Report<P::Move>> {
    let job = &Job { root: Root::of(line)?, goal, evaluator, table: request.table };
    let brake = &Brake::new(request.limits, request.watch);
    let wanted = match request.aim {
        Aim::Best(count) => count,
        Aim::Proof => 1,
    };
    let ranking = Ranking::new(job.root.node.position, wanted)?;
    let limit = request.limits.depth.unwrap_or(MAX_DEPTH);
    thread::scope(|scope| {
        for number in 1..request.threads {
            if brake.is_on() {
                break;
            }
            let helper = move || help(cpu, job, brake, (wanted, limit), number as Depth % 2);
            if let Err(error) = thread::Builder::new().spawn_scoped(scope, helper) {
                warn!("searching with {number} threads, as no more could be started: {error}");
                break;
            }
        }
        let mut leader = Leader { cpu, job, brake, request, ranking, limit };
        let report = leader.lead(progress);
        brake.pull();
        Some(report)
    })
}

/// Fills the table. Every second helper stays `lead` plies ahead, so that their work differs.
fn help<P: Policy, E: Evaluator<P>>(
    cpu: impl Cpu,
    job: &Job<P, E>,
    brake: &Brake,
    (wanted, limit): (usize, Depth),
    lead: Depth,
) -> Option<()> {
    let position = job.root.node.position;
    let mut worker = Worker::new(cpu, job, Counter::new(brake));
    let mut ranking = Ranking::new(position, wanted)?;
    while ranking.depth < limit && !ranking.is_settled() {
        let depth = position.next_depth(ranking.depth, limit) + lead;
        worker.counter.poll().ok()?;
        ranking.deepen(&mut worker, depth.min(limit)).ok()?;
    }
    Some(())
}

struct Leader<'a, P: Policy, E, C> {
    cpu: C,
    job: &'a Job<'a, P, E>,
    brake: &'a Brake<'a>,
    request: &'a Request<'a>,
    ranking: Ranking<P>,
    limit: Depth,
}

impl<P: Policy, E: Evaluator<P>, C: Cpu> Leader<'_, P, E, C> {
    fn lead(&mut self, progress: &mut dyn FnMut(Report<P::Move>)) -> Report<P::Move> {
        let mut worker = Worker::new(self.cpu, self.job, Counter::new(self.brake));
        let mut pace = Pace::default();
        loop {
            let (mv, score) = (self.ranking.best().mv, self.ranking.best().score);
            let is_first = self.ranking.depth == 0;
            let depth = self.job.root.node.position.next_depth(self.ranking.depth, self.limit);
            let finished = self.ranking.deepen(&mut worker, depth).is_ok();
            let mut report = self.report(worker.counter.total());
            if !finished {
                return report;
            }
            debug!("depth {depth}: {:?} after {} nodes", report.best.score, report.nodes);
            progress(report.clone());
            if !is_first {
                pace.note(report.best.mv != mv, score, report.best.score, P::ASPIRATION);
            }

            let is_last = depth >= self.limit;
            let proving = self.request.aim == Aim::Proof;
            if self.ranking.is_settled() || (proving && report.best.exact) {
                return report;
            }
            if proving && self.prove(&mut report, is_last).unwrap_or(true) {
                return report;
            }
            let has_time = |budget| pace.allows_more(budget, self.request.watch.elapsed());
            if is_last
                || !self.request.limits.time.is_none_or(has_time)
                || worker.counter.poll().is_err()
            {
                return report;
            }
        }
    }

    /// Deepening finds wins but cannot tell a draw from a long fight, so in a game with a draw
    /// limit the prover takes turns with it. Tells whether `report` now holds a proof.
    fn prove(&self, report: &mut Report<P::Move>, is_last_turn: bool) -> Result<bool, Stopped> {
        if self.job.root.node.plies_left().is_none() {
            return Ok(false);
        }
        let allowance = if is_last_turn { u64::MAX } else { report.nodes / 2 };
        let mut prover = Prover::new(self.cpu, self.job, Counter::new(self.brake), allowance);
        let proof = prover.prove(report.best.mv);
        (report.nodes, report.time) = (prover.counter.total(), self.request.watch.elapsed());
        let Some((mv, score)) = proof? else { return Ok(false) };
        if mv != report.best.mv {
            report.best.sequel.clear();
        }
        (report.best.mv, report.best.score, report.best.exact) = (mv, score, true);
        Ok(true)
    }

    fn report(&self, nodes: u64) -> Report<P::Move> {
        Report {
            best: self.ranking.best().clone(),
            others: self.ranking.others().to_vec(),
            nodes,
            time: self.request.watch.elapsed(),
        }
    }
}
