//! What a search answers.

use std::time::Duration;

use super::score::{Depth, Score};

/// The best lines so far, best first, in moves of type `M` and scores of type `S`.
#[derive(Clone, Debug)]
pub(crate) struct Report<M, S = Score> {
    pub(crate) best: PvLine<M, S>,
    pub(crate) others: Vec<PvLine<M, S>>,
    pub(crate) nodes: u64,
    pub(crate) time: Duration,
    /// How sure the last finished iteration is, in percent, if it reached the end selectively.
    pub(crate) confidence: Option<u8>,
}

impl<M, S> Report<M, S> {
    /// `None` if there is no line.
    pub(crate) fn of(
        lines: impl IntoIterator<Item = PvLine<M, S>>,
        nodes: u64,
        time: Duration,
    ) -> Option<Self> {
        let mut lines = lines.into_iter();
        Some(Self { best: lines.next()?, others: lines.collect(), nodes, time, confidence: None })
    }

    pub(crate) fn lines(&self) -> impl Iterator<Item = &PvLine<M, S>> {
        std::iter::once(&self.best).chain(&self.others)
    }
}

/// A root move with its score.
#[derive(Clone, Debug)]
pub(crate) struct PvLine<M, S = Score> {
    pub(crate) mv: M,
    /// The principal variation, which begins with `mv`.
    pub(crate) pv: Vec<M>,
    pub(crate) score: S,
    /// Whether the score is proven.
    pub(crate) exact: bool,
    pub(crate) depth: Depth,
}

impl<M: Clone, S> PvLine<M, S> {
    /// A line of which only the first move is known.
    pub(crate) fn single(mv: M, score: S, exact: bool, depth: Depth) -> Self {
        Self { pv: vec![mv.clone()], mv, score, exact, depth }
    }
}
