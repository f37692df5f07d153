//! Fitting a network to examples by stochastic gradient descent.
//!
//! An embedding moves after each example that has its feature, by AdaGrad with a ridge penalty.

use std::marker::PhantomData;

use rand::seq::SliceRandom;

use super::examples::{Example, Examples};
use super::head::{Activity, Head, add_scaled, dot};
use crate::engine::Playable;
use crate::eval::{Network, Prediction, VALUE_BITS, WIDTH};
use crate::game::Goal;
use crate::game::random::{Random, generator};
use crate::platform::cpu::{Cpu, dispatch, prefetch};
use crate::search::Score;

/// How many examples lie between two reports of progress.
const CHUNK: usize = 1 << 16;
/// The step size of the heads, as a part of that of the embeddings.
const HEAD_RATE: f32 = 0.015;
/// It keeps the first steps of an embedding small.
const FIRST_ENERGY: f32 = 10.0;
/// The most that a file can hold in an embedding.
const LARGEST: f32 = i8::MAX as f32 / (1 << VALUE_BITS) as f32;

#[derive(Clone, Copy)]
pub(crate) struct Settings {
    pub(crate) goal: Goal,
    pub(crate) epochs: u32,
    /// The first step's size. It falls evenly to zero.
    pub(crate) rate: f32,
    /// The pull of each embedding towards zero, as a number of examples that would balance it.
    pub(crate) ridge: f32,
    pub(crate) seed: u64,
}

#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Embedding([f32; WIDTH]);

impl Embedding {
    #[inline(always)]
    fn descend(&mut self, gradient: [f32; WIDTH], step: f32, decay: f32) {
        let (mut values, kept) = (self.0, 1.0 - (step * decay).min(1.0));
        for index in 0..WIDTH {
            values[index] =
                (values[index] * kept - step * gradient[index]).clamp(-LARGEST, LARGEST);
        }
        self.0 = values;
    }
}

#[derive(Clone, Copy)]
struct Usage {
    /// The sum of the embedding's squared gradients.
    energy: f32,
    /// Its share of the ridge penalty on each use.
    decay: f32,
}

/// A position's features, in the two halves.
type Active = [Vec<u32>; 2];

pub(crate) struct Fit<P> {
    settings: Settings,
    embeddings: Vec<Embedding>,
    usage: Vec<Usage>,
    heads: Vec<Head>,
    random: Random,
    seen: u64,
    game: PhantomData<P>,
}

impl<P: Playable> Fit<P> {
    pub(crate) fn new(examples: &Examples<P>, settings: Settings) -> Self {
        let mut uses = vec![0_u32; P::feature_count()];
        dispatch!(|cpu| cpu.enter(
            #[inline(always)]
            || for example in &examples.training {
                example.position.features(cpu, |_, feature| {
                    uses[feature] = uses[feature].saturating_add(1);
                });
            }
        ));
        let usage =
            |uses: u32| Usage { energy: FIRST_ENERGY, decay: settings.ridge / uses.max(1) as f32 };
        let mut random = generator(Some(settings.seed));
        Self {
            settings,
            embeddings: vec![Embedding::default(); uses.len()],
            usage: uses.into_iter().map(usage).collect(),
            // From one start, all phases come to read the embeddings in much the same way.
            heads: vec![Head::random(&mut random); P::PHASES],
            random,
            seen: 0,
            game: PhantomData,
        }
    }

    /// Starts from what an earlier fit learnt, instead of from nothing.
    pub(crate) fn start_from(&mut self, network: &Network) {
        let restored = |value: i8| f32::from(value) / f32::from(1_u16 << VALUE_BITS);
        self.embeddings = network.embeddings.iter().map(|it| Embedding(it.map(restored))).collect();
        self.heads = network.heads.iter().map(Head::restored).collect();
    }

    /// Goes once through the training examples, and returns their error on the way.
    pub(crate) fn epoch(&mut self, examples: &mut Examples<P>, progress: impl Fn(u64)) -> f64 {
        let training = &mut examples.training;
        training.shuffle(&mut self.random);
        let planned = f64::from(self.settings.epochs) * training.len() as f64;
        let mut squares = 0.0;
        for chunk in training.chunks(CHUNK) {
            squares += dispatch!(|cpu| self.go_through(cpu, chunk, Some(planned)));
            progress(self.seen);
        }
        root_mean::<P>(squares, training.len())
    }

