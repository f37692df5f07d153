//! What the threads of a search share.

use super::clock::SearchClock;
use super::learnt::LearntScores;
use super::params::Params;
use super::policy::Evaluator;
use super::tablebase::Tablebase;
use super::thread_pool::ThreadPool;
use super::tt::TranspositionTable;

#[derive(Clone, Copy)]
pub(crate) struct Shared<'a> {
    pub(crate) tt: &'a TranspositionTable,
    pub(crate) clock: &'a dyn SearchClock,
    pub(crate) pool: &'a ThreadPool,
    /// It must be of the game that is searched.
    pub(crate) tablebase: Option<&'a dyn Tablebase>,
    pub(crate) learnt: Option<&'a LearntScores>,
    /// Parameters that are on trial, in place of the evaluator's own.
    pub(crate) params: Option<&'a Params>,
}

impl<'a> Shared<'a> {
    /// For a search on one thread that knows nothing beforehand.
    pub(crate) fn new(tt: &'a TranspositionTable, clock: &'a dyn SearchClock) -> Self {
        Self { tt, clock, pool: &ThreadPool::SINGLE, tablebase: None, learnt: None, params: None }
    }

    pub(super) fn params_for<P>(&self, evaluator: &impl Evaluator<P>) -> Params {
        self.params.map_or_else(|| evaluator.params(), |params| *params)
    }
}
