//! What each move would have cost the solver, at nodes like those that it meets.

use rand::seq::IndexedRandom;

use super::deep::Solver;
use super::ordering::estimate;
use super::ranking::{Ranker, THOROUGH};
use super::types::Selectivity;
use crate::game::random::Random;
use crate::game::squares;
use crate::othello::board::{Board, Discs};
use crate::platform::cpu::Cpu;
use crate::search::{Evaluator, Frame, RootSearch, Score, Stopped, Window, Worker};

/// The nodes that are measured. Above them a selective solve only finds the way down.
const MEASURED_EMPTIES: std::ops::RangeInclusive<i32> = 6..=17;

/// A node where some move gets above the threshold.
pub(in crate::othello) struct SurveyedNode {
    pub(in crate::othello) empties: i32,
    pub(in crate::othello) moves: Vec<SurveyedMove>,
}

pub(in crate::othello) struct SurveyedMove {
    pub(in crate::othello) features: [i32; THOROUGH],
    pub(in crate::othello) cuts_off: bool,
    pub(in crate::othello) nodes: u64,
    child: Discs,
}

/// The nodes along some random paths through the proof of the root.
pub(in crate::othello) fn survey<E: Evaluator<Board>>(
    worker: Worker<Board, E, impl Cpu>,
    random: &mut Random,
) -> Result<Vec<SurveyedNode>, Stopped> {
    let (cpu, board, evaluator) = (worker.cpu, worker.root.position(), worker.root.evaluator);
    let (mut solver, frame) =
        (Solver::new(worker, None), Frame::detached(board, evaluator.state(cpu, &board)));
    let score = solver.worker.search::<true>(&frame, Window::FULL, 6)?;
    let mut nodes = vec![(board.discs, (score.get() / Score::UNIT) | 1)];
    let mut surveyed = Vec::new();
    while let Some((discs, threshold)) = nodes.pop() {
        let (empties, moves) = (discs.empties(), solver.try_all(discs, threshold)?);
        let is_measured = MEASURED_EMPTIES.contains(&empties);
        let cheapest = moves.iter().filter(|mv| mv.cuts_off).min_by_key(|it| it.nodes);
        // Where all moves fail, the solver spends its time on each in proportion to its tree.
        let share = |mv: &SurveyedMove| if is_measured { mv.nodes + 1 } else { 1 };
        let followed: Vec<_> = match cheapest {
            Some(mv) => vec![mv],
            None => (0..=u8::from(is_measured))
                .flat_map(|_| moves.choose_weighted(random, share))
                .collect(),
        };
        if empties > *MEASURED_EMPTIES.start() {
            nodes.extend(followed.iter().map(|mv| (mv.child, -threshold)));
        }
        if is_measured && cheapest.is_some() && moves.len() > 1 {
            surveyed.push(SurveyedNode { empties, moves });
        }
    }
    Ok(surveyed)
}

impl<E: Evaluator<Board>, C: Cpu> Solver<'_, E, C> {
    fn try_all(&mut self, discs: Discs, threshold: i32) -> Result<Vec<SurveyedMove>, Stopped> {
        let is_measured = MEASURED_EMPTIES.contains(&discs.empties());
        self.selectivity = if is_measured { Selectivity::EXACT } else { Selectivity(0) };
        let cpu = self.cpu;
        let state = self.worker.root.evaluator.state(cpu, &Board::of(discs));
        let weights = self.shallow.weights;
        let ranker = Ranker::new(&weights, discs);
        let mut try_move = |square| {
            let child = discs.after_placing(cpu, square);
            let estimate = estimate(&mut self.worker, (discs, &state), child, threshold)?;
            self.shallow.clear_cache();
            let before = self.worker.counter().total();
            let cuts_off = -self.null_window(child, -threshold)? > threshold;
            let nodes = self.worker.counter().total() - before;
            Ok(SurveyedMove {
                features: ranker.features(cpu, square, child, estimate),
                cuts_off,
                nodes,
                child,
            })
        };
        squares(discs.placements(cpu)).map(&mut try_move).collect()
    }
}