    /// The error on the games that were kept out of training, if there are any.
    pub(crate) fn validate(&mut self, examples: &Examples<P>) -> Option<f64> {
        let set = &examples.validation;
        let squares = dispatch!(|cpu| self.go_through(cpu, set, None));
        (!set.is_empty()).then(|| root_mean::<P>(squares, set.len()))
    }

    /// The network as a file stores it.
    pub(crate) fn network(&self) -> Network {
        let quantized = |value: f32| (value * f32::from(1_u16 << VALUE_BITS)).round() as i8;
        Network {
            embeddings: self
                .embeddings
                .iter()
                .map(|embedding| embedding.0.map(quantized))
                .collect(),
            heads: self.heads.iter().map(Head::quantized).collect(),
        }
    }

    /// The sum of the squared errors. It learns from them if it is told how many steps are planned.
    fn go_through(&mut self, cpu: impl Cpu, examples: &[Example<P>], planned: Option<f64>) -> f64 {
        cpu.enter(
            #[inline(always)]
            || {
                let (mut active, mut next, mut squares) =
                    (Active::default(), Active::default(), 0.0);
                self.look_ahead(cpu, examples.first(), &mut next);
                for (index, Example { position, target, .. }) in examples.iter().enumerate() {
                    std::mem::swap(&mut active, &mut next);
                    self.look_ahead(cpu, examples.get(index + 1), &mut next);
                    let activity = self.forward(position, &active);
                    let prior = position.prior(self.settings.goal) as f32 / P::PREDICTION.scale();
                    // The gradient both of the squared error of a margin and of the log loss of odds.
                    let error = P::PREDICTION.expectation(activity.output + prior) - target;
                    squares += f64::from(error * error);
                    if let Some(planned) = planned {
                        let rate = self.settings.rate * (1.0 - self.seen as f64 / planned) as f32;
                        self.backward(position, &active, &activity, (error, rate));
                        self.seen += 1;
                    }
                }
                squares
            },
        )
    }

    /// Lists an example's features one turn early, so that their embeddings arrive in time.
    #[inline(always)]
    fn look_ahead(&self, cpu: impl Cpu, example: Option<&Example<P>>, active: &mut Active) {
        active.iter_mut().for_each(Vec::clear);
        let Some(example) = example else { return };
        example.position.features(
            cpu,
            #[inline(always)]
            |half, feature| active[half].push(feature as u32),
        );
        for features in active {
            for &feature in &*features {
                prefetch(&self.embeddings[feature as usize]);
                prefetch(&self.usage[feature as usize]);
            }
        }
    }

    #[inline(always)]
    fn forward(&self, position: &P, active: &Active) -> Activity {
        let mut halves = [[0.0; WIDTH]; 2];
        for (sum, features) in halves.iter_mut().zip(active) {
            for &feature in features {
                add_scaled(sum, &self.embeddings[feature as usize].0, 1.0);
            }
        }
        self.heads[position.phase()].forward(bytemuck::cast(halves))
    }

    #[inline(always)]
    fn backward(
        &mut self,
        position: &P,
        active: &Active,
        activity: &Activity,
        (error, rate): (f32, f32),
    ) {
        let at_inputs = self.heads[position.phase()].backward(activity, error, HEAD_RATE * rate);
        let halves: [[f32; WIDTH]; 2] = bytemuck::cast(at_inputs);
        let (embeddings, usage) = (&mut self.embeddings[..], &mut self.usage[..]);
        for (gradient, features) in halves.into_iter().zip(active) {
            let energy = dot(&gradient, &gradient);
            for &feature in features {
                let usage = &mut usage[feature as usize];
                usage.energy += energy;
                let step = rate / usage.energy.sqrt();
                embeddings[feature as usize].descend(gradient, step, usage.decay);
            }
        }
    }
}

/// In discs for a margin, and in points of a game for odds.
fn root_mean<P: Playable>(squares: f64, count: usize) -> f64 {
    let unit = match P::PREDICTION {
        Prediction::Margin { scale } => f64::from(scale) / f64::from(Score::UNIT),
        Prediction::Odds { .. } => 1.0,
    };
    (squares / count as f64).sqrt() * unit
}
