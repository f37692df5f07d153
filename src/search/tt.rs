//! The transposition table (TT), which all threads share without locks.
//!
//! A slot is two atomic words: the entry, and the entry XOR its key. A slot that two threads wrote
//! at once fits neither key, and so reads as empty.
//!
//! Near the end of a game, a solver has the upper half for entries of its own kind. It marks its cache
//! lines, and each of the two empties a line of the other before it writes there.

use std::io;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU64, AtomicUsize};

use thiserror::Error;

use super::history::{Histories, HistoryStore};
use super::score::{Depth, Score};
use crate::game::Key;
use crate::platform::cpu::prefetch;
use crate::platform::memory::{AtomicMemory, CacheLine};

/// The bits of a packed entry below its generation.
const ENTRY_BITS: u32 = 34;
const LAST_GENERATION: u64 = !SolverMemory::MARK >> ENTRY_BITS;
const NO_MOVE: u8 = u8::MAX;
const LINES_IN_A_PAGE: usize = 4096 / size_of::<CacheLine>();

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Bound {
    Upper,
    Lower,
    Exact,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct TtEntry {
    pub(super) score: Score,
    pub(super) bound: Bound,
    pub(super) depth: Depth,
    /// The TT move: the best move that was found, by its place in the generated list. Any game's
    /// move fits, and a wrong one can do no harm.
    pub(super) tt_move: Option<u8>,
}

impl TtEntry {
    #[inline(always)]
    fn pack(self, generation: u64) -> u64 {
        u64::from(self.score.get() as u16)
            | u64::from(self.depth as u8) << 16
            | u64::from(self.tt_move.unwrap_or(NO_MOVE)) << 24
            | (self.bound as u64) << 32
            | generation << ENTRY_BITS
    }

    #[inline(always)]
    fn unpack(word: u64) -> Self {
        Self {
            score: Score::new((word as i16).into()),
            depth: ((word >> 16) as u8).into(),
            tt_move: Some((word >> 24) as u8).filter(|&index| index != NO_MOVE),
            bound: match word >> 32 & 3 {
                0 => Bound::Upper,
                1 => Bound::Lower,
                _ => Bound::Exact,
            },
        }
    }
}

#[derive(Debug, Error)]
#[error("cannot allocate a hash table of {mebibytes} MiB: {cause}")]
pub(crate) struct TtTooLarge {
    mebibytes: usize,
    cause: io::Error,
}

/// The part of a table that a solver fills with entries of its own kind.
#[derive(Clone, Copy)]
pub(crate) struct SolverMemory<'a> {
    pub(crate) lines: &'a [CacheLine],
    /// Counts searches, and stays below 2^29.
    pub(crate) generation: u64,
    /// What was stored before this generation counts as empty.
    pub(crate) oldest: u64,
}

impl SolverMemory<'_> {
    /// This bit is set in the last word of a line that the solver wrote, and in no other last word.
    pub(crate) const MARK: u64 = 1 << 63;
}

pub(crate) struct TranspositionTable {
    memory: AtomicMemory,
    /// How many of the lines are the search's. The rest are the solver's.
    search_lines: AtomicUsize,
    /// Counts searches. Entries carry it as their age.
    generation: u64,
    /// Entries from before this generation count as empty, so clearing touches no memory.
    oldest: u64,
    resident: bool,
    /// They are kept here since they last exactly as long as the entries.
    histories: HistoryStore,
}

impl TranspositionTable {
    pub(crate) fn new(mebibytes: usize) -> Result<Self, TtTooLarge> {
        let memory = AtomicMemory::zeroed(mebibytes.max(1).saturating_mul(1 << 20))
            .map_err(|cause| TtTooLarge { mebibytes, cause })?;
        let search_lines = memory.lines().len().into();
        let histories = HistoryStore::default();
        Ok(Self { memory, search_lines, generation: 1, oldest: 1, resident: false, histories })
    }

    pub(crate) fn mebibytes(&self) -> usize {
        size_of_val(self.memory.lines()) >> 20
    }

    /// Pre-faults every page, which would otherwise happen on a search's clock.
    pub(crate) fn make_resident(&mut self) {
        if !std::mem::replace(&mut self.resident, true) {
            for line in self.memory.lines().iter().step_by(LINES_IN_A_PAGE) {
                line[0][0].fetch_add(1, Relaxed);
                line[0][0].fetch_sub(1, Relaxed);
            }
        }
    }

    /// Forgets everything: what follows behaves as on a new table.
    pub(crate) fn clear(&mut self) {
        self.age();
        self.oldest = self.generation;
        self.histories = HistoryStore::default();
    }

    /// Gives the solver its half, or takes it back. No thread may be searching meanwhile.
    pub(super) fn share_with_solver(&self, is_shared: bool) {
        self.search_lines.store(self.memory.lines().len() >> u8::from(is_shared), Relaxed);
    }

