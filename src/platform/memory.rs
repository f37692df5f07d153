//! Memory straight from the system, for the allocations that are large enough to fail.
//!
//! A failed `Vec` ends the process. A mapping can fail gracefully, costs nothing until it is used,
//! and can ask for huge pages.
#![allow(unsafe_code)]

use std::io;
use std::sync::atomic::AtomicU64;

use memmap2::{MmapMut, MmapOptions, MmapRaw};

/// Enough for the weights, the book and the commands that wait.
const SPARE_BYTES: usize = 32 << 20;

pub(crate) type CacheLine = [[AtomicU64; 2]; 4];

/// Fails unless so much more can be allocated, with some to spare.
pub(crate) fn require_memory(bytes: usize) -> io::Result<()> {
    MmapOptions::new().len(bytes + SPARE_BYTES).no_reserve_swap().map_anon().map(drop)
}

/// Zeroed memory in huge pages, where lookups all over a large table miss the TLB far less often.
pub(crate) fn huge_zeroed(bytes: usize) -> io::Result<MmapMut> {
    let map = MmapMut::map_anon(bytes)?;
    // Without them it is only slower.
    #[cfg(target_os = "linux")]
    let _ = map.advise(memmap2::Advice::HugePage);
    Ok(map)
}

/// Memory that all threads may write.
pub(crate) struct AtomicMemory(MmapRaw);

impl AtomicMemory {
    pub(crate) fn zeroed(bytes: usize) -> io::Result<Self> {
        let map = huge_zeroed(bytes)?;
        require_memory(0).map(|()| Self(map.into()))
    }

    #[inline(always)]
    pub(crate) fn lines(&self) -> &[CacheLine] {
        let count = self.0.len() / size_of::<CacheLine>();
        // SAFETY: the mapping is private, writable, aligned to a page and lives as long as `self`.
        // It starts as zeros, which are valid atomics, and is only ever reached through this slice.
        unsafe { std::slice::from_raw_parts(self.0.as_mut_ptr().cast_const().cast(), count) }
    }
}
