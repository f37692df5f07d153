//! The root of the solver: iterations of rising selectivity, with MTD(f) for each root move.

use super::deep::Solver;
use super::shallow;
use super::split::{self, SplitPool};
use super::types::{BEST, SELECTIVITY_LEVELS, Selectivity};
use crate::game::Position;
use crate::othello::board::{Board, Move};
use crate::platform::cpu::Cpu;
use crate::search::{
    Aim, Depth, Evaluator, Iteration, MAX_DEPTH, MainThread, NodeCounter, RootMove, RootSearch,
    Score, Solvable, Stopped, ThreadPool, Window, Worker,
};

/// The solver's first iteration costs about as much as a search that stops this far short of the end.
const SOLVER_LEAD: Depth = 6;
/// The solver reduces no move, so its cost grows faster. For each empty square above these, the general
/// search takes `OVERSHOOT` more plies to cost as much.
const OVERSHOOT_EMPTIES: i32 = 22;
const OVERSHOOT: Depth = 3;
/// Beyond this lead in discs, stable discs make solving cheap while ProbCut finds little to prune.
const LOPSIDED: i32 = 32;
/// The least margin of a win.
const NARROWEST_WIN: i32 = 2;

impl Solvable for Board {
    /// A pass costs no depth.
    fn plies_to_end(&self) -> Option<Depth> {
        Some(self.discs.empties())
    }

    fn last_depth_before_solving(&self, score: Score, may_overshoot: bool) -> Depth {
        let empties = self.discs.empties();
        let excess = (score.get().abs() / Score::UNIT - LOPSIDED).max(0);
        // Short endings are solved in less time than a deep search of them takes.
        let depth = (empties - SOLVER_LEAD - excess / 2).min(2 * (empties - 13));
        let overshoot = OVERSHOOT * (empties - OVERSHOOT_EMPTIES - excess).max(0);
        (depth + if may_overshoot { overshoot } else { 0 }).clamp(1, MAX_DEPTH)
    }

    /// Iterates with ever less pruning, until the result is exact or the search must end.
    fn solve<E: Evaluator<Self>>(cpu: impl Cpu, main: &mut MainThread<Self, E>) {
        let MainThread { root, shared, stop, .. } = *main;
        let depth = root.position().discs.empties();
        let has_probcut = root.evaluator.sigmas(&root.position(), depth).is_some();
        let levels = (0..)
            .zip(SELECTIVITY_LEVELS)
            .filter(|&(_, (_, empties))| has_probcut && depth >= empties);
        let levels: Vec<_> =
            levels.map(|(level, _)| Selectivity(level)).chain([Selectivity::EXACT]).collect();

        let pool = if depth > split::MIN_EMPTIES { shared.pool } else { &ThreadPool::SINGLE };
        let splits = SplitPool::new(pool.threads());
        let solver = |thread| {
            Solver::new(
                Worker::new(cpu, root, shared, stop),
                (pool.threads() > 1).then_some((&splits, thread)),
            )
        };
        pool.run(&|thread| solver(thread).help(), || {
            let mut solver = solver(0);
            if solver.worker.counter().poll().is_ok() {
                _ = (0..levels.len() as i32).rev().zip(&levels).try_for_each(
                    |(steps, &selectivity)| {
                        solver.selectivity = selectivity;
                        let confidence = Some(selectivity.confidence());
                        let cap = if main.limits.aim == Aim::Wld { NARROWEST_WIN } else { BEST };
                        main.iterate(
                            &mut RootSolver { solver: &mut solver, cap },
                            Iteration { depth, confidence, steps_to_proof: Some(steps) },
                        )
                    },
                );
            }
            splits.finish();
        });
    }
}

struct RootSolver<'s, 'a, E: Evaluator<Board>, C> {
    solver: &'s mut Solver<'a, E, C>,
    /// A greater margin counts as this one, for either side, and so needs no search.
    cap: i32,
}

impl<'a, E: Evaluator<Board>, C: Cpu> RootSearch<'a, Move> for RootSolver<'_, 'a, E, C> {
    /// MTD(f): null-window searches close in on the score, as far as the window cares.
    fn search_root_move(
        &mut self,
        root_move: RootMove<Move>,
        window: Window,
        _: Depth,
    ) -> Result<(Score, Vec<Move>), Stopped> {
        let (solver, cap) = (&mut *self.solver, self.cap);
        let child = solver.worker.root.position().after(solver.cpu, root_move.mv);
        // The least and the greatest score inside the window.
        let (least, most) = (margin_above(window.alpha), -margin_above(-window.beta));
        let mut guess = match root_move.tried {
            0 => margin_above(root_move.previous_score - Score::UNIT),
            _ => least,
        };
        let (mut lower, mut upper) = (-cap, cap);
        while lower < upper && least <= upper && lower <= most {
            let threshold = guess.clamp(least, most + 2).clamp(lower + 2, upper) - 1;
            // Selective searches can contradict each other, and then the earlier one stands.
            guess = (-solver.null_window(child.discs, -threshold)?).clamp(lower, upper);
            *(if guess > threshold { &mut lower } else { &mut upper }) = guess;
        }
        let score = if upper < least { upper } else { lower };
        let is_inside = (least..=most).contains(&score);
        let is_true = cap == BEST || score.abs() < cap;
        let pv = if is_inside && is_true {
            solver.principal_variation(child, -score)
        } else {
            Vec::new()
        };
        Ok((Score::new(score * Score::UNIT), pv))
    }

    fn counter(&mut self) -> &mut NodeCounter<'a> {
        self.solver.worker.counter()
    }
}

impl<E: Evaluator<Board>, C: Cpu> Solver<'_, E, C> {
    /// The play that gives `board` its `score`, as far as that can be told at little cost.
    fn principal_variation(&mut self, mut board: Board, mut score: i32) -> Vec<Move> {
        let mut line = Vec::new();
        while let Some(mv) = self.move_that_keeps(board, score) {
            line.push(mv);
            (board, score) = (board.after(self.cpu, mv), -score);
        }
        line
    }

    fn move_that_keeps(&mut self, board: Board, score: i32) -> Option<Move> {
        let moves = board.moves();
        if moves.len() == 1 || score == -BEST {
            return moves.first().copied();
        }
        let (cpu, threshold) = (self.cpu, score - 1);
        if board.discs.empties() > shallow::MAX_EMPTIES {
            let entry = self.tt.probe(board.discs);
            entry.cutoff(threshold, self.selectivity).filter(|&bound| bound > threshold)?;
            return entry.tt_move.map(|square| Move::place(square.into()));
        }
        let mut keeps = |mv| {
            self.null_window(board.after(cpu, mv).discs, -threshold).is_ok_and(|s| -s > threshold)
        };
        moves.into_iter().find(|&mv| keeps(mv))
    }
}

/// The least final margin above `score`.
fn margin_above(score: Score) -> i32 {
    2 * score.get().div_euclid(2 * Score::UNIT) + 2
}
