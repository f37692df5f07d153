//! From a byte for each position to a slice's file, and back.
//!
//! A file rounds the distances, and leaves out the positions in which the mover must capture. They
//! would break up the runs, and a probe can make the capture instead.

use std::path::Path;

use memmap2::MmapMut;
use rayon::prelude::*;

use super::codec::{BLOCK_ENTRIES, compress};
use super::entry::{Precision, encode};
use super::fault::BadTablebase;
use super::file::TableFile;
use super::groups::{Done, Progress, report};
use super::index::Index;
use super::set::Slices;
use super::slice::Slice;
use super::statistics::Statistics;
use crate::draughts::rules::Rules;
use crate::game::header::BadFile;
use crate::platform::cpu::{Cpu, dispatch};
use crate::platform::files;
use crate::platform::memory::{huge_zeroed, require_memory};

/// Distances are rounded up to a multiple of this. A probe at the root searches so many plies, less
/// one, for the exact distance.
const STEP: u8 = 4;

pub(super) fn precision<R: Rules>(index: &Index<R>) -> Precision {
    // Where a capture or a crowning restarts no count, other slices build on the exact distance.
    let step = if index.sample().has_count_for_lone_king() { 1 } else { STEP };
    Precision { step, limit: index.draw_limit(), may_be_cursed: false }
}

pub(super) fn save<R: Rules>(
    folder: &Path,
    index: &Index<R>,
    entries: &[u8],
    statistics: Statistics,
) -> Done {
    let step = precision(index).step;
    let file = TableFile::encode(Slice::subject(index), statistics, step, compress(entries));
    let path = Slice::<R>::path(folder, index.material);
    files::save(&path, [&file[..]]).map_err(|cause| BadTablebase::Unwritable(path, cause))
}

/// A byte for each position of a slice, if there is memory for that.
pub(super) fn expand<R: Rules>(
    tables: &Slices<R>,
    slice: &Slice<R>,
    progress: Progress,
) -> Result<Option<MmapMut>, BadTablebase> {
    let (index, groups) = (slice.index, slice.index.groups());
    // Twice the size leaves room for the work that it is meant to speed up.
    if slice.holds_captures() || require_memory(2 * index.entries()).is_err() {
        return Ok(None);
    }
    let Ok(mut entries) = huge_zeroed(index.entries().next_multiple_of(BLOCK_ENTRIES)) else {
        return Ok(None);
    };
    let blocks = entries.as_chunks_mut().0.par_iter_mut().enumerate();
    blocks.try_for_each(|(number, block)| slice.file.decode(number, block)).ok_or_else(|| {
        BadTablebase::Unusable(Slice::<R>::path(&tables.folder, index.material), BadFile::Damaged)
    })?;
    groups.change(&mut entries[..index.entries()], &|first, entries| {
        dispatch!(|cpu| cpu.enter(
            #[inline(always)]
            || {
                for (number, entries) in (first..).zip(entries.chunks_mut(groups.size)) {
                    let Some(men) = groups.men(number) else { continue };
                    for (board, entry) in index.positions(men).zip(entries) {
                        if board.capturers() != 0 {
                            let value = tables.of_successors(cpu, &board);
                            // A slice that a capture leads to may be missing.
                            let known = Some(value.worst).filter(|&worst| worst == value.best);
                            *entry = encode(known.ok_or(BadTablebase::Unsettled(index.material))?);
                        }
                    }
                }
                report(progress, 0)
            }
        ))
    })?;
    Ok(Some(entries))
}
