//! Zeroed memory for large tables, straight from the system.
//!
//! Unlike a `Vec`, a mapping can fail without ending the process, costs nothing until it is used,
//! and can ask for huge pages.
#![allow(unsafe_code)]

use std::io;
use std::sync::atomic::AtomicU64;

use memmap2::{MmapMut, MmapRaw};

use crate::room::require_room;

pub(crate) type CacheLine = [[AtomicU64; 2]; 4];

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
