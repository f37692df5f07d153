//! What is known about one position.

use std::fmt;
use std::str::FromStr;

use anyhow::Result;

use crate::engine::{Analysis, Game, Variant};
use crate::game::{Action, Goal, PositionKey};
use crate::search::{Depth, MAX_DEPTH, Score};

/// A game with its goal. One file can hold a book for each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct BookKey {
    pub(crate) variant: Variant,
    pub(crate) goal: Goal,
}

impl BookKey {
    pub(crate) fn of(game: &dyn Game) -> Self {
        Self { variant: game.variant(), goal: game.goal() }
    }

    pub(crate) fn game(self) -> Box<dyn Game> {
        self.variant.game(self.goal)
    }
}

impl fmt::Display for BookKey {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.goal.title(self.variant))
    }
}

impl FromStr for BookKey {
    type Err = anyhow::Error;

    fn from_str(title: &str) -> Result<Self> {
        let name = title.strip_suffix(" losing");
        Ok(Self { variant: name.unwrap_or(title).parse()?, goal: Goal::losing_if(name.is_some()) })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct BookEntry {
    /// For the side to move.
    pub(crate) score: Score,
    pub(crate) depth: Depth,
    pub(crate) exact: bool,
    /// Where the best move leads. An entry without one is a *leaf*: it only has a score.
    pub(crate) best: Option<PositionKey>,
    /// How many of the best moves were ranked. If more than one, each leads to an entry.
    pub(crate) ranked: u8,
    /// The checksum of the weights that made the score.
    pub(crate) weights: u32,
}

/// An entry as a file holds it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct BookRow {
    pub(crate) book_key: BookKey,
    pub(crate) key: PositionKey,
    pub(crate) entry: BookEntry,
}

/// When an old entry stays, although a new one is offered in its place.
#[derive(Clone, Copy)]
pub(crate) enum Precedence {
    /// If it is a proof.
    Proof,
    /// If it is a proof, and the new one is not.
    ProofOverEstimate,
    /// If it outranks the new one.
    Rank,
}

impl Precedence {
    pub(super) fn keeps(self, old: BookEntry, new: BookEntry) -> bool {
        match self {
            Self::Proof => old.exact,
            Self::ProofOverEstimate => old.exact && !new.exact,
            Self::Rank => old.outranks(new),
        }
    }
}

impl BookEntry {
    pub(super) fn leaf(score: Score, depth: Depth, weights: u32) -> Self {
        Self { score, depth, exact: false, best: None, ranked: 0, weights }
    }

    /// The entries that a search of `game` gives: the root's, then one after each line's move.
    pub(super) fn of_search(
        game: &dyn Game,
        analysis: &Analysis,
        weights: u32,
    ) -> Vec<(PositionKey, Self)> {
        let successors = game.successors();
        let after = |mv: &Action| successors.iter().find(|it| it.0 == *mv).map(|it| it.1);
        let best = &analysis.best;
        let root = Self {
            score: best.score.score(),
            depth: best.depth,
            exact: analysis.lines().all(|line| line.exact),
            best: after(&best.mv),
            ranked: analysis.lines().count().min(u8::MAX.into()) as u8,
            weights,
        };
        let leaves = analysis.lines().filter_map(|line| {
            let (score, depth) = (-line.score.score().delayed(-1), line.depth - 1);
            let leaf = Self { exact: line.exact, ..Self::leaf(score, depth, weights) };
            Some((after(&line.mv)?, leaf))
        });
        std::iter::once((game.position_key(), root)).chain(leaves).collect()
    }

    /// What the move that leads here is worth to its player.
    pub(super) fn worth(self) -> Score {
        -self.score.delayed(1)
    }

    /// Whether this should stay where `other` is offered in its place.
    pub(crate) fn outranks(self, other: Self) -> bool {
        let rank = |it: Self| {
            (it.exact, it.best.is_some(), if it.exact { 0 } else { it.depth }, it.ranked)
        };
        rank(self) > rank(other)
    }

    pub(super) fn is_in_range(self) -> bool {
        (-Score::WIN..=Score::WIN).contains(&self.score) && (0..=MAX_DEPTH).contains(&self.depth)
    }
}
