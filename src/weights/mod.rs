//! What every trained evaluation is made of: features, pattern indices and a file of weights.

mod features;
mod file;
mod header;
mod patterns;

pub(crate) use features::{Features, Link};
pub(crate) use file::Weights;
pub(crate) use header::{BadFile, Header, Kind};
pub(crate) use patterns::{Indices, Patterns};
