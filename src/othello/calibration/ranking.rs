//! Fitting the solver's ranking of moves, so that the first move tried wastes the fewest nodes.

use std::ops::Range;

use crate::game::Goal;
use crate::game::random::Random;
use crate::othello::solver::ranking::{CAREFUL, QUICK, THOROUGH, THOROUGH_EMPTIES};
use crate::othello::solver::shallow;
use crate::othello::solver::survey::{Attempt, Choice, survey};
use crate::othello::{Board, Trained};
use crate::platform::cpu::dispatch;
use crate::search::{Limits, Root, Shared, StopFlag, Worker};

const STEPS: usize = 100;
/// A move's merit falls with this power of its cost.
const THRIFT: f64 = 10.0;
/// What a weight of 1 becomes in the file.
const UNIT: f64 = 1024.0;

#[derive(Default)]
pub(crate) struct Rankings(Vec<Choice>);

impl Rankings {
    /// The empty squares of the positions to start from.
    pub(crate) const EMPTIES: i32 = 22;

    pub(crate) fn measure(
        &mut self,
        board: Board,
        evaluator: &Trained,
        shared: Shared,
        random: &mut Random,
    ) {
        let (line, stop) = ([board], &StopFlag::new(Limits::default(), shared.clock));
        let Some(root) = &Root::new(&line, Goal::Win, evaluator) else { return };
        let choices = dispatch!(|cpu| survey(Worker::new(cpu, root, shared, stop), random));
        self.0.extend(choices.into_iter().flatten());
    }

    pub(crate) fn fitted(&self) -> String {
        let careful = shallow::MAX_EMPTIES + 1;
        let quick = self.fit::<QUICK>(0..careful);
        let careful = self.fit::<CAREFUL>(careful..THOROUGH_EMPTIES);
        let thorough = self.fit::<THOROUGH>(THOROUGH_EMPTIES..64);
        format!("({quick:?},\n {careful:?},\n {thorough:?})\n")
    }

    /// The weights of the first `N` traits, by Adam.
    fn fit<const N: usize>(&self, empties: Range<i32>) -> [i32; N] {
        let choices =
            || self.0.iter().filter(|it| empties.contains(&it.empties)).map(|it| &it.options[..]);
        // Traits come in different units, so each weight moves in steps to suit its own.
        let spreads: [f64; N] = std::array::from_fn(|index| {
            let gap = |options: &[Attempt]| {
                f64::from(options[0].traits[index] - options[1].traits[index])
            };
            let squares: f64 = choices().map(|options| gap(options).powi(2)).sum();
            (squares / choices().count() as f64).sqrt().max(0.5)
        });
        let (mut weights, mut momentum, mut energy) = ([0.0; N], [0.0; N], [0.0; N]);
        for step in 0..STEPS {
            let mut gradient = [0.0; N];
            choices().for_each(|options| add_gradient(&mut gradient, &weights, options));
            let rate = 0.1 * (1.0 - step as f64 / STEPS as f64);
            for index in 0..N {
                momentum[index] += 0.1 * (gradient[index] - momentum[index]);
                energy[index] += 0.02 * (gradient[index].powi(2) - energy[index]);
                weights[index] -=
                    rate / spreads[index] * momentum[index] / (energy[index].sqrt() + 1e-9);
            }
        }
        weights.map(|weight| (weight * UNIT).round() as i32)
    }
}

/// The loss is the cross-entropy between a softmax of the ranks and the merits of the moves.
fn add_gradient<const N: usize>(gradient: &mut [f64; N], weights: &[f64; N], options: &[Attempt]) {
    let cutting = options.iter().filter(|option| option.cuts_off).map(|option| option.nodes);
    let least = cutting.min().unwrap_or(0) as f64 + 1.0;
    // A move that fails is paid for, and then one that works.
    let cost =
        |option: &Attempt| option.nodes as f64 + if option.cuts_off { 1.0 } else { 1.5 * least };
    let rank = |option: &Attempt| -> f64 {
        weights.iter().zip(option.traits).map(|(weight, value)| weight * f64::from(value)).sum()
    };
    let odds = softmax(options.iter().map(rank));
    let merits = softmax(options.iter().map(|option| -THRIFT * cost(option).ln()));
    for ((option, odds), merit) in options.iter().zip(odds).zip(merits) {
        for (gradient, value) in gradient.iter_mut().zip(option.traits) {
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
