//! Compressing entries in blocks that can be read one by one: run lengths, coded by rANS.
//!
//! A general compressor would need far larger blocks to pay for its tables, and could not choose
//! the entries that are never read. Here all blocks of a slice share one model.

use rayon::prelude::*;

use super::entry::DONT_CARE;

pub(super) const BLOCK_ENTRIES: usize = 2048;
pub(super) type Block = [u8; BLOCK_ENTRIES];

/// Runs up to this length have a code each. Longer ones are a multiple of it, and then the rest.
const SHORT_RUN: usize = 32;
/// A run's entry is coded in the context of the entry before, and its length in that of its own.
const CONTEXTS: usize = 512;
/// The frequencies of a context add up to 2 to this power.
const PRECISION: u32 = 15;
/// The coder's state stays above this. It takes in or gives out 16 bits at a time.
const LOWEST_STATE: u32 = 1 << 16;
/// The entries that one thread takes at a time.
const BATCH: usize = 512 * BLOCK_ENTRIES;

#[derive(Clone, Copy, Default)]
struct Interval {
    start: u16,
    frequency: u16,
    symbol: u8,
}

struct Distribution {
    intervals: Vec<Interval>,
    /// For the top bits of a slot, the first interval that can hold it.
    first: [u8; 128],
}

pub(super) struct Model(Vec<Option<Box<Distribution>>>);

pub(super) struct Compressed {
    pub(super) model: Vec<u8>,
    /// Where each block ends in `data`.
    pub(super) ends: Vec<u32>,
    pub(super) data: Vec<u8>,
}

pub(super) fn compress(entries: &[u8]) -> Compressed {
    let bytes = describe(&count(entries));
    let mut table = vec![[Interval::default(); 256]; CONTEXTS];
    for (row, distribution) in table.iter_mut().zip(Model::read(&bytes).0) {
        for interval in distribution.into_iter().flat_map(|it| it.intervals) {
            row[usize::from(interval.symbol)] = interval;
        }
    }
    let encode_all = |(batch, entries): (usize, &[u8])| {
        let blocks = (batch * BATCH / BLOCK_ENTRIES..).zip(entries.chunks(BLOCK_ENTRIES));
        blocks.map(|(number, block)| encode(&table, number, block)).collect::<Vec<_>>()
    };
    let batches: Vec<_> = entries.par_chunks(BATCH).enumerate().map(encode_all).collect();
    let mut compressed = Compressed { model: bytes, ends: Vec::new(), data: Vec::new() };
    for block in batches.into_iter().flatten() {
        compressed.data.extend(block);
        compressed.ends.push(compressed.data.len() as u32);
    }
    compressed
}

/// Each context and symbol of a block, and the entries that a reader will make of them.
fn symbols(entries: &[u8]) -> (Vec<(usize, u8)>, Block) {
    let (mut symbols, mut block) = (Vec::new(), [0; BLOCK_ENTRIES]);
    let (mut before, mut start) = (DONT_CARE, 0);
    while start < BLOCK_ENTRIES {
        let rest = &entries[start..];
        let entry = rest.iter().copied().find(|&it| it != DONT_CARE).unwrap_or(0);
        let code = match rest.iter().position(|&it| it != entry && it != DONT_CARE) {
            Some(length @ ..=SHORT_RUN) => length - 1,
            // The last run may go past the end, so it always has the same code.
            length => length.unwrap_or(BLOCK_ENTRIES) / SHORT_RUN + SHORT_RUN - 1,
        } as u8;
        symbols.extend([(usize::from(before), entry), (256 + usize::from(entry), code)]);
        (before, start) = (entry, fill(&mut block, start, entry, code));
    }
    (symbols, block)
}

/// Writes a run, and returns where it ends.
#[inline(always)]
fn fill(block: &mut Block, start: usize, entry: u8, code: u8) -> usize {
    let code = usize::from(code);
    let length = if code < SHORT_RUN { code + 1 } else { (code + 1 - SHORT_RUN) * SHORT_RUN };
    let end = BLOCK_ENTRIES.min(start + length);
    // A write of a fixed size is faster, and the next run covers what is too much.
    match block[start..].first_chunk_mut::<SHORT_RUN>() {
        Some(chunk) if code < SHORT_RUN => *chunk = [entry; SHORT_RUN],
        _ => block[start..end].fill(entry),
    }
    end
}

fn count(entries: &[u8]) -> Vec<u64> {
    let none = || vec![0; CONTEXTS * 256];
    let add = |mut counts: Vec<u64>, entries: &[u8]| {
        for (context, symbol) in entries.chunks(BLOCK_ENTRIES).flat_map(|it| symbols(it).0) {
            counts[context * 256 + usize::from(symbol)] += 1;
        }
        counts
    };
    let sum = |a: Vec<u64>, b: Vec<u64>| a.into_iter().zip(b).map(|(a, b)| a + b).collect();
    entries.par_chunks(BATCH).fold(none, add).reduce_with(sum).unwrap_or_else(none)
}

/// The model as a file has it. Each context has a byte for the number of its symbols, and each
/// symbol is followed by four times the logarithm of its count.
fn describe(counts: &[u64]) -> Vec<u8> {
    let mut bytes = Vec::new();
    for counts in counts.chunks(256) {
        let used: Vec<_> = (0..=u8::MAX).zip(counts).filter(|&(_, &count)| count > 0).collect();
        bytes.push(used.len() as u8);
        for (symbol, &count) in used {
            bytes.extend([symbol, (0..u8::MAX).find(|&it| weight(it) >= 16 * count).unwrap_or(0)]);
        }
    }
    bytes
}

