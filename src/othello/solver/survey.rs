//! What each move would have cost the solver, at nodes like those that it meets.

use rand::seq::IndexedRandom;

use super::deep::Solver;
use super::ordering::outlook;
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
pub(in crate::othello) struct Choice {
    pub(in crate::othello) empties: i32,
    pub(in crate::othello) options: Vec<Attempt>,
}

pub(in crate::othello) struct Attempt {
    pub(in crate::othello) traits: [i32; THOROUGH],
    pub(in crate::othello) cuts_off: bool,
    pub(in crate::othello) nodes: u64,
    child: Discs,
}

/// The choices along some random paths through the proof of the root.
pub(in crate::othello) fn survey<E: Evaluator<Board>>(
    worker: Worker<Board, E, impl Cpu>,
    random: &mut Random,
) -> Result<Vec<Choice>, Stopped> {
    let (board, evaluator) = (worker.root.position(), worker.root.evaluator);
    let (mut solver, frame) =
        (Solver::new(worker, None), Frame::detached(board, evaluator.state(&board)));
    let score = solver.worker.search::<true>(&frame, Window::FULL, 6)?;
    let mut nodes = vec![(board.discs, (score.get() / Score::UNIT) | 1)];
    let mut choices = Vec::new();
    while let Some((discs, threshold)) = nodes.pop() {
        let (empties, options) = (discs.empties(), solver.try_all(discs, threshold)?);
        let is_measured = MEASURED_EMPTIES.contains(&empties);
        let cheapest = options.iter().filter(|option| option.cuts_off).min_by_key(|it| it.nodes);
        // Where all moves fail, the solver spends its time on each in proportion to its tree.
        let share = |option: &Attempt| if is_measured { option.nodes + 1 } else { 1 };
        let followed: Vec<_> = match cheapest {
            Some(option) => vec![option],
            None => (0..=u8::from(is_measured))
                .flat_map(|_| options.choose_weighted(random, share))
                .collect(),
        };
        if empties > *MEASURED_EMPTIES.start() {
            nodes.extend(followed.iter().map(|option| (option.child, -threshold)));
        }
        if is_measured && cheapest.is_some() && options.len() > 1 {
            choices.push(Choice { empties, options });
        }
    }
    Ok(choices)
}

impl<E: Evaluator<Board>, C: Cpu> Solver<'_, E, C> {
    fn try_all(&mut self, discs: Discs, threshold: i32) -> Result<Vec<Attempt>, Stopped> {
        let is_measured = MEASURED_EMPTIES.contains(&discs.empties());
        self.selectivity = if is_measured { Selectivity::EXACT } else { Selectivity(0) };
        let (cpu, state) = (self.cpu, self.worker.root.evaluator.state(&Board::of(discs)));
        let ranker = Ranker::new(discs);
        let mut try_move = |square| {
            let child = discs.after_placing(cpu, square);
            let outlook = outlook(&mut self.worker, (discs, &state), child, threshold)?;
            self.shallow.clear_cache();
            let before = self.counter().total();
            let cuts_off = -self.null_window(child, -threshold)? > threshold;
            let nodes = self.counter().total() - before;
            Ok(Attempt {
                traits: ranker.traits(cpu, square, child, outlook),
                cuts_off,
                nodes,
                child,
            })
        };
        squares(discs.placements(cpu)).map(&mut try_move).collect()
    }
}
