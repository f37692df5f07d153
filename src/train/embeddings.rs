//! The embeddings in training, and their update by AdaGrad with a ridge penalty.
//!
//! The forward pass reads the rounded numbers that a file will hold, while the steps add up in floating
//! point. The features are dealt into shards, so that threads update them without a lock.

use std::array::from_fn;

use bytemuck::{Pod, Zeroable, cast_slice};
use rayon::prelude::*;

use super::head::{add_scaled, dot};
use crate::eval::{Embedding, LANES, Network, VALUE_BITS, Vector, add_embedding};
use crate::platform::cpu::{Cpu, dispatch, prefetch};

const SHARDS: usize = 16;
/// The integer that stands for 1.
const ONE: f32 = (1 << VALUE_BITS) as f32;
/// AdaGrad's sum starts here, which keeps the first steps of an embedding small.
const FIRST_SQUARES: f32 = 10.0;
/// How many features before its update an embedding is asked for from memory.
const PREFETCH_DISTANCE: usize = 8;

/// An embedding, or one of the parts of a wider one. It fills a cache line.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
struct FloatEmbedding([f32; LANES]);

pub(super) struct Embeddings {
    features: usize,
    /// The vectors in an embedding.
    parts: usize,
    rows_a_shard: usize,
    /// Shard after shard.
    rounded: Vec<Embedding>,
    shards: Vec<Shard>,
}

struct Shard {
    /// The rows before this one had an embedding at the start.
    first_new_row: usize,
    values: Vec<FloatEmbedding>,
    /// What the ridge penalty pulls towards.
    anchors: Vec<Embedding>,
    optimisers: Vec<AdaGrad>,
    /// The rows that the batch uses, with the batches since the last use of each, and their gradients.
    used: Vec<(u32, u32)>,
    gradients: Vec<FloatEmbedding>,
}

/// The optimiser's state for one feature.
#[derive(Clone, Copy)]
struct AdaGrad {
    /// The sum of the embedding's squared gradients.
    squares: f32,
    /// The last batch that used it, and its place among the rows of that batch.
    batch: u32,
    place: u32,
}

/// The gradients at the summed embeddings of some examples, and the features that each is for.
#[derive(Default)]
pub(super) struct Gradients {
    values: Vec<f32>,
    /// For each shard, a row with the place in `values` where its gradient starts.
    uses: [Vec<(u32, u32)>; SHARDS],
}

/// The figures of one update.
#[derive(Clone, Copy)]
pub(super) struct Step {
    /// Counted from 1.
    pub(super) batch: u32,
    pub(super) rate: f32,
    /// The rate for features that start from nothing.
    pub(super) new_rate: f32,
    /// One batch's share of the ridge penalty.
    pub(super) ridge: f32,
}

impl Gradients {
    pub(super) fn clear(&mut self) {
        self.values.clear();
        self.uses.iter_mut().for_each(Vec::clear);
    }

    #[inline(always)]
    pub(super) fn add(&mut self, features: &[u32], gradient: &[f32]) {
        for &feature in features {
            let (row, shard) = (feature / SHARDS as u32, feature as usize % SHARDS);
            self.uses[shard].push((row, self.values.len() as u32));
        }
        self.values.extend(gradient);
    }
}

impl Embeddings {
    pub(super) const BYTES_A_NUMBER: usize = size_of::<f32>() + 3;

    /// `start` may have narrower embeddings, and fewer.
    pub(super) fn new(features: usize, width: usize, start: Option<&Network>) -> Self {
        let (parts, rows_a_shard) = (width / LANES, features.div_ceil(SHARDS));
        let mut rounded = vec![Embedding::default(); SHARDS * rows_a_shard * parts];
        let known = start.into_iter().flat_map(|it| it.embeddings.chunks(it.shape.width / LANES));
        for (feature, embedding) in known.enumerate() {
            let first = place(feature, rows_a_shard) * parts;
            rounded[first..][..embedding.len()].copy_from_slice(embedding);
        }
        let float = |embedding: &Embedding| FloatEmbedding(embedding.map(|it| f32::from(it) / ONE));
        let shard = |(number, rounded): (usize, &[Embedding])| Shard {
            first_new_row: (start.map_or(0, Network::feature_count) + SHARDS - 1 - number) / SHARDS,
            values: rounded.iter().map(float).collect(),
            anchors: rounded.into(),
            optimisers: vec![AdaGrad { squares: FIRST_SQUARES, batch: 0, place: 0 }; rows_a_shard],
            used: Vec::new(),
            gradients: Vec::new(),
        };
        let shards = rounded.chunks(rows_a_shard * parts).enumerate().map(shard).collect();
        Self { features, parts, rows_a_shard, rounded, shards }
    }

