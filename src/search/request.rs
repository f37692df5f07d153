//! What a search is asked, and what it answers.

use std::time::Duration;

use super::crew::ThreadPool;
use super::pace::TimeBudget;
use super::score::Score;
use super::table::Table;
use super::watch::Watch;

/// A number of plies still to search.
pub(crate) type Depth = i32;

pub(crate) const MAX_DEPTH: Depth = 128;

#[derive(Clone, Copy)]
pub(crate) struct Request<'a> {
    pub(crate) aim: Aim,
    pub(crate) limits: Limits,
    pub(crate) crew: &'a ThreadPool,
    pub(crate) table: &'a Table,
    pub(crate) watch: &'a dyn Watch,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Aim {
    /// This many of the best moves, each with its score.
    MultiPv(usize),
    /// The result under perfect play, even where that takes more than deepening.
    Proof,
}

impl Aim {
    pub(crate) fn lines(self) -> usize {
        match self {
            Self::MultiPv(count) => count,
            Self::Proof => 1,
        }
    }
}

/// A search ends at the first of these that it meets, but in a real game it always finishes depth 1.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Limits {
    pub(crate) depth: Option<Depth>,
    pub(crate) nodes: Option<u64>,
    pub(crate) time: Option<TimeBudget>,
}

/// The best lines so far, best first, in moves of type `M` and scores of type `S`.
#[derive(Clone, Debug)]
pub(crate) struct Report<M, S = Score> {
    pub(crate) best: Line<M, S>,
    pub(crate) others: Vec<Line<M, S>>,
    pub(crate) nodes: u64,
    pub(crate) time: Duration,
}

impl<M, S> Report<M, S> {
    /// Keeps as many of the ranked `lines` as were asked for. There is no report without one.
    pub(crate) fn of(lines: Vec<Line<M, S>>, request: &Request, nodes: u64) -> Option<Self> {
        let mut lines = lines.into_iter().take(request.aim.lines().max(1));
        let (best, time) = (lines.next()?, request.watch.elapsed());
        Some(Self { best, others: lines.collect(), nodes, time })
    }

    pub(crate) fn lines(&self) -> impl Iterator<Item = &Line<M, S>> {
        std::iter::once(&self.best).chain(&self.others)
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Line<M, S = Score> {
    pub(crate) mv: M,
    /// The play that is expected after `mv`.
    pub(crate) sequel: Vec<M>,
    pub(crate) score: S,
    /// Whether the score is proven.
    pub(crate) exact: bool,
    pub(crate) depth: Depth,
}
