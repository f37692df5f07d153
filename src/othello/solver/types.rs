//! The values that all parts of the solver share.

use crate::othello::board::Discs;
use crate::search::{CutThresholds, Limits};

pub(super) const BEST: i32 = 64;
/// Below any score.
pub(super) const NO_SCORE: i32 = -BEST - 2;

/// A score, and the square of the move that has it.
pub(super) type Best = (i32, Option<u8>);

/// A move, by the position after it.
#[derive(Clone, Copy)]
pub(super) struct Child {
    pub(super) discs: Discs,
    pub(super) square: u8,
    pub(super) rank: i32,
    /// How far above the threshold the move is expected to end, or 0.
    pub(super) lead: i32,
}

/// The selective iterations before the exact one. Each has the percentage of a standard deviation
/// at which ProbCut cuts, and the empty squares from which its move ordering repays its cost.
pub(super) const SELECTIVITY_LEVELS: [(i32, i32); 4] = [(80, 16), (125, 19), (190, 22), (260, 26)];

/// How much further the static evaluation must clear the threshold, and how far a shallow search may
/// be hoped to move the score, in the same unit.
const STATIC_EXTRA: i32 = 85;
const SHALLOW_REACH: i32 = 50;

/// How sure a result is: one of the `SELECTIVITY_LEVELS`, or the level above them, which is exact.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Selectivity(pub(super) u8);

impl Selectivity {
    pub(super) const EXACT: Self = Self(SELECTIVITY_LEVELS.len() as u8);

    /// The level's name on Edax's scale. By the normal distribution, at least this percentage of
    /// its cuts is right.
    pub(super) fn confidence(self) -> u8 {
        const NAMES: [u8; SELECTIVITY_LEVELS.len()] = [73, 87, 95, 99];
        NAMES.get(usize::from(self.0)).copied().unwrap_or(Limits::CERTAIN)
    }

    pub(super) fn cut_thresholds(self) -> Option<CutThresholds> {
        SELECTIVITY_LEVELS.get(usize::from(self.0)).map(|&(percent, _)| CutThresholds {
            of_static_eval: percent + STATIC_EXTRA,
            of_shallow_search: percent,
            reach: SHALLOW_REACH,
        })
    }
}