    pub(super) fn histories(&self) -> Histories<'_> {
        self.histories.take()
    }

    pub(crate) fn solver_memory(&self) -> SolverMemory<'_> {
        let lines = &self.memory.lines()[self.search_lines.load(Relaxed)..];
        SolverMemory { lines, generation: self.generation, oldest: self.oldest }
    }

    /// Marks what is stored as the first to be replaced. Call it between searches.
    pub(crate) fn age(&mut self) {
        self.generation += 1;
        if self.generation > LAST_GENERATION {
            self.wipe();
        }
    }

    fn wipe(&mut self) {
        for word in self.memory.lines().as_flattened().as_flattened() {
            word.store(0, Relaxed);
        }
        (self.generation, self.oldest) = (1, 1);
    }

    #[inline(always)]
    pub(super) fn prefetch(&self, key: Key) {
        prefetch(self.line(key));
    }

    #[inline(always)]
    pub(super) fn probe(&self, key: Key) -> Option<TtEntry> {
        for slot in self.line(key) {
            if let Some((owner, word)) = self.read(slot)
                && owner == key
            {
                return Some(TtEntry::unpack(word));
            }
        }
        None
    }

    #[inline(always)]
    pub(super) fn store(&self, key: Key, mut entry: TtEntry) {
        let line = self.line(key);
        if line[line.len() - 1][1].load(Relaxed) & SolverMemory::MARK != 0 {
            line.as_flattened().iter().for_each(|word| word.store(0, Relaxed));
        }
        let (mut target, mut least_worth) = (&line[0], i64::MAX);
        for slot in line {
            let Some((owner, word)) = self.read(slot) else {
                target = slot;
                break;
            };
            let old = TtEntry::unpack(word);
            if owner == key {
                // ProbCut's search, or a thread that lags, must not undo the deeper work of this search.
                let is_fresh = word >> ENTRY_BITS == self.generation;
                if is_fresh && old.depth > entry.depth && entry.bound != Bound::Exact {
                    return;
                }
                entry.tt_move = entry.tt_move.or(old.tt_move);
                target = slot;
                break;
            }
            let worth = i64::from(old.depth) + 4 * (word >> ENTRY_BITS) as i64;
            if worth < least_worth {
                (target, least_worth) = (slot, worth);
            }
        }
        let word = entry.pack(self.generation);
        target[0].store(key.0 ^ word, Relaxed);
        target[1].store(word, Relaxed);
    }

    /// The key and the packed entry of a slot that is in use.
    #[inline(always)]
    fn read(&self, [check, word]: &[AtomicU64; 2]) -> Option<(Key, u64)> {
        let word = word.load(Relaxed);
        (word >> ENTRY_BITS >= self.oldest).then(|| (Key(check.load(Relaxed) ^ word), word))
    }

    #[inline(always)]
    fn line(&self, key: Key) -> &CacheLine {
        // The upper half folds onto the lower, whose entries so outlast the change.
        let (lines, own) = (self.memory.lines(), self.search_lines.load(Relaxed));
        let slot = key.slot(lines.len());
        &lines[slot.min(slot.wrapping_sub(own))]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn entry(depth: Depth) -> TtEntry {
        TtEntry { score: -Score::WIN, bound: Bound::Lower, depth, tt_move: Some(7) }
    }

    #[test]
    fn an_entry_lasts_until_the_table_is_cleared() {
        let mut table = TranspositionTable::new(1).unwrap();
        assert_eq!(table.probe(Key(0)), None);
        table.store(Key(0), entry(128));
        table.age();
        table.store(Key(0), TtEntry { tt_move: None, ..entry(5) });
        assert_eq!(table.probe(Key(0)), Some(entry(5)), "the move is kept");
        table.clear();
        assert_eq!(table.probe(Key(0)), None);
    }

    #[test]
    fn within_a_search_a_bound_does_not_replace_a_deeper_entry() {
        let table = TranspositionTable::new(1).unwrap();
        table.store(Key(0), entry(9));
        table.store(Key(0), entry(8));
        assert_eq!(table.probe(Key(0)), Some(entry(9)));
        let exact = TtEntry { bound: Bound::Exact, ..entry(8) };
        table.store(Key(0), exact);
        assert_eq!(table.probe(Key(0)), Some(exact));
    }

    #[test]
    fn a_full_line_gives_up_its_shallowest_entry() {
        let table = TranspositionTable::new(1).unwrap();
        for (key, depth) in (1..).zip([9, 2, 8, 7, 1]) {
            table.store(Key(key), entry(depth));
        }
        let kept: Vec<_> = (1..=5).filter(|&key| table.probe(Key(key)).is_some()).collect();
        assert_eq!(kept, [1, 3, 4, 5]);
    }

    #[test]
    fn running_out_of_generations_empties_the_table() {
        let mut table = TranspositionTable::new(1).unwrap();
        table.generation = LAST_GENERATION;
        table.store(Key(1), entry(1));
        table.age();
        assert_eq!(table.probe(Key(1)), None);
    }

    #[test]
    fn the_search_has_all_lines_until_a_solver_takes_half() {
        let table = TranspositionTable::new(1).unwrap();
        let (low, high) = (Key(1), Key(u64::MAX));
        assert!(table.solver_memory().lines.is_empty());
        table.store(low, entry(1));
        table.share_with_solver(true);
        table.store(high, entry(2));
        assert_eq!([low, high].map(|key| table.probe(key)), [Some(entry(1)), Some(entry(2))]);
        let words = table.solver_memory().lines.as_flattened().as_flattened();
        assert_eq!(words.iter().filter(|word| word.load(Relaxed) == 0).count(), (1 << 19) / 8);

        for word in words {
            word.store(u64::MAX - 1, Relaxed);
        }
        table.share_with_solver(false);
        table.store(high, entry(3));
        assert_eq!(table.probe(high), Some(entry(3)));
        assert_eq!(words.last().unwrap().load(Relaxed), 0, "the line is no longer the solver's");
    }

    #[test]
    fn an_impossible_size_is_an_error() {
        assert!(TranspositionTable::new(usize::MAX).is_err());
    }
}
