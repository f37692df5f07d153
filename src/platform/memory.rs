//! Memory straight from the system, for the allocations that are large enough to fail.
//!
//! A failed `Vec` ends the process. A mapping can fail gracefully, costs nothing until it is used,
//! and can ask for huge pages.
#![allow(unsafe_code)]

use std::io;
use std::path::Path;
use std::sync::atomic::AtomicU64;

use memmap2::{Mmap, MmapMut, MmapOptions, MmapRaw};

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

/// A table's file as memory. Only the pages that are read take any, and processes share them.
pub(crate) fn map_file(path: &Path) -> io::Result<Mmap> {
    let file = super::files::open(path)?;
    // SAFETY: this program replaces a table only by renaming a new file over it, which leaves a
    // mapped one as it is. The manual asks users not to write into tables that are in use.
    unsafe { Mmap::map(&file) }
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
