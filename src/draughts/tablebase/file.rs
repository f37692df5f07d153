//! The file of one slice. `docs/formats.md` describes both versions.

use std::ops::{Deref, Range};
use std::sync::OnceLock;

use memmap2::Mmap;

use super::codec::{BLOCK_ENTRIES, Block, Compressed, Model};
use super::statistics::Statistics;
use crate::game::Goal;
use crate::game::header::{BadFile, Header, Kind};
use crate::platform::files::checksum;

const KIND: Kind = Kind { name: "table", version: 2 };
/// The statistics, the step, and the sizes of the model and the data.
const NUMBERS: usize = 8;
/// A file up to this size is always checked whole, as that takes no time.
pub(super) const SMALL_FILE: usize = 256 << 10;

pub(super) enum Bytes {
    Mapped(Mmap),
    BuiltIn(&'static [u8]),
}

impl Deref for Bytes {
    type Target = [u8];

    #[inline(always)]
    fn deref(&self) -> &[u8] {
        match self {
            Self::Mapped(map) => map,
            Self::BuiltIn(bytes) => bytes,
        }
    }
}

/// What a file must be for.
pub(super) struct Subject {
    pub(super) game: &'static str,
    pub(super) slice: String,
    pub(super) entries: usize,
}

pub(super) struct TableFile {
    bytes: Bytes,
    data: Range<usize>,
    /// Version 1 has a byte for each entry instead.
    pub(super) blocks: Option<Blocks>,
}

pub(super) struct Blocks {
    pub(super) statistics: Statistics,
    pub(super) step: u8,
    model_bytes: Range<usize>,
    model: OnceLock<Model>,
    ends: Range<usize>,
}

impl TableFile {
    /// Reads the file at the start of `bytes`, but none of its entries.
    pub(super) fn read(bytes: Bytes, subject: &Subject) -> Result<Self, BadFile> {
        let mut rest = &bytes[..];
        let header = Header::read(KIND, &mut rest)?;
        header.expect(subject.game, Goal::Win)?;
        if header.details != subject.slice {
            return Err(BadFile::Mismatch { found: header.details, wanted: subject.slice.clone() });
        }
        let mut place = bytes.len() - rest.len();
        let mut take = |length: usize| {
            let range = place..place.checked_add(length).filter(|&end| end <= bytes.len())?;
            place = range.end;
            Some(range)
        };
        let mut take = |length| take(length).ok_or(BadFile::Cut);
        let (mut blocks, mut data_bytes) = (None, subject.entries);
        if header.kind.version > 1 {
            let numbers = bytes[take(8 * NUMBERS)?].as_chunks().0;
            let [counts @ .., step, model, data]: [u64; NUMBERS] =
                std::array::from_fn(|place| u64::from_le_bytes(numbers[place]));
            let model_bytes = take(model as usize)?;
            if !is_summed(&bytes[..take(4)?.end]) || !(1..=8).contains(&step) {
                return Err(BadFile::Damaged);
            }
            let ends = take(4 * subject.entries.div_ceil(BLOCK_ENTRIES))?;
            let (statistics, step, model) = (bytemuck::cast(counts), step as u8, OnceLock::new());
            blocks = Some(Blocks { statistics, step, model_bytes, model, ends });
            data_bytes = data as usize;
        }
        let data = take(data_bytes)?;
        take(4)?;
        Ok(Self { bytes, data, blocks })
    }

    pub(super) fn encode(
        subject: Subject,
        statistics: Statistics,
        step: u8,
        Compressed { model, ends, data }: Compressed,
    ) -> Vec<u8> {
        let header = Header {
            kind: KIND,
            game: subject.game.into(),
            goal: Goal::Win,
            details: subject.slice,
        };
        let mut file = header.to_string().into_bytes();
        let counts: [u64; 5] = bytemuck::cast(statistics);
        let numbers =
            counts.into_iter().chain([step.into(), model.len() as u64, data.len() as u64]);
        file.extend(numbers.flat_map(u64::to_le_bytes).chain(model));
        file.extend(checksum([&file[..]]).to_le_bytes());
        file.extend(ends.into_iter().flat_map(u32::to_le_bytes));
        file.extend(data);
        file.extend(checksum([&file[..]]).to_le_bytes());
        file
    }

    pub(super) fn length(&self) -> usize {
        self.data.end + 4
    }

    /// Whether nothing follows it, and, if it is read `whole`, whether its checksum is right.
    pub(super) fn is_sound(&self, whole: bool) -> bool {
        self.length() == self.bytes.len() && (!whole || is_summed(&self.bytes))
    }

    #[inline(always)]
    pub(super) fn data(&self) -> &[u8] {
        &self.bytes[self.data.clone()]
    }

    /// There is no result if the block is damaged.
    pub(super) fn decode(&self, number: usize, block: &mut Block) -> Option<()> {
        let Blocks { model, model_bytes, ends, .. } = self.blocks.as_ref()?;
        let end = |number: usize| {
            let end = self.bytes[ends.clone()].as_chunks().0.get(number);
            end.map_or(0, |&end| u32::from_le_bytes(end) as usize)
        };
        let data = self.data().get(number.checked_sub(1).map_or(0, end)..end(number))?;
        model
            .get_or_init(|| Model::read(&self.bytes[model_bytes.clone()]))
            .decode(number, data, block)
    }
}

/// Whether the bytes end with the checksum of those before it.
fn is_summed(bytes: &[u8]) -> bool {
    bytes.split_last_chunk().is_some_and(|(rest, &sum)| checksum([rest]) == u32::from_le_bytes(sum))
}
