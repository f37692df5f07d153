//! Running a search by lazy SMP: the main thread reports and decides when to stop, while helper
//! threads search the same root and share only the TT with it.

use super::limits::Limits;
use super::main_thread::MainThread;
use super::policy::{Evaluator, Policy};
use super::report::Report;
use super::root::Root;
use super::root_moves::{Iteration, RootMoves, RootSearch};
use super::score::{Depth, MAX_DEPTH, Score};
use super::shared::Shared;
use super::stop::StopFlag;
use super::tablebase::{Repeats, probe_root};
use super::time_manager::TimeManager;
use super::worker::Worker;
use crate::platform::cpu::Cpu;

/// So near to the end, a solver keeps its half of the TT from one search to the next.
const SOLVER_RANGE: Depth = 34;

/// How a game's endgame solver takes over from the general search. The defaults are for a game
/// that has none.
pub(crate) trait Solvable: Policy {
    /// The depth at which a search would see every line to its end.
    fn plies_to_end(&self) -> Option<Depth> {
        None
    }

    /// The last depth of the general search, if the limits allow a search to the end. It is asked
    /// again after each iteration, with the score. One that `may_overshoot` can have a greater depth
    /// than there are plies, as reductions use up the rest.
    fn last_depth_before_solving(&self, _score: Score, _may_overshoot: bool) -> Depth {
        MAX_DEPTH
    }

    fn solve<E: Evaluator<Self>>(_: impl Cpu, _: &mut MainThread<Self, E>) {}
}

/// Searches the root, and calls `progress` after each iteration. There is no report if the game is
/// over.
pub(crate) fn search<P: Solvable, E: Evaluator<P>>(
    cpu: impl Cpu,
    root: &Root<P, E>,
    limits: Limits,
    shared: Shared,
    progress: &mut dyn FnMut(Report<P::Move>),
) -> Option<Report<P::Move>> {
    if let Some(tablebase) = shared.tablebase
        && let repeats = Repeats::of(shared.tablebase, root.line, &root.twice_seen)
        && let Some(lines) =
            probe_root(tablebase, root.node, (&root.recent, &root.twice_seen, repeats), limits)
    {
        let report = Report::of(lines, 0, shared.clock.elapsed());
        return report.inspect(|report| progress(report.clone()));
    }
    let (position, stop) = (root.position(), &StopFlag::new(limits, shared.clock));
    let aspiration = shared.params_for(root.evaluator).aspiration;
    let mut root_moves = RootMoves::new(position, limits, aspiration)?;
    root_moves.deepest_estimate = position.plies_to_end().map_or(MAX_DEPTH, |it| (it - 1).max(1));
    let time_manager = TimeManager::default();
    let mut main = MainThread { root, shared, stop, limits, progress, root_moves, time_manager };

    let max_depth = limits.depth.unwrap_or(MAX_DEPTH);
    let may_solve = position.plies_to_end().is_some_and(|plies| plies <= max_depth);
    shared.tt.share_with_solver(position.plies_to_end().is_some_and(|plies| plies <= SOLVER_RANGE));
    // Without ProbCut nothing is reduced either. A search that must finish is best left to the solver.
    let may_overshoot = limits.is_open_ended() && root.evaluator.sigmas(&position, 1).is_some();
    let last = |score| {
        if may_solve { position.last_depth_before_solving(score, may_overshoot) } else { max_depth }
    };
    let helper = |number: usize| {
        let mut worker = Worker::new(cpu, root, shared, stop);
        let root_moves = RootMoves::new(position, limits, aspiration);
        _ = help(&mut worker, root_moves, last(Score::DRAW), number as Depth % 2);
    };
    let goes_on = shared.pool.run(&helper, || {
        let goes_on = main.iterative_deepening(cpu, last).is_continue();
        stop.set(true);
        goes_on
    });
    if goes_on && may_solve {
        stop.set(false);
        shared.tt.share_with_solver(true);
        P::solve(cpu, &mut main);
    }
    Some(main.report())
}

/// A helper's iterative deepening. Odd helpers deepen by two plies, so that their work differs.
fn help<P: Policy>(
    worker: &mut dyn RootSearch<P::Move>,
    root_moves: Option<RootMoves<P>>,
    last: Depth,
    skipped: Depth,
) -> Option<()> {
    let mut root_moves = root_moves?;
    while root_moves.depth < last && !root_moves.is_settled() {
        let depth = (root_moves.depth + 1 + skipped).min(last);
        worker.counter().poll().ok()?;
        root_moves.iterate(worker, Iteration::to_depth(depth)).ok()?;
    }
    Some(())
}
