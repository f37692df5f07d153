//! The game that is searched, and what is known about its positions beforehand.

use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hasher};

use super::endings::Endings;
use super::request::Depth;
use super::score::Score;
use crate::game::{Goal, Key};

#[derive(Clone, Copy)]
pub(crate) struct Subject<'a, P> {
    /// The positions of the game so far. The last is the root.
    pub(crate) line: &'a [P],
    pub(crate) goal: Goal,
    pub(crate) endings: Option<&'a dyn Endings<P>>,
    pub(crate) notes: Option<&'a LearntScores>,
}

impl<'a, P> Subject<'a, P> {
    pub(crate) fn new(line: &'a [P], goal: Goal) -> Self {
        Self { line, goal, endings: None, notes: None }
    }
}

/// The scores of earlier searches. A node that needs no greater depth takes one as it is.
#[derive(Default)]
pub(crate) struct LearntScores(HashMap<u64, (Score, Depth), BuildHasherDefault<Unhashed>>);

impl LearntScores {
    pub(crate) fn insert(&mut self, key: Key, score: Score, depth: Depth) {
        self.0.insert(key.0, (score, depth));
    }

    #[inline(always)]
    pub(super) fn score(&self, key: Key, depth: Depth) -> Option<Score> {
        self.0.get(&key.0).filter(|note| note.1 >= depth).map(|note| note.0)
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
