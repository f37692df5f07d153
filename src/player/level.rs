//! How hard the player tries.

use std::fmt;
use std::str::FromStr;

use thiserror::Error;

use crate::search::{Depth, MAX_DEPTH};
use crate::text::quoted;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Level {
    /// Any legal move, at once.
    Random,
    Plies(Depth),
    Max,
}

#[derive(Debug, Error)]
#[error("unknown level {0}: give a depth from 1 to {MAX_DEPTH}, random or max")]
pub(crate) struct BadLevel(String);

impl Level {
    pub(crate) fn depth(self) -> Option<Depth> {
        match self {
            Self::Plies(depth) => Some(depth),
            Self::Random | Self::Max => None,
        }
    }
}

impl FromStr for Level {
    type Err = BadLevel;

    fn from_str(text: &str) -> Result<Self, BadLevel> {
        match (text.to_ascii_lowercase().as_str(), text.parse()) {
            ("random", _) => Ok(Self::Random),
            ("max", _) => Ok(Self::Max),
            (_, Ok(depth @ 1..=MAX_DEPTH)) => Ok(Self::Plies(depth)),
            _ => Err(BadLevel(quoted(text))),
        }
    }
}

impl fmt::Display for Level {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Random => f.write_str("random"),
            Self::Plies(depth) => depth.fmt(f),
            Self::Max => f.write_str("max"),
        }
    }
}
