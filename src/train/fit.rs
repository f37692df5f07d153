//! Fitting a network to examples by gradient descent in mini-batches.
//!
//! A batch is cut into fixed parts, whose gradients are worked out in parallel and added up in order.
//! So any number of threads gives the same network.

use bytemuck::{cast_slice, pod_collect_to_vec};
use rand::seq::SliceRandom;
use rayon::prelude::*;

use super::corpus::{Corpus, GAMES_AT_ONCE};
use super::embeddings::{Embeddings, Gradients, Step};
use super::examples::{Example, Input};
use super::head::{Activations, FloatHead, add_scaled};
use super::samples::BadSamples;
use crate::eval::{Calibration, Features, Network, Prediction, Shape};
use crate::game::random::{Random, generator};
use crate::platform::cpu::{Cpu, dispatch};
use crate::search::Score;

/// The examples in a part of a batch, and the most parts.
const PART: usize = 128;
const MAX_PARTS: usize = 16;
/// Batches are smaller if an epoch would have fewer than this.
const MIN_BATCHES: usize = 1000;
/// The learning rate of the heads, as a part of that of the embeddings.
const HEAD_RATE: f32 = 0.04;
/// The least rate for features that are added to a network.
const NEW_FEATURE_RATE: f32 = 0.25;
/// A larger error in points pulls no harder. It mostly comes from a combination that no pattern sees.
const MAX_ODDS_ERROR: f32 = 0.15;

#[derive(Clone, Copy)]
pub(crate) struct Settings {
    pub(crate) shape: Shape,
    pub(crate) epochs: u32,
    /// The learning rate at the start. It falls evenly to zero.
    pub(crate) rate: f32,
    /// The pull of each embedding towards its start, as a number of examples that would balance it.
    pub(crate) ridge: f32,
    pub(crate) seed: u64,
}

/// The network in training.
struct Model {
    shape: Shape,
    prediction: Prediction,
    embeddings: Embeddings,
    heads: Vec<FloatHead>,
}

/// What one thread works out from its part of a batch.
struct Part {
    input: Input,
    activations: Activations,
    of_embeddings: Gradients,
    /// For each phase. It is empty if no example is of that phase.
    of_heads: Vec<Vec<f32>>,
    /// The sum of the squared errors.
    squares: f64,
}

pub(crate) struct Fit<'a> {
    corpus: &'a Corpus,
    settings: Settings,
    model: Model,
    calibration: Calibration,
    parts: Vec<Part>,
    random: Random,
    /// The examples of an epoch, and those learnt from so far.
    examples: u64,
    seen: u64,
    batches: u32,
    /// The rate at the start for features that had no embedding.
    new_rate: f32,
}

impl<'a> Fit<'a> {
    /// `start` is the network to refine. Its layers may be smaller than those of `settings`.
    pub(crate) fn new<P: Features>(
        corpus: &'a Corpus,
        settings: Settings,
        start: Option<Network>,
    ) -> Self {
        let (shape, mut random) = (settings.shape, generator(Some(settings.seed)));
        // From one start, all phases come to read the embeddings in much the same way.
        let mut heads = vec![FloatHead::random(shape, &mut random); shape.phases];
        if let Some(Network { shape, heads: stored, .. }) = &start {
            for (head, stored) in heads.iter_mut().zip(cast_slice(stored).chunks(shape.head_size()))
            {
                head.start_from(*shape, stored);
            }
        }
        let embeddings = Embeddings::new(P::feature_count(), shape.width, start.as_ref());
        let new_rate = settings.rate.max(if start.is_some() { NEW_FEATURE_RATE } else { 0.0 });
        let calibration = start.map_or_else(P::default_calibration, |it| it.calibration);
        let examples = corpus.sizes().0;
        let parts = (examples as usize / (MIN_BATCHES * PART)).clamp(1, MAX_PARTS);
        Self {
            corpus,
            settings,
            model: Model { shape, prediction: P::PREDICTION, embeddings, heads },
            calibration,
            parts: (0..parts).map(|_| Part::new(shape)).collect(),
            random,
            examples,
            seen: 0,
            batches: 0,
            new_rate,
        }
    }

    pub(crate) fn bytes(features: usize, shape: Shape) -> usize {
        let heads = (MAX_PARTS + 8) * shape.phases * shape.head_size() * size_of::<f32>();
        features * shape.width * Embeddings::BYTES_A_NUMBER + heads
    }

    /// Goes once through the training examples on the threads of the current pool, and returns their
    /// error on the way.
    pub(crate) fn epoch(&mut self, progress: &dyn Fn(u64)) -> Result<f64, BadSamples> {
        let (mut games, mut squares) = (self.corpus.training.clone(), 0.0);
        games.shuffle(&mut self.random);
        for games in games.chunks(GAMES_AT_ONCE) {
            let mut examples = self.corpus.read(games)?;
            examples.shuffle(&mut self.random);
            for batch in examples.chunks(PART * self.parts.len()) {
                squares += self.pass(batch, true);
                self.update(batch.len());
                progress(self.seen);
            }
        }
        Ok(self.root_mean(squares, self.examples))
    }

