//! Zeroed memory for large tables, straight from the system.
//!
//! Unlike a `Vec`, a mapping can fail without ending the process, costs nothing until it is used,
//! and can ask for huge pages.
#![allow(unsafe_code)]

use std::io;
use std::sync::atomic::AtomicU64;

use memmap2::{MmapMut, MmapOptions, MmapRaw};

pub(crate) type CacheLine = [[AtomicU64; 2]; 4];

/// Enough for the weights, the book and the commands that wait.
const SPARE_BYTES: usize = 32 << 20;

/// Fails unless so much more can be had, with some to spare. Ordinary allocations cannot fail
/// without ending the process, so a table or threads must not take the last of the memory.
pub(super) fn require_room(bytes: usize) -> io::Result<()> {
    MmapOptions::new().len(bytes + SPARE_BYTES).no_reserve_swap().map_anon().map(drop)
}

/// Lookups all over a table miss the address cache far less often in huge pages.
pub(crate) fn huge_zeroed(bytes: usize) -> io::Result<MmapMut> {
    let map = MmapMut::map_anon(bytes)?;
    // Without them it is only slower.
    #[cfg(target_os = "linux")]
    let _ = map.advise(memmap2::Advice::HugePage);
    Ok(map)
}

/// Memory that all threads may write.
pub(super) struct Memory(MmapRaw);

impl Memory {
    pub(super) fn zeroed(bytes: usize) -> io::Result<Self> {
        let map = huge_zeroed(bytes)?;
        require_room(0).map(|()| Self(map.into()))
    }

    #[inline(always)]
    pub(super) fn lines(&self) -> &[CacheLine] {
        let count = self.0.len() / size_of::<CacheLine>();
        // SAFETY: the mapping is private, writable, aligned to a page and lives as long as `self`.
        // It starts as zeros, which are valid atomics, and is only ever reached through this slice.
        unsafe { std::slice::from_raw_parts(self.0.as_mut_ptr().cast_const().cast(), count) }
    }
}
