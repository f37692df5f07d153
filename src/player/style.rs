//! The levels that have names, and how each plays. None uses a book, tables or learning.

use std::fmt;

use rand::seq::IndexedRandom;

use crate::engine::{Analysis, Variant};
use crate::game::random::Random;
use crate::search::{Algorithm, Depth};

/// Where the levels for people stop, so that even a wild position is answered at once.
const QUICK_NODES: u64 = 150_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Name {
    Easy,
    Medium,
    Hard,
    Beginner,
    Intermediate,
    Advanced,
}

#[derive(Clone, Copy)]
pub(super) struct Style {
    pub(super) depth: Depth,
    pub(super) nodes: Option<u64>,
    pub(super) classic: bool,
    /// A textbook search stops in the middle of an exchange, and so overlooks what follows.
    pub(super) algorithm: Option<Algorithm>,
    /// A move that looks worse than the best by this many hundredths is half as likely to be played.
    /// At 0 it never is.
    pub(super) spread: i32,
}

impl Name {
    pub(super) const ALL: [Self; 6] =
        [Self::Easy, Self::Medium, Self::Hard, Self::Beginner, Self::Intermediate, Self::Advanced];

    pub(super) fn style(self, variant: Variant) -> Style {
        let rung = |depth| Style { depth, nodes: None, classic: true, algorithm: None, spread: 0 };
        let casual = |depth, spread| Style { nodes: Some(QUICK_NODES), spread, ..rung(depth) };
        match (self, variant.is_draughts()) {
            (Self::Easy, false) => casual(1, 240),
            (Self::Easy, true) => Style { algorithm: Some(Algorithm::AlphaBeta), ..casual(2, 40) },
            (Self::Medium, false) => casual(3, 30),
            (Self::Medium, true) => casual(3, 2),
            (Self::Hard, false) => Style { classic: false, ..casual(3, 70) },
            (Self::Hard, true) => Style { classic: false, ..casual(4, 4) },
            (Self::Beginner, _) => rung(4),
            (Self::Intermediate, _) => rung(7),
            (Self::Advanced, _) => rung(10),
        }
    }
}

impl Style {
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

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&format!("{self:?}").to_ascii_lowercase())
    }
}
