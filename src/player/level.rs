//! Playing levels: a depth, a named level, or no limit.

use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;

use anyhow::{Context, Result};

use super::handicap::{Handicap, NamedLevel};
use crate::engine::{Game, Status, Variant};
use crate::platform::text::{joined, quoted};
use crate::search::{Depth, Limits, MAX_DEPTH};

const SELECTIVE_LEVELS: RangeInclusive<Depth> = 11..=59;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Level {
    /// Any legal move, at once.
    Random,
    Named(NamedLevel),
    Plies(Depth),
    /// `depth` plies, but to the end in Othello once at most `empties` squares are empty.
    Solving {
        depth: Depth,
        empties: Depth,
    },
    /// Edax's level of this number, from 11 to 59. Before it solves exactly, it solves selectively.
    Edax(Depth),
    Max,
}

impl Level {
    /// What Othello programs mean by a level: a depth, and solving from a point that grows with it.
    /// That point is never later than Edax's for the same number.
    pub(crate) fn graded(level: Depth) -> Self {
        let empties = match level {
            ..=10 => 2 * level.max(0),
            11..=18 => 21,
            19..=24 => 24,
            25.. => level.clamp(27, 64),
        };
        Self::Solving { depth: level.clamp(1, MAX_DEPTH), empties }
    }

    /// Edax's level, with its selective solving.
    pub(crate) fn edax(level: Depth) -> Self {
        if SELECTIVE_LEVELS.contains(&level) { Self::Edax(level) } else { Self::graded(level) }
    }

    /// How sure a search to the end of `game` must be, in percent, if the level says so.
    pub(crate) fn confidence_in(self, game: &dyn Game) -> Option<u8> {
        let Self::Edax(level) = self else { return None };
        edax_confidence(level, empty_squares(game)?)
    }

    /// The depth limit in the present position of `game`.
    pub(crate) fn depth_in(self, game: &dyn Game) -> Option<Depth> {
        self.depth(game.variant(), empty_squares(game))
    }

    fn depth(self, variant: Variant, empty: Option<Depth>) -> Option<Depth> {
        match self {
            Self::Named(name) => Some(name.handicap(variant).depth),
            Self::Plies(depth) => Some(depth),
            Self::Solving { depth, empties } => {
                Some(empty.filter(|&empty| empty <= empties).map_or(depth, |end| end.max(depth)))
            }
            Self::Edax(depth) => {
                let end = empty.filter(|&empty| edax_confidence(depth, empty).is_some());
                Some(end.map_or(depth, |end| end.max(depth)))
            }
            Self::Random | Self::Max => None,
        }
    }

    /// Whether it is a depth or no limit, rather than a level that is meant to be weak.
    pub(crate) fn is_full_strength(self) -> bool {
        !matches!(self, Self::Random | Self::Named(_))
    }

    pub(super) fn handicap(self, variant: Variant) -> Option<Handicap> {
        if let Self::Named(name) = self { Some(name.handicap(variant)) } else { None }
    }
}

/// How surely Edax's level solves so many empty squares, in percent, if it solves them.
fn edax_confidence(level: Depth, empty: Depth) -> Option<u8> {
    // Up to `exact` empty squares the score is proven, and each step holds for three more.
    let (exact, steps): (_, &[_]) = match level {
        ..=12 => (21, &[98]),
        13..=18 => (21, &[98, 87]),
        19..=21 => (24, &[98, 87]),
        22..=24 => (24, &[99, 95, 73]),
        25..=27 => (27, &[98, 87]),
        28..=29 => (27, &[99, 95, 73]),
        30..=31 => (30, &[98, 87]),
        32..=33 => (30, &[99, 95, 73]),
        34..=35 => (30, &[99, 98, 87]),
        36.. => (level - 6, &[99, 98, 95, 87, 73]),
    };
    let beyond = usize::try_from(empty - exact - 1);
    beyond.map_or(Some(Limits::CERTAIN), |beyond| steps.get(beyond / 3).copied())
}

/// The empty squares of a game of Othello that is under way.
pub(super) fn empty_squares(game: &dyn Game) -> Option<Depth> {
    let is_under_way = matches!(game.status(), Status::ToMove { .. });
    (is_under_way && !game.variant().is_draughts()).then(|| 64 - game.pieces() as Depth)
}

impl FromStr for Level {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> Result<Self> {
        let depth = |text: &str| text.parse().ok().filter(|depth| (1..=MAX_DEPTH).contains(depth));
        let number = match text.split_once('/') {
            Some((plies, empties)) => depth(plies)
                .zip(empties.parse().ok().filter(|empties| (0..=64).contains(empties)))
                .map(|(depth, empties)| Self::Solving { depth, empties }),
            None => match text.to_ascii_lowercase().strip_prefix("edax") {
                Some(level) => depth(level).map(Self::edax),
                None => depth(text).map(Self::Plies),
            },
        };
        let mut words =
            NamedLevel::ALL.map(Self::Named).into_iter().chain([Self::Random, Self::Max]);
        number.or(words.find(|it| it.to_string().eq_ignore_ascii_case(text))).with_context(|| {
            let (text, names) = (quoted(text), joined(NamedLevel::ALL, ", "));
            format!(
                "unknown level {text}: give a depth from 1 to {MAX_DEPTH}, random, {names} or max"
            )
        })
    }
}

impl fmt::Display for Level {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Random => f.write_str("random"),
            Self::Named(name) => name.fmt(f),
            Self::Plies(depth) => depth.fmt(f),
            Self::Solving { depth, empties } => write!(f, "{depth}/{empties}"),
            Self::Edax(level) => write!(f, "edax{level}"),
            Self::Max => f.write_str("max"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn edaxs_level_solves_less_surely_the_further_the_end_is() {
        let empties = [24, 25, 27, 28, 30, 31];
        let confidences = empties.map(|empty| edax_confidence(21, empty).unwrap_or(0));
        assert_eq!(confidences, [100, 98, 98, 87, 87, 0]);
        let depths = empties.map(|empty| Level::edax(21).depth(Variant::Othello, Some(empty)));
        assert_eq!(depths, [24, 25, 27, 28, 30, 21].map(Some));
    }

    #[test]
    fn a_graded_level_solves_near_the_end_and_reads_back() {
        let depths = [None, Some(13), Some(12), Some(2)]
            .map(|empty| Level::graded(6).depth(Variant::Othello, empty));
        assert_eq!(depths, [6, 6, 12, 6].map(Some));
        for level in (0..=200).map(Level::edax).chain(NamedLevel::ALL.map(Level::Named)) {
            assert_eq!(level.to_string().parse::<Level>().unwrap(), level);
        }
    }
}
