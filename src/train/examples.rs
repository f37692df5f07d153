//! Samples turned into what the trainer learns from: positions with one target each.

use std::io;
use std::path::Path;

use super::samples::{BadSamples, Reader, SampledGame};
use super::selfplay::for_black;
use crate::engine::Playable;
use crate::game::{Color, Goal, Key};
use crate::search::Score;

/// One game in this many is kept for validation. Positions of one game resemble each other, so a
/// split by position would flatter the fit.
const VALIDATION_SHARE: u64 = 20;

#[derive(Clone, Copy)]
pub(super) struct Example<P> {
    pub(super) position: P,
    /// What the evaluation should predict, for the side to move.
    pub(super) target: f32,
    /// Stands for the run, the game and the ply.
    id: u64,
}

pub(crate) struct Examples<P> {
    pub(super) training: Vec<Example<P>>,
    pub(super) validation: Vec<Example<P>>,
}

impl<P: Playable> Examples<P> {
    pub(crate) fn new() -> Self {
        Self { training: Vec::new(), validation: Vec::new() }
    }

    /// The counts for training and for validation.
    pub(crate) fn sizes(&self) -> (usize, usize) {
        (self.training.len(), self.validation.len())
    }

    pub(crate) fn load(&mut self, path: &Path, goal: Goal, lambda: f32) -> Result<(), BadSamples> {
        let mut reader = Reader::<P>::open(path)?;
        reader.header.expect(P::NAME, goal).map_err(BadSamples::naming(path))?;
        let run = Key::of::<0>(crc32fast::hash(reader.header.details.as_bytes()).into());
        while let Some(game) = reader.next_game()? {
            let key = Key::of::<1>(run.0 ^ game.number);
            let is_held_out = key.0.is_multiple_of(VALIDATION_SHARE);
            let set = if is_held_out { &mut self.validation } else { &mut self.training };
            set.try_reserve(game.samples.len())
                .map_err(io::Error::from)
                .map_err(BadSamples::naming(path))?;
            for (ply, (position, target)) in (0..).zip(targets(&game, lambda)) {
                set.push(Example { position, target, id: key.0.wrapping_add(ply) });
            }
        }
        Ok(())
    }

    /// Makes the examples independent of how their games were spread over files.
    pub(crate) fn sort(&mut self) {
        for set in [&mut self.training, &mut self.validation] {
            set.sort_unstable_by_key(|example| example.id);
            set.dedup_by_key(|example| example.id);
        }
    }
}

/// The TD(λ) returns, from the last sample back. Each is the sample's own search score blended with
/// the next sample's return: with `lambda` 0 it is that score, and with 1 the game's result.
pub(super) fn targets<P: Playable>(
    game: &SampledGame<P>,
    lambda: f32,
) -> impl Iterator<Item = (P, f32)> {
    let expectation =
        |score: Score| P::PREDICTION.expectation(score.get() as f32 / P::PREDICTION.scale());
    let mut future = expectation(game.result);
    game.samples.iter().rev().map(move |sample| {
        let own = expectation(for_black(&sample.position, sample.score));
        future = if sample.before_random_move { own } else { own + lambda * (future - own) };
        (sample.position, if sample.position.turn() == Color::Black { future } else { -future })
    })
}
