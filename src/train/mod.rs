//! From self-play to weights, the same way for every game. `docs/training.md` is the manual.

mod corpus;
mod duel;
mod embeddings;
mod examples;
mod fit;
mod head;
mod samples;
mod selfplay;
mod spsa;
mod store;
#[cfg(test)]
mod tests;

pub(crate) use corpus::Corpus;
pub(crate) use duel::Duel;
pub(crate) use fit::{Fit, Settings};
pub(crate) use samples::{describe, holds_samples, positions};
pub(crate) use selfplay::SelfPlay;
pub(crate) use spsa::Spsa;
pub(crate) use store::{SamplesFile, merge};