    /// The error on the games that were kept out of training, if there are any.
    pub(crate) fn validate(&mut self) -> Result<Option<f64>, BadSamples> {
        let (corpus, mut squares) = (self.corpus, 0.0);
        for games in corpus.validation.chunks(GAMES_AT_ONCE) {
            squares += self.squared_error(&corpus.read(games)?);
        }
        let count = corpus.sizes().1;
        Ok((count > 0).then(|| self.root_mean(squares, count)))
    }

    pub(super) fn squared_error(&mut self, examples: &[Example]) -> f64 {
        examples.chunks(PART * self.parts.len()).map(|batch| self.pass(batch, false)).sum()
    }

    pub(crate) fn network(&self) -> Network {
        let heads: Vec<i16> = self.model.heads.iter().flat_map(FloatHead::quantize).collect();
        Network {
            shape: self.model.shape,
            embeddings: self.model.embeddings.rounded(),
            heads: pod_collect_to_vec(&heads),
            calibration: self.calibration.clone(),
        }
    }

    /// Returns the sum of the squared errors.
    fn pass(&mut self, batch: &[Example], learns: bool) -> f64 {
        let (model, corpus) = (&self.model, self.corpus);
        let parts = &mut self.parts[..batch.len().div_ceil(PART)];
        parts.par_iter_mut().zip(batch.par_chunks(PART)).for_each(|(part, examples)| {
            dispatch!(|cpu| cpu.enter(
                #[inline(always)]
                || part.pass(cpu, model, corpus, examples, learns)
            ));
        });
        parts.iter().map(|part| part.squares).sum()
    }

    /// Takes one step along the gradients of a batch of so many examples.
    fn update(&mut self, examples: usize) {
        let Settings { epochs, rate, ridge, shape, .. } = self.settings;
        let done = self.seen as f64 / (f64::from(epochs) * self.examples as f64);
        let [rate, new_rate] = [rate, self.new_rate].map(|rate| rate * (1.0 - done) as f32);
        let parts = &self.parts[..examples.div_ceil(PART)];
        let ridge = ridge * (PART * self.parts.len()) as f32 / self.examples as f32;
        (self.seen, self.batches) = (self.seen + examples as u64, self.batches + 1);

        let gradients: Vec<_> = parts.iter().map(|part| &part.of_embeddings).collect();
        self.model
            .embeddings
            .update(&gradients, Step { batch: self.batches, rate, new_rate, ridge });
        self.model.heads.par_iter_mut().enumerate().for_each(|(phase, head)| {
            dispatch!(|cpu| cpu.enter(
                #[inline(always)]
                || if parts.iter().any(|part| !part.of_heads[phase].is_empty()) {
                    let mut sum = vec![0.0; shape.head_size()];
                    for part in parts {
                        add_scaled(&mut sum, &part.of_heads[phase], 1.0);
                    }
                    head.update(&sum, HEAD_RATE * rate);
                }
            ));
        });
    }

    /// In discs for a margin, and in points of a game for odds.
    pub(super) fn root_mean(&self, squares: f64, count: u64) -> f64 {
        let unit = match self.model.prediction {
            Prediction::Margin { scale } => f64::from(scale) / f64::from(Score::UNIT),
            Prediction::Odds { .. } => 1.0,
        };
        (squares / count as f64).sqrt() * unit
    }
}

impl Part {
    fn new(shape: Shape) -> Self {
        Self {
            input: Input::default(),
            activations: Activations::new(shape),
            of_embeddings: Gradients::default(),
            of_heads: vec![Vec::new(); shape.phases],
            squares: 0.0,
        }
    }

    /// The forward pass over the examples, and the backward pass if the fit `learns` from them.
    #[inline(always)]
    fn pass(
        &mut self,
        cpu: impl Cpu,
        Model { shape, prediction, embeddings, heads }: &Model,
        corpus: &Corpus,
        examples: &[Example],
        learns: bool,
    ) {
        let Self { input, activations, of_embeddings, of_heads, squares } = self;
        of_embeddings.clear();
        of_heads.iter_mut().for_each(Vec::clear);
        *squares = 0.0;
        let most = match prediction {
            Prediction::Margin { .. } => f32::MAX,
            Prediction::Odds { .. } => MAX_ODDS_ERROR,
        };
        for example in examples {
            (corpus.list_features)(example, corpus.goal(), shape.phases, input);
            for (features, sums) in
                input.features.iter().zip(activations.inputs.chunks_mut(shape.width))
            {
                embeddings.sum(cpu, features, sums);
            }
            let output = heads[input.phase].forward(activations);
            // This is the gradient both of the squared error of a margin and of the log loss of odds.
            let error = prediction.expectation(output + input.prior) - example.target;
            *squares += f64::from(error * error);
            if learns {
                let of_head = &mut of_heads[input.phase];
                of_head.resize(shape.head_size(), 0.0);
                heads[input.phase].backward(activations, error.clamp(-most, most), of_head);
                let halves = activations.input_gradient.chunks(shape.width);
                for (features, gradient) in input.features.iter().zip(halves) {
                    of_embeddings.add(features, gradient);
                }
            }
        }
    }
}