/// About 16 times 2 to the power of a quarter of `logarithm`.
fn weight(logarithm: u8) -> u64 {
    [16, 19, 23, 27][usize::from(logarithm % 4)] << (logarithm / 4).min(40)
}

/// The state with which a block's coding begins. A reader must end with it, which checks the block.
fn first_state(number: usize, block: &Block) -> u32 {
    LOWEST_STATE | (crc32fast::hash(block) ^ number as u32) & 0xffff
}

fn encode(table: &[[Interval; 256]], number: usize, entries: &[u8]) -> Vec<u8> {
    let (symbols, block) = symbols(entries);
    let (mut state, mut words) = (first_state(number, &block), Vec::new());
    for &(context, symbol) in symbols.iter().rev() {
        let Interval { start, frequency, .. } = table[context][usize::from(symbol)];
        let frequency = u32::from(frequency);
        if state >> (32 - PRECISION) >= frequency {
            words.push(state as u16);
            state >>= 16;
        }
        state = ((state / frequency) << PRECISION) + state % frequency + u32::from(start);
    }
    words.extend([state as u16, (state >> 16) as u16]);
    words.into_iter().rev().flat_map(u16::to_le_bytes).collect()
}

impl Model {
    /// Any bytes make a model, though it may then decode nothing.
    pub(super) fn read(mut bytes: &[u8]) -> Self {
        let mut next = || {
            let count = usize::from(*bytes.split_off_first()?);
            Distribution::new(bytes.split_off(..2 * count)?.as_chunks().0)
        };
        Self((0..CONTEXTS).map(|_| next()).collect())
    }

    /// There is no result if the block is damaged.
    pub(super) fn decode(&self, number: usize, data: &[u8], block: &mut Block) -> Option<()> {
        let mut words = data.as_chunks().0.iter().map(|&word| u32::from(u16::from_le_bytes(word)));
        let mut state = words.next()? << 16 | words.next()?;
        let mut read = |context: usize| {
            let distribution = self.0[context].as_deref()?;
            let slot = state as u16 & ((1 << PRECISION) - 1);
            let first = usize::from(distribution.first[usize::from(slot >> (PRECISION - 7))]);
            let mut intervals = distribution.intervals[first..].iter();
            let Interval { start, frequency, symbol } =
                *intervals.find(|it| slot - it.start < it.frequency)?;
            state = u32::from(frequency) * (state >> PRECISION) + u32::from(slot - start);
            if state < LOWEST_STATE {
                state = state << 16 | words.next()?;
            }
            Some(symbol)
        };
        let (mut entry, mut start) = (DONT_CARE, 0);
        while start < BLOCK_ENTRIES {
            entry = read(entry.into())?;
            start = fill(block, start, entry, read(256 + usize::from(entry))?);
        }
        (state == first_state(number, block)).then_some(())
    }
}

impl Distribution {
    fn new(symbols: &[[u8; 2]]) -> Option<Box<Self>> {
        let total: u64 = symbols.iter().map(|&[_, logarithm]| weight(logarithm)).sum();
        // Each symbol gets one slot, and a share of the others. The last gets what rounding leaves.
        let (spare, mut start) = ((1 << PRECISION) - symbols.len() as u64, 0);
        let interval = |&[symbol, logarithm]: &[u8; 2]| {
            let frequency = 1 + (weight(logarithm) * spare / total) as u16;
            start += frequency;
            Interval { start: start - frequency, frequency, symbol }
        };
        let mut intervals: Vec<_> = symbols.iter().map(interval).collect();
        intervals.last_mut()?.frequency += (1 << PRECISION) - start;
        let first = std::array::from_fn(|top| {
            (intervals.partition_point(|it| usize::from(it.start) <= top << (PRECISION - 7)) - 1)
                as u8
        });
        Some(Self { intervals, first }.into())
    }
}

#[cfg(test)]
#[test]
fn blocks_come_back_and_a_changed_bit_is_noticed() {
    use rand::RngExt;

    let random = &mut crate::game::random::generator(Some(1));
    let mut entries = Vec::new();
    while entries.len() < 20 * BLOCK_ENTRIES {
        let entry = [0, 0, 4, 8, 132, 255, DONT_CARE][random.random_range(0..7)];
        let longest = [2, 2, 5, 40, 100, 3000][random.random_range(0..6)];
        entries.extend(std::iter::repeat_n(entry, random.random_range(1..longest)));
    }
    let Compressed { model, ends, data } = compress(&entries);
    let (model, mut block, mut start) = (Model::read(&model), [0; BLOCK_ENTRIES], 0);
    for (number, (entries, &end)) in entries.chunks(BLOCK_ENTRIES).zip(&ends).enumerate() {
        let mut data = data[std::mem::replace(&mut start, end as usize)..end as usize].to_vec();
        model.decode(number, &data, &mut block).unwrap();
        assert!(
            entries.iter().zip(block).all(|(&entry, read)| entry == read || entry == DONT_CARE)
        );
        data[number % 4] ^= 1 << (number % 8);
        assert_eq!(model.decode(number, &data, &mut block), None);
    }
}
