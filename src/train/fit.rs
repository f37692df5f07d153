//! Fitting weights to examples: ridge regression by stochastic gradient descent with AdaGrad.
//!
//! A feature's weight at a knot is fitted as a part that all its knots share plus a part of the
//! knot's own. A pattern that is rare in one phase thereby borrows from the others.

use std::marker::PhantomData;

use rand::seq::SliceRandom;

use super::examples::{Example, Examples};
use crate::engine::Playable;
use crate::random::{Random, generator};
use crate::search::Score;
use crate::weights::Link;

/// How many examples lie between two reports of progress.
const CHUNK: usize = 1 << 16;

#[derive(Clone, Copy)]
pub(crate) struct Settings {
    pub(crate) epochs: u32,
    /// The first step's size, in units of the evaluation's scale. It falls evenly to zero.
    pub(crate) rate: f32,
    /// The pull of each weight towards zero, as a number of examples that would balance it.
    pub(crate) ridge: f32,
    pub(crate) seed: u64,
}

#[derive(Clone, Copy, Default)]
struct Parameter {
    value: f32,
    /// The sum of its squared gradients.
    energy: f32,
    /// Its share of the ridge penalty on each use.
    decay: f32,
}

pub(crate) struct Fit<P> {
    settings: Settings,
    /// For each feature, its shared part and then its knots.
    parameters: Vec<Parameter>,
    /// The parameters of the example at hand, each with its factor.
    active: Vec<(usize, f32)>,
    random: Random,
    seen: u64,
    game: PhantomData<P>,
}

impl<P: Playable> Fit<P> {
    pub(crate) fn new(examples: &Examples<P>, settings: Settings) -> Self {
        let mut fit = Self {
            settings,
            parameters: vec![Parameter::default(); P::feature_count() * (P::KNOTS + 1)],
            active: Vec::new(),
            random: generator(Some(settings.seed)),
            seen: 0,
            game: PhantomData,
        };
        let mut uses = vec![0_u64; fit.parameters.len()];
        for example in &examples.training {
            fit.activate(&example.position);
            fit.active.iter().for_each(|&(index, _)| uses[index] += 1);
        }
        for (parameter, uses) in fit.parameters.iter_mut().zip(uses) {
            // Starting the energy at the penalty keeps a rare weight's first steps small.
            (parameter.decay, parameter.energy) =
                (settings.ridge / uses.max(1) as f32, settings.ridge.max(1.0));
        }
        fit
    }

    /// Goes once through the training examples, and returns their error on the way.
    pub(crate) fn epoch(&mut self, examples: &mut Examples<P>, progress: impl Fn(u64)) -> f64 {
        let training = &mut examples.training;
        let planned = f64::from(self.settings.epochs) * training.len() as f64;
        training.shuffle(&mut self.random);
        let mut squares = 0.0;
        for chunk in training.chunks(CHUNK) {
            for example in chunk {
                let rate = self.settings.rate * (1.0 - self.seen as f64 / planned) as f32;
                squares += f64::from(self.learn(example, rate)).powi(2);
                self.seen += 1;
            }
            progress(self.seen);
        }
        root_mean::<P>(squares, training.len())
    }

    /// The error on the games that were kept out of training, if there are any.
    pub(crate) fn validate(&mut self, examples: &Examples<P>) -> Option<f64> {
        let set = &examples.validation;
        let squares = set.iter().map(|example| f64::from(self.error(example)).powi(2)).sum();
        (!set.is_empty()).then(|| root_mean::<P>(squares, set.len()))
    }

    /// The weights as a file stores them.
    pub(crate) fn weights(&self) -> Vec<i16> {
        let unit = P::LINK.scale() * P::RESOLUTION as f32;
        let features = self.parameters.chunks_exact(P::KNOTS + 1);
        let values =
            features.flat_map(|parts| parts[1..].iter().map(|knot| parts[0].value + knot.value));
        values.map(|value| (value * unit).round() as i16).collect()
    }

    fn learn(&mut self, example: &Example<P>, rate: f32) -> f32 {
        // This is the gradient both of the squared error of a margin and of the log loss of odds.
        let error = self.error(example);
        for &(index, factor) in &self.active {
            let parameter = &mut self.parameters[index];
            let gradient = error * factor + parameter.decay * parameter.value;
            parameter.energy += gradient * gradient;
            parameter.value -= rate * gradient / parameter.energy.sqrt();
        }
        error
    }

    fn error(&mut self, example: &Example<P>) -> f32 {
        self.activate(&example.position);
        let terms =
            self.active.iter().map(|&(index, factor)| self.parameters[index].value * factor);
        P::LINK.expectation(terms.sum()) - example.target
    }

    fn activate(&mut self, position: &P) {
        let phase = position.phase();
        let knot = (phase as usize).min(P::KNOTS - 2);
        let later = phase - knot as f32;
        self.active.clear();
        position.features(|feature, amount| {
            let (shared, amount) = (feature * (P::KNOTS + 1), amount as f32);
            let earlier = shared + 1 + knot;
            self.active.extend([
                (shared, amount),
                (earlier, amount * (1.0 - later)),
                (earlier + 1, amount * later),
            ]);
        });
    }
}

/// In discs for a margin, and in points of a game for odds.
fn root_mean<P: Playable>(squares: f64, count: usize) -> f64 {
    let unit = match P::LINK {
        Link::Margin { scale } => f64::from(scale) / f64::from(Score::UNIT),
        Link::Odds { .. } => 1.0,
    };
    (squares / count as f64).sqrt() * unit
}
