//! Samples turned into what the trainer learns from: positions with one target each, and their features.
//!
//! This is all that the trainer needs to know of a game.

use std::path::Path;

use super::samples::{BadSamples, Reader, SampledGame};
use super::selfplay::for_black;
use crate::engine::Playable;
use crate::game::{Color, Goal, Setup};
use crate::platform::cpu::{Cpu, dispatch};
use crate::search::Score;

#[derive(Clone, Copy)]
pub(super) struct Example {
    pub(super) position: Setup,
    /// What the evaluation should predict, for the side to move.
    pub(super) target: f32,
}

/// An example as the network sees it.
#[derive(Default)]
pub(super) struct Input {
    /// For each of the two halves.
    pub(super) features: [Vec<u32>; 2],
    pub(super) phase: usize,
    pub(super) prior: f32,
}

/// The examples of each game that starts at one of the `offsets`, which must rise.
pub(super) fn read_examples<P: Playable>(
    path: &Path,
    offsets: &[u64],
    lambda: f32,
) -> Result<Vec<Vec<Example>>, BadSamples> {
    let mut reader = Reader::<P>::open(path)?;
    offsets.iter().map(|&offset| Ok(examples(&reader.game_at(offset)?, lambda).collect())).collect()
}

/// The targets are TD(λ) returns, from the last sample back. Each is the sample's own search score
/// blended with the next sample's return: with `lambda` 0 it is that score, and with 1 the game's result.
pub(super) fn examples<P: Playable>(
    game: &SampledGame<P>,
    lambda: f32,
) -> impl Iterator<Item = Example> {
    let expectation =
        |score: Score| P::PREDICTION.expectation(score.get() as f32 / P::PREDICTION.scale());
    let mut future = expectation(game.result);
    game.samples.iter().rev().map(move |sample| {
        let own = expectation(for_black(&sample.position, sample.score));
        future = if sample.before_random_move { own } else { own + lambda * (future - own) };
        let target = if sample.position.turn() == Color::Black { future } else { -future };
        Example { position: sample.position.setup(), target }
    })
}

pub(super) fn list_features<P: Playable>(
    example: &Example,
    goal: Goal,
    phases: usize,
    input: &mut Input,
) {
    input.features.iter_mut().for_each(Vec::clear);
    let Some(position) = P::from_setup(example.position) else { return };
    dispatch!(|cpu| cpu.enter(
        #[inline(always)]
        || position.features(
            cpu,
            #[inline(always)]
            |half, feature| input.features[half].push(feature as u32)
        )
    ));
    input.phase = position.phase(phases);
    input.prior = position.prior(goal) as f32 / P::PREDICTION.scale();
}
