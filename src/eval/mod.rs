//! What every trained evaluation is made of: features, pattern indices, a network and its file.

mod features;
mod file;
mod network;
mod patterns;

pub(crate) use features::{Features, Prediction};
pub(crate) use file::Weights;
pub(crate) use network::{
    Embedding, HIDDEN, Head, INPUTS, Network, Sum, VALUE_BITS, WEIGHT_BITS, WIDTH,
};
pub(crate) use patterns::{Indices, Patterns};
