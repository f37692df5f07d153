//! The oracle that each game's search is tested against.

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use super::{
    Depth, Evaluator, Limits, Params, Policy, Report, Root, Score, SearchClock, Shared, Solvable,
    TranspositionTable, search,
};
use crate::game::{Color, Goal, Key, Outcome, Position, Setup};
use crate::platform::cpu::{Cpu, Portable};

/// A clock that goes on by a millisecond each time it is read.
#[derive(Default)]
pub(crate) struct FakeClock(AtomicU32);

impl SearchClock for FakeClock {
    fn elapsed(&self) -> Duration {
        Duration::from_millis(self.0.fetch_add(1, Relaxed).into())
    }

    fn interrupted(&self) -> bool {
        false
    }
}

/// Searches on one thread and a new TT.
pub(crate) fn run<P: Solvable>(
    position: P,
    goal: Goal,
    evaluator: &impl Evaluator<P>,
    limits: Limits,
) -> Report<P::Move> {
    let (tt, clock) = (&TranspositionTable::new(1).unwrap(), &FakeClock::default());
    let line = [position];
    let root = Root::new(&line, goal, evaluator).unwrap();
    search(Portable, &root, limits, Shared::new(tt, clock), &mut drop).unwrap()
}

/// Every move to the full depth, then on until the position is quiet.
pub(crate) fn negamax<P: Policy>(
    position: &P,
    goal: Goal,
    evaluator: &impl Evaluator<P>,
    depth: Depth,
) -> Score {
    if depth <= 0 && position.is_quiet(Portable) {
        return evaluator.evaluate_from_scratch(Portable, position);
    }
    let moves = position.moves();
    let scores = moves.iter().map(|&mv| {
        let depth = depth - position.depth_cost(mv, moves.len());
        -negamax(&position.after(Portable, mv), goal, evaluator, depth).delayed(1)
    });
    scores.max().unwrap_or_else(|| position.final_score(goal))
}

/// Checks that, with selectivity off, the three best lines have the scores of plain negamax.
pub(crate) fn assert_equals_negamax<P: Policy, E: Evaluator<P>>(
    position: P,
    goal: Goal,
    evaluator: E,
    depth: Depth,
) {
    let (root, evaluator) = (FullWidth { position, ply: 0 }, FullWidthEvaluator(evaluator));
    let score_of = |mv| -negamax(&root.after(Portable, mv), goal, &evaluator, depth - 1).delayed(1);
    let mut expected: Vec<_> = root.moves().into_iter().map(score_of).collect();
    expected.sort_by_key(|&score| -score);
    expected.truncate(3);

    let report = run(root, goal, &evaluator, Limits::to_depth(depth).multi_pv(3));
    assert_eq!(report.lines().map(|line| line.score).collect::<Vec<_>>(), expected);
    assert!(report.lines().all(|line| line.score == score_of(line.mv)));
}

/// The scores of the best `count` moves, by the general search alone and with selectivity off.
pub(crate) fn full_width_scores<P: Policy, E: Evaluator<P>>(
    position: P,
    goal: Goal,
    evaluator: E,
    (depth, count): (Depth, usize),
) -> Vec<Score> {
    let (root, evaluator) = (FullWidth { position, ply: 0 }, FullWidthEvaluator(evaluator));
    run(root, goal, &evaluator, Limits::to_depth(depth).multi_pv(count))
        .lines()
        .map(|line| line.score)
        .collect()
}

/// A game without extensions, reductions and draw rules. The ply is part of its key, so that the
/// TT never answers from a deeper search than was asked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct FullWidth<P> {
    position: P,
    ply: u64,
}

impl<P: Policy> Position for FullWidth<P> {
    type Move = P::Move;

    const NAME: &str = P::NAME;
    const START: Self = Self { position: P::START, ply: 0 };

    fn turn(&self) -> Color {
        self.position.turn()
    }

    fn key(&self) -> Key {
        self.position.key() ^ Key::of::<5>(self.ply)
    }

    fn setup(&self) -> Setup {
        self.position.setup()
    }

    fn pieces(&self) -> u32 {
        self.position.pieces()
    }

    fn moves_ahead(&self) -> u32 {
        self.position.moves_ahead()
    }

    fn generate(&self, cpu: impl Cpu, moves: &mut Vec<P::Move>) {
        self.position.generate(cpu, moves);
    }

    fn count_moves(&self, cpu: impl Cpu, scratch: &mut Vec<P::Move>) -> usize {
        self.position.count_moves(cpu, scratch)
    }

    fn after(&self, cpu: impl Cpu, mv: P::Move) -> Self {
        Self { position: self.position.after(cpu, mv), ply: self.ply + 1 }
    }

    fn outcome(&self, goal: Goal) -> Outcome {
        self.position.outcome(goal)
    }
}

impl<P: Policy> Policy for FullWidth<P> {
    const PARAMS: Params = P::PARAMS;
    const TUNING_STEPS: Params = P::TUNING_STEPS;

    fn final_score(&self, goal: Goal) -> Score {
        self.position.final_score(goal)
    }

    fn is_quiet(&self, cpu: impl Cpu) -> bool {
        self.position.is_quiet(cpu)
    }

    fn history_slot(&self, mv: P::Move) -> u8 {
        self.position.history_slot(mv)
    }

    fn correction_keys(&self) -> [Key; 2] {
        self.position.correction_keys()
    }

    fn order_score(&self, cpu: impl Cpu, mv: P::Move, depth: Depth) -> i32 {
        self.position.order_score(cpu, mv, depth)
    }

    fn is_proof(_: Score) -> bool {
        false
    }
}

impl<P: Policy> Solvable for FullWidth<P> {}

struct FullWidthEvaluator<E>(E);

impl<P, E: Evaluator<P>> Evaluator<FullWidth<P>> for FullWidthEvaluator<E> {
    type State = E::State;

    fn state(&self, cpu: impl Cpu, node: &FullWidth<P>) -> E::State {
        self.0.state(cpu, &node.position)
    }

    fn update(
        &self,
        cpu: impl Cpu,
        state: &E::State,
        before: &FullWidth<P>,
        after: &FullWidth<P>,
    ) -> E::State {
        self.0.update(cpu, state, &before.position, &after.position)
    }

    fn evaluate(&self, cpu: impl Cpu, node: &FullWidth<P>, state: &E::State) -> Score {
        self.0.evaluate(cpu, &node.position, state)
    }

    fn params(&self) -> Params {
        Params { correction_weight: 0, ..self.0.params() }
    }

    fn has_margins(&self) -> bool {
        self.0.has_margins()
    }
}