    /// In the order of the features.
    pub(super) fn rounded(&self) -> Vec<Embedding> {
        (0..self.features).flat_map(|feature| self.of(feature)).copied().collect()
    }

    #[inline(always)]
    fn of(&self, feature: usize) -> &[Embedding] {
        &self.rounded[place(feature, self.rows_a_shard) * self.parts..][..self.parts]
    }

    /// Sums the embeddings in integers, as the search does.
    #[inline(always)]
    pub(super) fn sum(&self, cpu: impl Cpu, features: &[u32], sums: &mut [f32]) {
        for (part, sums) in sums.as_chunks_mut().0.iter_mut().enumerate() {
            let mut sum = Vector::default();
            for &feature in features {
                add_embedding(cpu, &mut sum, &self.of(feature as usize)[part]);
            }
            *sums = sum.0.map(|it| f32::from(it) / ONE);
        }
    }

    /// The gradients are added up in the order of `batch`, so the number of threads changes nothing.
    pub(super) fn update(&mut self, batch: &[&Gradients], step: Step) {
        let parts = self.parts;
        let shards = self.rounded.par_chunks_mut(self.rows_a_shard * parts).zip(&mut self.shards);
        shards.enumerate().for_each(|(number, (rounded, shard))| {
            dispatch!(|cpu| cpu.enter(
                #[inline(always)]
                || {
                    shard.gather(batch, number, parts, step.batch);
                    shard.update(rounded, parts, step);
                }
            ));
        });
    }
}

impl Shard {
    #[inline(always)]
    fn gather(&mut self, batch: &[&Gradients], shard: usize, parts: usize, number: u32) {
        self.used.clear();
        self.gradients.clear();
        for Gradients { values, uses } in batch {
            uses[shard].iter().for_each(|&(row, _)| prefetch(&self.optimisers[row as usize]));
            for &(row, start) in &uses[shard] {
                let optimiser = &mut self.optimisers[row as usize];
                let gradient = values[start as usize..][..parts * LANES].as_chunks().0;
                if optimiser.batch == number {
                    let sums = &mut self.gradients[optimiser.place as usize * parts..];
                    for (sum, gradient) in sums.iter_mut().zip(gradient) {
                        add_scaled(&mut sum.0, gradient, 1.0);
                    }
                } else {
                    optimiser.place = self.used.len() as u32;
                    self.used.push((row, number - optimiser.batch));
                    self.gradients.extend(gradient.iter().copied().map(FloatEmbedding));
                    optimiser.batch = number;
                }
            }
        }
    }

    #[inline(always)]
    fn update(&mut self, rounded: &mut [Embedding], parts: usize, step: Step) {
        let (largest, unit) = (f32::from(i8::MAX) / ONE, 1.0 / ONE);
        let rows = self.used.iter().zip(self.gradients.chunks_exact(parts));
        for (index, (&(row, batches), gradient)) in rows.enumerate() {
            if let Some(&(later, _)) = self.used.get(index + PREFETCH_DISTANCE) {
                let first = later as usize * parts;
                self.values[first..][..parts].iter().for_each(prefetch);
                prefetch(&self.anchors[first]);
                prefetch(&rounded[first]);
            }
            let optimiser = &mut self.optimisers[row as usize];
            optimiser.squares += dot(cast_slice(gradient), cast_slice(gradient));
            let rate = if (row as usize) < self.first_new_row { step.rate } else { step.new_rate };
            let size = rate / optimiser.squares.sqrt();
            // The penalty of all the batches that did not use the feature is made up for now.
            let pull = (size * step.ridge * batches as f32).min(1.0);
            for (place, gradient) in (row as usize * parts..).zip(gradient) {
                let (old, anchor) = (self.values[place].0, self.anchors[place]);
                let new: [f32; LANES] = from_fn(|lane| {
                    let offset = old[lane] - f32::from(anchor[lane]) * unit;
                    (old[lane] - pull * offset - size * gradient.0[lane]).clamp(-largest, largest)
                });
                self.values[place].0 = new;
                rounded[place] = new.map(|value| round(value * ONE));
            }
        }
    }
}

#[inline(always)]
fn place(feature: usize, rows_a_shard: usize) -> usize {
    feature % SHARDS * rows_a_shard + feature / SHARDS
}

/// The sum leaves no bits for a fraction, so its lowest are the nearest integer. A cast would be slow.
#[inline(always)]
fn round(value: f32) -> i8 {
    (value + (3 << 22) as f32).to_bits() as i8
}
