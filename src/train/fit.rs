//! Fitting a network to examples by stochastic gradient descent.
//!
//! An embedding moves after each example that has its feature, by AdaGrad with a ridge penalty.
//! The heads move in batches, by Adam.

use bytemuck::{Pod, Zeroable, cast_slice, pod_collect_to_vec};
use rand::seq::SliceRandom;

use super::examples::{Example, Examples};
use super::head::{Activations, FloatHead, add_scaled, dot};
use crate::eval::{Calibration, Features, LANES, Network, Prediction, Shape, VALUE_BITS};
use crate::game::Goal;
use crate::game::random::{Random, generator};
use crate::platform::cpu::{Cpu, dispatch, prefetch};
use crate::search::Score;

/// How many examples lie between two reports of progress.
const CHUNK: usize = 1 << 16;
/// The learning rate of the heads, as a part of that of the embeddings.
const HEAD_RATE: f32 = 0.015;
/// AdaGrad's sum starts here, which keeps the first steps of an embedding small.
const FIRST_SQUARES: f32 = 10.0;
/// The integer that stands for 1 in an embedding, and the most that a file can hold there.
const ONE: f32 = (1 << VALUE_BITS) as f32;
const LARGEST: f32 = i8::MAX as f32 / ONE;

#[derive(Clone, Copy)]
pub(crate) struct Settings {
    pub(crate) goal: Goal,
    pub(crate) shape: Shape,
    pub(crate) epochs: u32,
    /// The learning rate at the start. It falls evenly to zero.
    pub(crate) rate: f32,
    /// The pull of each embedding towards zero, as a number of examples that would balance it.
    pub(crate) ridge: f32,
    pub(crate) seed: u64,
}

/// An embedding, or one of the parts of a wider one. It fills a cache line.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
struct FloatEmbedding([f32; LANES]);

/// The optimiser's state for one feature.
#[derive(Clone, Copy)]
struct AdaGrad {
    /// The sum of the embedding's squared gradients.
    squares: f32,
    /// Its share of the ridge penalty on each use.
    decay: f32,
}

/// An example as the network sees it, whichever game it is of.
#[derive(Default)]
struct Input {
    /// For each of the two halves.
    features: [Vec<u32>; 2],
    phase: usize,
    prior: f32,
    target: f32,
}

pub(crate) struct Fit {
    settings: Settings,
    prediction: Prediction,
    embeddings: Vec<FloatEmbedding>,
    optimisers: Vec<AdaGrad>,
    heads: Vec<FloatHead>,
    calibration: Calibration,
    random: Random,
    seen: u64,
}

impl Fit {
    pub(crate) fn new<P: Features>(examples: &Examples<P>, settings: Settings) -> Self {
        let (mut uses, mut input) = (vec![0_u32; P::feature_count()], Input::default());
        for example in &examples.training {
            input.load(example, &settings);
            for &feature in input.features.iter().flatten() {
                uses[feature as usize] = uses[feature as usize].saturating_add(1);
            }
        }
        let optimiser = |uses: u32| AdaGrad {
            squares: FIRST_SQUARES,
            decay: settings.ridge / uses.max(1) as f32,
        };
        let (shape, mut random) = (settings.shape, generator(Some(settings.seed)));
        Self {
            settings,
            prediction: P::PREDICTION,
            embeddings: vec![FloatEmbedding::zeroed(); uses.len() * shape.width / LANES],
            optimisers: uses.into_iter().map(optimiser).collect(),
            // From one start, all phases come to read the embeddings in much the same way.
            heads: vec![FloatHead::random(shape, &mut random); shape.phases],
            calibration: P::default_calibration(),
            random,
            seen: 0,
        }
    }

    /// Starts from a network of the same shape, instead of from nothing.
    pub(crate) fn start_from(
        &mut self,
        Network { shape, embeddings, heads, calibration }: Network,
    ) {
        let restored =
            |embedding: [i8; LANES]| FloatEmbedding(embedding.map(|it| f32::from(it) / ONE));
        self.embeddings = embeddings.into_iter().map(restored).collect();
        let heads = cast_slice(&heads).chunks(shape.head_size());
        self.heads = heads.map(|head| FloatHead::dequantize(shape, head)).collect();
        self.calibration = calibration;
    }

    /// Goes once through the training examples, and returns their error on the way.
    pub(crate) fn epoch<P: Features>(
        &mut self,
        examples: &mut Examples<P>,
        progress: impl Fn(u64),
    ) -> f64 {
        let training = &mut examples.training;
        training.shuffle(&mut self.random);
        let planned = f64::from(self.settings.epochs) * training.len() as f64;
        let mut squares = 0.0;
        for chunk in training.chunks(CHUNK) {
            squares += self.run(chunk, Some(planned));
            progress(self.seen);
        }
        self.root_mean(squares, training.len())
    }

    /// The error on the games that were kept out of training, if there are any.
    pub(crate) fn validate<P: Features>(&mut self, examples: &Examples<P>) -> Option<f64> {
        let (squares, count) = (self.run(&examples.validation, None), examples.validation.len());
        (count > 0).then(|| self.root_mean(squares, count))
    }

