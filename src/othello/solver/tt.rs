//! The solver's transposition table. An entry holds its whole position, and a thread locks the cache
//! line that it uses, so no collision and no race can change a proof.

use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use super::types::{BEST, Best, Selectivity};
use crate::othello::board::Discs;
use crate::platform::cpu::prefetch;
use crate::platform::memory::CacheLine;
use crate::search::SolverMemory;

/// A line is three positions, then their 32-bit entries and the generation of its last change, with the
/// solver's mark.
const ENTRIES: usize = 3;
/// Stands in the line's last word while a thread has it. Whoever finds it does without the line.
const LOCKED: u64 = u64::MAX;
const AGES: u32 = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Bound {
    score: i32,
    selectivity: Selectivity,
}

impl Bound {
    #[inline(always)]
    fn pack(self) -> u32 {
        ((self.score + BEST) as u32 / 2) << 3 | u32::from(self.selectivity.0)
    }

    #[inline(always)]
    fn unpack(bits: u32) -> Self {
        Self {
            score: 2 * (bits >> 3 & 127) as i32 - BEST,
            selectivity: Selectivity(bits as u8 & 7),
        }
    }
}

/// What is known about a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct SolverEntry {
    lower: Bound,
    upper: Bound,
    /// The move that last got above a threshold.
    pub(super) tt_move: Option<u8>,
}

impl SolverEntry {
    const NONE: Self = Self {
        lower: Bound { score: -BEST, selectivity: Selectivity::EXACT },
        upper: Bound { score: BEST, selectivity: Selectivity::EXACT },
        tt_move: None,
    };

    /// The TT cut-off: a bound that answers a null-window search, and is sure enough.
    #[inline(always)]
    pub(super) fn cutoff(self, threshold: i32, selectivity: Selectivity) -> Option<i32> {
        if self.lower.score > threshold && self.lower.selectivity >= selectivity {
            return Some(self.lower.score);
        }
        (self.upper.score < threshold && self.upper.selectivity >= selectivity)
            .then_some(self.upper.score)
    }

    #[inline(always)]
    fn pack(self, generation: u64) -> u32 {
        let tt_move = self.tt_move.map_or(64, u32::from);
        self.lower.pack()
            | self.upper.pack() << 10
            | tt_move << 20
            | (generation as u32 % AGES) << 27
    }

    #[inline(always)]
    fn unpack(bits: u32) -> Self {
        let tt_move = Some((bits >> 20) as u8 & 127).filter(|&square| square < 64);
        Self { lower: Bound::unpack(bits), upper: Bound::unpack(bits >> 10), tt_move }
    }
}

#[derive(Clone, Copy)]
pub(super) struct SolverTt<'a>(pub(super) SolverMemory<'a>);

impl SolverTt<'_> {
    #[inline(always)]
    pub(super) fn prefetch(&self, discs: Discs) {
        if let Some(line) = self.line(discs) {
            prefetch(line);
        }
    }

    #[inline(always)]
    pub(super) fn probe(&self, discs: Discs) -> SolverEntry {
        // Most probes miss, and a look without the lock tells so.
        let line = self.line(discs).filter(|line| find(line, discs).is_some());
        let entry = line.and_then(|line| self.lock(line)).and_then(|locked| locked.entry(discs));
        entry.unwrap_or(SolverEntry::NONE)
    }

    /// Stores the result of a null-window search, with the move that gave it if it is above the threshold.
    #[inline(always)]
    pub(super) fn store(
        &self,
        discs: Discs,
        (score, tt_move): Best,
        threshold: i32,
        selectivity: Selectivity,
    ) {
        let Some(mut locked) = self.line(discs).and_then(|line| self.lock(line)) else { return };
        let mut entry = locked.entry(discs).unwrap_or(SolverEntry::NONE);
        if score > threshold {
            (entry.lower, entry.tt_move) =
                (Bound { score, selectivity }, tt_move.or(entry.tt_move));
        } else {
            entry.upper = Bound { score, selectivity };
        }
        locked.put(discs, entry, self.0.generation);
    }

    #[inline(always)]
    fn line(&self, discs: Discs) -> Option<&CacheLine> {
        self.0.lines.get(discs.key().slot(self.0.lines.len()))
    }

    #[inline(always)]
    fn lock<'a>(&self, line: &'a CacheLine) -> Option<Locked<'a>> {
        let last = line[ENTRIES][1].swap(LOCKED, Acquire);
        if last == LOCKED {
            return None;
        }
        let (first, generation) =
            (line[ENTRIES][0].load(Relaxed), (last ^ SolverMemory::MARK) >> 32);
        if last & SolverMemory::MARK == 0 || generation < self.0.oldest {
            line[..ENTRIES].as_flattened().iter().for_each(|word| word.store(0, Relaxed));
        }
        Some(Locked {
            line,
            entries: [first as u32, (first >> 32) as u32, last as u32],
            generation: self.0.generation,
        })
    }
}

