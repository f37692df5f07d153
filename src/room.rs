//! Asking for memory before it is needed.
//!
//! An ordinary allocation cannot fail without ending the process, so nothing large may take the
//! last of the memory.

use std::io;

use memmap2::MmapOptions;

/// Enough for the weights, the book and the commands that wait.
const SPARE_BYTES: usize = 32 << 20;

/// Fails unless so much more can be had, with some to spare.
pub(crate) fn require_room(bytes: usize) -> io::Result<()> {
    MmapOptions::new().len(bytes + SPARE_BYTES).no_reserve_swap().map_anon().map(drop)
}
