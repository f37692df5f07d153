//! The blocks of entries that were decoded last. It never takes more than 16 MiB.

use std::sync::{Mutex, OnceLock};

use super::codec::{BLOCK_ENTRIES, Block};
use crate::game::Key;

const SLOTS: usize = 8192;
const EMPTY: u64 = u64::MAX;

struct Slot {
    tag: u64,
    block: Option<Box<Block>>,
}

#[derive(Default)]
pub(super) struct BlockCache(OnceLock<Vec<Mutex<Slot>>>);

impl BlockCache {
    /// An entry of the table with the number `table`. `decode` fills in a block, given its number.
    #[inline(always)]
    pub(super) fn entry(
        &self,
        table: usize,
        index: usize,
        decode: impl FnOnce(usize, &mut Block) -> Option<()>,
    ) -> Option<u8> {
        let number = index / BLOCK_ENTRIES;
        let tag = (table as u64) << 32 | number as u64;
        let empty = |_| Slot { tag: EMPTY, block: None }.into();
        let slots = self.0.get_or_init(|| (0..SLOTS).map(empty).collect());
        let slot = &mut *slots[Key::of::<0>(tag).slot(SLOTS)].lock().ok()?;
        let block = slot.block.get_or_insert_with(|| Box::new([0; BLOCK_ENTRIES]));
        if slot.tag != tag {
            slot.tag = EMPTY;
            decode(number, block)?;
            slot.tag = tag;
        }
        Some(block[index % BLOCK_ENTRIES])
    }
}
