//! Splitting numbered work over several machines.

use std::fmt;
use std::str::FromStr;

use nom::character::complete::{char, u64};
use nom::sequence::separated_pair;
use thiserror::Error;

use crate::platform::text::parse_all;

/// One of `count` interleaved parts, written `I/N` with I from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Shard {
    number: u64,
    count: u64,
}

#[derive(Debug, Error)]
#[error("a shard is I/N with I from 1 to N, such as 2/4")]
pub(crate) struct BadShard;

impl Shard {
    /// How many of `total` pieces of work belong to the shard.
    pub(crate) fn share_of(self, total: u64) -> u64 {
        total / self.count + u64::from(self.number <= total % self.count)
    }

    /// Whether the piece of work with this index, from 0, belongs to the shard.
    pub(crate) fn holds(self, index: u64) -> bool {
        index % self.count + 1 == self.number
    }
}

impl FromStr for Shard {
    type Err = BadShard;

    fn from_str(text: &str) -> Result<Self, BadShard> {
        let (number, count) =
            parse_all(separated_pair(u64, char('/'), u64), text).ok_or(BadShard)?;
        (1..=count).contains(&number).then_some(Self { number, count }).ok_or(BadShard)
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}/{}", self.number, self.count)
    }
}
