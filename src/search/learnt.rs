//! Scores from the learning file, as the search looks them up.

use std::collections::TryReserveError;

use nohash_hasher::IntMap;

use super::score::{Depth, Score};
use crate::game::Key;

/// The scores of earlier searches. A node that needs no greater depth takes one as it is.
#[derive(Default)]
pub(crate) struct LearntScores(IntMap<u64, (Score, Depth)>);

impl LearntScores {
    pub(crate) fn insert(&mut self, key: Key, score: Score, depth: Depth) {
        self.0.insert(key.0, (score, depth));
    }

    /// Makes room for so many more scores, and tells whether that took more memory.
    pub(crate) fn try_reserve(&mut self, more: usize) -> Result<bool, TryReserveError> {
        let grows = self.0.len() + more > self.0.capacity();
        self.0.try_reserve(more).map(|()| grows)
    }

    #[inline(always)]
    pub(super) fn score(&self, key: Key, depth: Depth) -> Option<Score> {
        self.0.get(&key.0).filter(|learnt| learnt.1 >= depth).map(|learnt| learnt.0)
    }
}
