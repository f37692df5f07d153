//! Running a search: one thread leads and decides when to stop, and any others help.
//!
//! Helpers search the same root and share only the table (lazy SMP).

use super::deepen::{Pass, Ranking, RootSearch};
use super::endings;
use super::job::Job;
use super::leader::Leader;
use super::policy::{Evaluator, Policy};
use super::request::{Depth, MAX_DEPTH, Report, Request};
use super::score::Score;
use super::subject::Subject;
use super::worker::Worker;
use crate::platform::cpu::Cpu;

/// Searches the root, and calls `progress` after each pass. There is no report if the game is over.
pub(crate) fn search<P: Policy, E: Evaluator<P>>(
    cpu: impl Cpu,
    subject: Subject<P>,
    evaluator: &E,
    request: &Request,
    progress: &mut dyn FnMut(Report<P::Move>),
) -> Option<Report<P::Move>> {
    if let Some(report) = look_up(subject, request) {
        progress(report.clone());
        return Some(report);
    }
    let job = &Job::new(subject, evaluator, request)?;
    let mut leader = Leader::new(job, request, progress)?;
    let (position, limit) = (job.position(), request.limits.depth.unwrap_or(MAX_DEPTH));
    let may_solve = position.plies_to_end().is_some_and(|plies| plies <= limit);
    let last = |score| if may_solve { position.last_depth_before_solving(score) } else { limit };

    let helper =
        |number: usize| _ = help(cpu, job, request, last(Score::DRAW), number as Depth % 2);
    let goes_on = request.crew.work(&helper, || {
        let goes_on = leader.deepen(cpu, last).is_continue();
        job.brake.pull();
        goes_on
    });
    if goes_on && may_solve {
        job.brake.release();
        P::solve(cpu, &mut leader);
    }
    Some(leader.report())
}

/// The answer of the endgame tables, if they hold the root.
fn look_up<P: Policy>(subject: Subject<P>, request: &Request) -> Option<Report<P::Move>> {
    let (tables, root) = (subject.endings?, subject.line.last()?);
    tables.probe(root)?;
    Report::of(endings::lines(tables, subject.line)?, request, 0)
}

/// Fills the table. Every second helper stays `lead` plies ahead, so that their work differs.
fn help<P: Policy, E: Evaluator<P>>(
    cpu: impl Cpu,
    job: &Job<P, E>,
    request: &Request,
    last: Depth,
    lead: Depth,
) -> Option<()> {
    let mut worker = Worker::new(cpu, job);
    let mut ranking = Ranking::new(job.position(), request.aim.lines())?;
    while ranking.depth < last && !ranking.is_settled() {
        let depth = (ranking.depth + 1 + lead).min(last);
        worker.counter().poll().ok()?;
        ranking.deepen(&mut worker, Pass { depth, is_exact: false }).ok()?;
    }
    Some(())
}
