//! The levels that have names, and how each plays. None uses a book, a tablebase or learning.

use std::fmt;

use rand::seq::IndexedRandom;

use crate::engine::{Analysis, Variant};
use crate::game::random::Random;
use crate::search::{Algorithm, Depth, Limits};

/// The node limit of the levels for people, so that even a wild position is answered at once.
pub(super) const QUICK_NODES: u64 = 150_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum NamedLevel {
    Easy,
    Medium,
    Hard,
    Beginner,
    Intermediate,
    Advanced,
}

/// How a named level or a skill is kept weak.
#[derive(Clone, Copy)]
pub(super) struct Handicap {
    pub(super) depth: Depth,
    pub(super) nodes: Option<u64>,
    pub(super) classic: bool,
    /// A textbook search stops in the middle of an exchange, and so overlooks what follows.
    pub(super) algorithm: Option<Algorithm>,
    /// A move that looks worse than the best by this many hundredths is half as likely to be played.
    /// At 0 it never is.
    pub(super) spread: i32,
}

impl NamedLevel {
    pub(super) const ALL: [Self; 6] =
        [Self::Easy, Self::Medium, Self::Hard, Self::Beginner, Self::Intermediate, Self::Advanced];

    pub(super) fn handicap(self, variant: Variant) -> Handicap {
        let classic =
            |depth| Handicap { depth, nodes: None, classic: true, algorithm: None, spread: 0 };
        let casual =
            |depth, spread| Handicap { nodes: Some(QUICK_NODES), spread, ..classic(depth) };
        match (self, variant.is_draughts()) {
            (Self::Easy, false) => casual(1, 240),
            (Self::Easy, true) => {
                Handicap { algorithm: Some(Algorithm::AlphaBeta), ..casual(2, 40) }
            }
            (Self::Medium, false) => casual(3, 30),
            (Self::Medium, true) => casual(3, 2),
            (Self::Hard, false) => Handicap { classic: false, ..casual(3, 70) },
            (Self::Hard, true) => Handicap { classic: false, ..casual(4, 4) },
            (Self::Beginner, _) => classic(4),
            (Self::Intermediate, _) => classic(7),
            (Self::Advanced, _) => classic(10),
        }
    }
}

impl Handicap {
    /// The weaker of the two in every respect.
    pub(super) fn with(self, other: Self) -> Self {
        Self {
            depth: self.depth.min(other.depth),
            nodes: self.nodes.into_iter().chain(other.nodes).min(),
            classic: self.classic || other.classic,
            algorithm: self.algorithm.or(other.algorithm),
            spread: self.spread.max(other.spread),
        }
    }

    pub(super) fn limit(self, limits: Limits) -> Limits {
        let depth = Some(limits.depth.map_or(self.depth, |depth| depth.min(self.depth)));
        Limits { depth, nodes: limits.nodes.into_iter().chain(self.nodes).min(), ..limits }
    }

    /// Keeps one of the ranked moves, by chance: the worse a move looks, the less likely it is.
    pub(super) fn choose(self, analysis: &Analysis, random: &mut Random) -> Analysis {
        let (best, lines) =
            (analysis.best.score.score().get(), analysis.lines().collect::<Vec<_>>());
        // In integers, so that a seed gives the same game on every machine.
        let chosen = lines.choose_weighted(random, |line| {
            let (loss, spread) = (best - line.score.score().get(), self.spread.max(1));
            let chance = (2 * spread - loss % spread) as u64;
            (chance << 8).checked_shr((loss / spread) as u32).unwrap_or(0)
        });
        let best = chosen.map_or(&analysis.best, |&line| line).clone();
        Analysis { best, others: Vec::new(), ..*analysis }
    }
}

impl fmt::Display for NamedLevel {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&format!("{self:?}").to_ascii_lowercase())
    }
}