    /// The network in integers, as the search uses it.
    pub(crate) fn network(&self) -> Network {
        let quantized = |it: &FloatEmbedding| it.0.map(|value| (value * ONE).round() as i8);
        let heads: Vec<i16> = self.heads.iter().flat_map(FloatHead::quantize).collect();
        Network {
            shape: self.settings.shape,
            embeddings: self.embeddings.iter().map(quantized).collect(),
            heads: pod_collect_to_vec(&heads),
            calibration: self.calibration.clone(),
        }
    }

    /// The sum of the squared errors. It learns from them if it is told how many steps are planned.
    fn run<P: Features>(&mut self, examples: &[Example<P>], planned: Option<f64>) -> f64 {
        let (mut input, mut next, mut squares) = (Input::default(), Input::default(), 0.0);
        let activations = &mut Activations::new(self.settings.shape);
        // Each example is loaded one turn early, so that its embeddings arrive from memory in time.
        examples.first().inspect(|first| next.load(first, &self.settings));
        for index in 0..examples.len() {
            std::mem::swap(&mut input, &mut next);
            examples.get(index + 1).inspect(|example| next.load(example, &self.settings));
            squares += f64::from(self.step(&input, &next, activations, planned).powi(2));
        }
        squares
    }

    /// Returns the error of one example.
    fn step(
        &mut self,
        input: &Input,
        next: &Input,
        activations: &mut Activations,
        planned: Option<f64>,
    ) -> f32 {
        dispatch!(|cpu| cpu.enter(
            #[inline(always)]
            || {
                self.prefetch(next);
                // This is the gradient both of the squared error of a margin and of the log loss of odds.
                let output = self.forward(input, activations);
                let error = self.prediction.expectation(output + input.prior) - input.target;
                if let Some(planned) = planned {
                    let rate = self.settings.rate * (1.0 - self.seen as f64 / planned) as f32;
                    self.backward(input, activations, error, rate);
                    self.seen += 1;
                }
                error
            }
        ))
    }

    #[inline(always)]
    fn prefetch(&self, input: &Input) {
        let parts = self.settings.shape.width / LANES;
        for &feature in input.features.iter().flatten() {
            self.embeddings[feature as usize * parts..][..parts].iter().for_each(prefetch);
            prefetch(&self.optimisers[feature as usize]);
        }
    }

    #[inline(always)]
    fn forward(&self, input: &Input, activations: &mut Activations) -> f32 {
        let parts = self.settings.shape.width / LANES;
        for (index, inputs) in activations.inputs.as_chunks_mut().0.iter_mut().enumerate() {
            let (mut sum, part) = ([0.0; LANES], index % parts);
            for &feature in &input.features[index / parts] {
                add_scaled(&mut sum, &self.embeddings[feature as usize * parts + part].0, 1.0);
            }
            *inputs = sum;
        }
        self.heads[input.phase].forward(activations)
    }

    #[inline(always)]
    fn backward(&mut self, input: &Input, activations: &mut Activations, error: f32, rate: f32) {
        self.heads[input.phase].backward(activations, error, HEAD_RATE * rate);
        let (width, embeddings) = (self.settings.shape.width, &mut self.embeddings[..]);
        for (gradient, features) in activations.input_gradient.chunks(width).zip(&input.features) {
            let (square, parts) = (dot(gradient, gradient), gradient.as_chunks::<LANES>().0);
            for &feature in features {
                let optimiser = &mut self.optimisers[feature as usize];
                optimiser.squares += square;
                let step = rate / optimiser.squares.sqrt();
                let kept = 1.0 - (step * optimiser.decay).min(1.0);
                for (part, &gradient) in
                    embeddings[feature as usize * parts.len()..].iter_mut().zip(parts)
                {
                    let old = part.0;
                    part.0 = std::array::from_fn(|lane| {
                        (old[lane] * kept - step * gradient[lane]).clamp(-LARGEST, LARGEST)
                    });
                }
            }
        }
    }

    /// In discs for a margin, and in points of a game for odds.
    fn root_mean(&self, squares: f64, count: usize) -> f64 {
        let unit = match self.prediction {
            Prediction::Margin { scale } => f64::from(scale) / f64::from(Score::UNIT),
            Prediction::Odds { .. } => 1.0,
        };
        (squares / count as f64).sqrt() * unit
    }
}

impl Input {
    fn load<P: Features>(
        &mut self,
        Example { position, target, .. }: &Example<P>,
        settings: &Settings,
    ) {
        self.features.iter_mut().for_each(Vec::clear);
        dispatch!(|cpu| cpu.enter(
            #[inline(always)]
            || position.features(
                cpu,
                #[inline(always)]
                |half, feature| self.features[half].push(feature as u32)
            )
        ));
        self.phase = position.phase(settings.shape.phases);
        self.prior = position.prior(settings.goal) as f32 / P::PREDICTION.scale();
        self.target = *target;
    }
}