/// A line that this thread alone may use, until it drops this.
struct Locked<'a> {
    line: &'a CacheLine,
    entries: [u32; ENTRIES],
    generation: u64,
}

impl Locked<'_> {
    #[inline(always)]
    fn entry(&self, discs: Discs) -> Option<SolverEntry> {
        find(self.line, discs).map(|slot| SolverEntry::unpack(self.entries[slot]))
    }

    /// A new position takes the place of the one that was cheapest to solve, counting its age.
    #[inline(always)]
    fn put(&mut self, discs: Discs, entry: SolverEntry, generation: u64) {
        let worth = |&slot: &usize| {
            let age = (generation as u32).wrapping_sub(self.entries[slot] >> 27) % AGES;
            let discs = position(self.line, slot);
            if discs.empty() == u64::MAX { i32::MIN } else { discs.empties() - 2 * age as i32 }
        };
        let slot = find(self.line, discs).or_else(|| (0..ENTRIES).min_by_key(worth)).unwrap_or(0);
        self.line[slot][0].store(discs.own, Relaxed);
        self.line[slot][1].store(discs.other, Relaxed);
        self.entries[slot] = entry.pack(generation);
    }
}

impl Drop for Locked<'_> {
    #[inline(always)]
    fn drop(&mut self) {
        let [first, second, third] = self.entries.map(u64::from);
        self.line[ENTRIES][0].store(first | second << 32, Relaxed);
        self.line[ENTRIES][1].store(third | self.generation << 32 | SolverMemory::MARK, Release);
    }
}

#[inline(always)]
fn position(line: &CacheLine, slot: usize) -> Discs {
    Discs { own: line[slot][0].load(Relaxed), other: line[slot][1].load(Relaxed) }
}

#[inline(always)]
fn find(line: &CacheLine, discs: Discs) -> Option<usize> {
    (0..ENTRIES).find(|&slot| position(line, slot) == discs)
}

#[cfg(test)]
mod tests {
    use super::*;

    const GUESS: Selectivity = Selectivity(1);

    fn with_empties(count: u32) -> Discs {
        Discs { own: u64::MAX << count << 1, other: 1 << count }
    }

    #[test]
    fn a_guess_never_answers_for_a_proof() {
        let (lines, discs) = ([CacheLine::default()], with_empties(20));
        let tt = SolverTt(SolverMemory { lines: &lines, generation: 1, oldest: 1 });
        tt.store(discs, (-4, Some(3)), -5, Selectivity::EXACT);
        tt.store(discs, (2, None), 3, GUESS);
        let entry = tt.probe(discs);
        assert_eq!(entry.tt_move, Some(3));
        assert_eq!([-5, -3, 3].map(|bar| entry.cutoff(bar, GUESS)), [Some(-4), None, Some(2)]);
        assert_eq!([-5, 3].map(|bar| entry.cutoff(bar, Selectivity::EXACT)), [Some(-4), None]);
    }

    #[test]
    fn positions_that_share_a_line_stay_apart_until_it_is_cleared() {
        let lines = [CacheLine::default()];
        let tt = SolverTt(SolverMemory { lines: &lines, generation: 1, oldest: 1 });
        for empties in [20, 12, 18, 14] {
            tt.store(with_empties(empties), (empties as i32, None), 1, Selectivity::EXACT);
        }
        let answers = |tt: SolverTt| {
            [12, 14, 18, 20]
                .map(|count| tt.probe(with_empties(count)).cutoff(1, Selectivity::EXACT))
        };
        assert_eq!(answers(tt), [None, Some(14), Some(18), Some(20)]);
        assert_eq!(
            answers(SolverTt(SolverMemory { lines: &lines, generation: 2, oldest: 2 })),
            [None; 4]
        );
    }
}
