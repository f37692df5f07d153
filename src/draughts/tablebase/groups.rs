//! Going through the groups of a slice on all threads. In a *group*, the men stand alike.

use std::ops::Range;

use rayon::prelude::*;

use super::fault::BadTablebase;
use crate::game::ByColor;

/// About so many entries are one thread's work at a time.
pub(super) const PART_ENTRIES: usize = 1 << 16;

/// Is told how many more positions are done, and answers whether to go on.
pub(crate) type Progress<'a> = &'a (dyn Fn(u64) -> bool + Sync);

pub(super) type Done = Result<(), BadTablebase>;

pub(super) fn report(progress: Progress, positions: usize) -> Done {
    progress(positions as u64).then_some(()).ok_or(BadTablebase::Interrupted)
}

/// Runs `work` for each number below `count`.
pub(super) fn in_parallel(count: usize, work: &(dyn Fn(usize) -> Done + Sync)) -> Done {
    (0..count).into_par_iter().try_for_each(work)
}

pub(super) struct Groups {
    /// Every arrangement of each side's men, in the order of the index.
    pub(super) men: ByColor<Vec<u64>>,
    /// The entries of each group.
    pub(super) size: usize,
}

impl Groups {
    /// The men of a group by its number, unless two of them share a square.
    #[inline(always)]
    pub(super) fn men(&self, number: usize) -> Option<ByColor<u64>> {
        let ByColor { black, white } = &self.men;
        let (black, white) = (black[number % black.len()], white[number / black.len()]);
        (black & white == 0).then_some(ByColor { black, white })
    }

    /// How many groups make a part.
    pub(super) fn per_part(&self) -> usize {
        PART_ENTRIES.div_ceil(self.size)
    }

    /// Gives `work` the numbers of the groups of each part.
    pub(super) fn visit(&self, work: &(dyn Fn(Range<usize>) -> Done + Sync)) -> Done {
        let (count, step) = (self.men.black.len() * self.men.white.len(), self.per_part());
        in_parallel(count.div_ceil(step), &|part| work(part * step..count.min((part + 1) * step)))
    }

    /// Gives `work` the entries of each part, and the number of its first group.
    pub(super) fn change(
        &self,
        entries: &mut [u8],
        work: &(dyn Fn(usize, &mut [u8]) -> Done + Sync),
    ) -> Done {
        let parts = entries.par_chunks_mut(self.per_part() * self.size).enumerate();
        parts.try_for_each(|(part, entries)| work(part * self.per_part(), entries))
    }
}
