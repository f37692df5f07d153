//! Fitting the solver's ranking of moves, so that the first move tried wastes the fewest nodes.

use std::ops::Range;

use crate::eval::Adam;
use crate::game::Goal;
use crate::game::random::Random;
use crate::othello::Board;
use crate::othello::solver::ranking::{
    CAREFUL, DEFAULT_CALIBRATION, QUICK, THOROUGH, THOROUGH_EMPTIES,
};
use crate::othello::solver::shallow;
use crate::othello::solver::survey::{SurveyedMove, SurveyedNode, survey};
use crate::platform::cpu::Cpu;
use crate::search::{Evaluator, Limits, Root, Shared, StopFlag, Worker};

const STEPS: usize = 100;
/// A move's merit falls with this power of its cost.
const COST_POWER: f64 = 10.0;
/// What a weight of 1 becomes in the file.
const UNIT: f64 = 1024.0;

#[derive(Default)]
pub(crate) struct Rankings(Vec<SurveyedNode>);

impl Rankings {
    /// The empty squares of the positions to start from.
    pub(crate) const EMPTIES: i32 = 22;

    pub(crate) fn measure(
        &mut self,
        cpu: impl Cpu,
        board: Board,
        evaluator: &impl Evaluator<Board>,
        shared: Shared,
        random: &mut Random,
    ) {
        let (line, stop) = ([board], &StopFlag::new(Limits::default(), shared.clock));
        let Some(root) = &Root::new(&line, Goal::Win, evaluator) else { return };
        let nodes = survey(Worker::new(cpu, root, shared, stop), random);
        self.0.extend(nodes.into_iter().flatten());
    }

    pub(crate) fn fitted(&self) -> Vec<(&'static str, Vec<f64>)> {
        let careful = shallow::MAX_EMPTIES + 1;
        let quick = self.fit::<QUICK>(0..careful);
        let careful = self.fit::<CAREFUL>(careful..THOROUGH_EMPTIES);
        let thorough = self.fit::<THOROUGH>(THOROUGH_EMPTIES..64);
        DEFAULT_CALIBRATION.iter().map(|list| list.0).zip([quick, careful, thorough]).collect()
    }

    /// The weights of the first `N` features, by Adam.
    fn fit<const N: usize>(&self, empties: Range<i32>) -> Vec<f64> {
        let nodes =
            || self.0.iter().filter(|it| empties.contains(&it.empties)).map(|it| &it.moves[..]);
        // Features come in different units, so each weight moves in steps to suit its own.
        let spreads: [f64; N] = std::array::from_fn(|index| {
            let gap = |moves: &[SurveyedMove]| {
                f64::from(moves[0].features[index] - moves[1].features[index])
            };
            let squares: f64 = nodes().map(|moves| gap(moves).powi(2)).sum();
            (squares / nodes().count() as f64).sqrt().max(0.5)
        });
        let (mut weights, mut adam) = ([0.0; N], Adam::new(N, 0.02));
        for step in 0..STEPS {
            let mut gradient = [0.0; N];
            nodes().for_each(|moves| add_gradient(&mut gradient, &weights, moves));
            let rate = 0.1 * (1.0 - step as f64 / STEPS as f64);
            for (index, step) in adam.steps(&gradient.map(|it| it as f32)).enumerate() {
                weights[index] -= rate / spreads[index] * f64::from(step);
            }
        }
        weights.map(|weight| (weight * UNIT).round()).into()
    }
}

/// The loss is the cross-entropy between a softmax of the ranks and the merits of the moves.
fn add_gradient<const N: usize>(
    gradient: &mut [f64; N],
    weights: &[f64; N],
    moves: &[SurveyedMove],
) {
    let cutting = moves.iter().filter(|mv| mv.cuts_off).map(|mv| mv.nodes);
    let least = cutting.min().unwrap_or(0) as f64 + 1.0;
    // A move that fails costs its own tree, and then that of a move which works.
    let cost = |mv: &SurveyedMove| mv.nodes as f64 + if mv.cuts_off { 1.0 } else { 1.5 * least };
    let rank = |mv: &SurveyedMove| -> f64 {
        weights.iter().zip(mv.features).map(|(weight, value)| weight * f64::from(value)).sum()
    };
    let odds = softmax(moves.iter().map(rank));
    let merits = softmax(moves.iter().map(|mv| -COST_POWER * cost(mv).ln()));
    for ((mv, odds), merit) in moves.iter().zip(odds).zip(merits) {
        for (gradient, value) in gradient.iter_mut().zip(mv.features) {
            *gradient += least.sqrt() * (odds - merit) * f64::from(value);
        }
    }
}

fn softmax(values: impl Iterator<Item = f64> + Clone) -> Vec<f64> {
    let highest = values.clone().fold(f64::MIN, f64::max);
    let powers: Vec<f64> = values.map(|value| (value - highest).exp()).collect();
    let total: f64 = powers.iter().sum();
    powers.into_iter().map(|power| power / total).collect()
}
