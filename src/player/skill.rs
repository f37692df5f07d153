//! `skill`: twenty even steps from a child's first opponent to a master.
//!
//! Each looks only a few plies ahead with the trained evaluation, and then picks among the moves by
//! how good they look. Both get finer step by step, and neither changes as the game nears its end.

use std::fmt;
use std::str::FromStr;

use anyhow::{Context, Result};
use rand::RngExt;

use super::handicap::{Handicap, QUICK_NODES};
use crate::engine::Variant;
use crate::game::random::Random;
use crate::platform::text::quoted;
use crate::search::Depth;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Skill(u8);

impl Skill {
    pub(crate) const LOWEST: Self = Self(1);
    pub(crate) const HIGHEST: Self = Self(20);

    pub(crate) fn all() -> impl Iterator<Item = Self> {
        (Self::LOWEST.0..=Self::HIGHEST.0).map(Self)
    }

    /// So many steps up or down, as far as there are any.
    pub(crate) fn stepped(self, steps: i8) -> Self {
        Self(self.0.saturating_add_signed(steps).clamp(Self::LOWEST.0, Self::HIGHEST.0))
    }

    /// For one move. A depth between two whole ones is met by chance.
    pub(super) fn handicap(self, variant: Variant, random: &mut Random) -> Handicap {
        let (tenths, spread) = variant.spec().skills[usize::from(self.0) - 1];
        let depth: Depth = (tenths + random.random_range(0..10)) / 10;
        Handicap { depth, nodes: Some(QUICK_NODES), classic: false, algorithm: None, spread }
    }
}

impl FromStr for Skill {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        let found = Self::all().find(|skill| text.parse() == Ok(skill.0));
        let (lowest, highest) = (Self::LOWEST, Self::HIGHEST);
        found.with_context(|| format!("{} is no skill from {lowest} to {highest}", quoted(text)))
    }
}

impl fmt::Display for Skill {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(f)
    }
}
