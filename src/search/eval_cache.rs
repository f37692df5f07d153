//! One thread's evaluation cache. Each iteration meets most positions of the one before, and a
//! position that was evaluated for move ordering is evaluated again when it is searched.

use super::score::Score;
use crate::game::Key;

/// Few enough to stay in the processor's cache.
const SLOTS: usize = 1 << 14;
const SCORE_BITS: u32 = 16;

/// Each slot is the high bits of a key, then a score.
pub(super) struct EvalCache(Box<[u64; SLOTS]>);

impl EvalCache {
    pub(super) fn new() -> Self {
        Self(bytemuck::zeroed_box())
    }

    #[inline(always)]
    pub(super) fn get_or(&mut self, key: Key, evaluate: impl FnOnce() -> Score) -> Score {
        let slot = &mut self.0[key.0 as usize % SLOTS];
        if (*slot ^ key.0) >> SCORE_BITS != 0 {
            *slot = key.0 >> SCORE_BITS << SCORE_BITS | u64::from(evaluate().get() as u16);
        }
        Score::new((*slot as i16).into())
    }
}
