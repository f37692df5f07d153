//! What every trained evaluation is made of: patterns, features, a network and its weights file.

// Each module imports only from those above it; the blank lines keep rustfmt from sorting them.
mod adam;
mod shape;

mod kernels;

mod network;
mod patterns;

mod features;

mod file;

pub(crate) use adam::Adam;
pub(crate) use features::{Features, PatternSet, Prediction};
pub(crate) use file::Weights;
pub(crate) use kernels::add_embedding;
pub(crate) use network::{Calibration, Network};
pub(crate) use patterns::{Indices, Patterns};
pub(crate) use shape::{Embedding, LANES, Shape, VALUE_BITS, Vector, WEIGHT_BITS};
