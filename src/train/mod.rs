//! From self-play to weights, the same way for every game. `docs/training.md` is the manual.

mod examples;
mod fit;
mod head;
mod samples;
mod selfplay;
mod store;
#[cfg(test)]
mod tests;

pub(crate) use examples::Examples;
pub(crate) use fit::{Fit, Settings};
pub(crate) use samples::{describe, holds_samples, positions};
pub(crate) use selfplay::SelfPlay;
pub(crate) use store::{SamplesFile, merge};
