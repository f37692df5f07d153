//! Scores from the learning file, as the search looks them up.

use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hasher};

use super::score::{Depth, Score};
use crate::game::Key;

/// The scores of earlier searches. A node that needs no greater depth takes one as it is.
#[derive(Default)]
pub(crate) struct LearntScores(HashMap<u64, (Score, Depth), BuildHasherDefault<Unhashed>>);

impl LearntScores {
    pub(crate) fn insert(&mut self, key: Key, score: Score, depth: Depth) {
        self.0.insert(key.0, (score, depth));
    }

    #[inline(always)]
    pub(super) fn score(&self, key: Key, depth: Depth) -> Option<Score> {
        self.0.get(&key.0).filter(|learnt| learnt.1 >= depth).map(|learnt| learnt.0)
    }
}

/// A key is a hash already.
#[derive(Default)]
struct Unhashed(u64);

impl Hasher for Unhashed {
    #[inline(always)]
    fn write(&mut self, bytes: &[u8]) {
        self.0 = bytes.first_chunk().map_or(0, |&word| u64::from_ne_bytes(word));
    }

    #[inline(always)]
    fn finish(&self) -> u64 {
        self.0
    }
}
