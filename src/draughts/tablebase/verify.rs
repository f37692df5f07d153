//! Counting a slice's results, and checking each against its successors.

use std::cmp::Reverse;

use rayon::prelude::*;

use super::file::{BadTablebase, Slice, decode};
use super::generator::Progress;
use super::set::Slices;
use crate::draughts::board::{Board, Move};
use crate::draughts::rules::Rules;
use crate::game::{ByColor, Position};
use crate::platform::cpu::{Cpu, dispatch};
use crate::platform::memory::require_memory;
use crate::search::Wdl;

/// For the side to move.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Statistics {
    pub(crate) positions: u64,
    pub(crate) wins: u64,
    pub(crate) draws: u64,
    pub(crate) losses: u64,
    /// The greatest distance of a win.
    pub(crate) longest: u8,
}

impl Statistics {
    pub(super) fn of<R: Rules>(slice: &Slice<R>) -> Self {
        let mut counts = [0; 256];
        for &entry in slice.entries() {
            counts[usize::from(entry)] += 1;
        }
        let mut statistics = Self::default();
        for (entry, count) in (0..=u8::MAX).zip(counts).filter(|&(_, count)| count > 0) {
            match decode(entry) {
                Wdl::Win(Reverse(plies)) => {
                    (statistics.wins, statistics.longest) = (statistics.wins + count, plies);
                }
                Wdl::Loss(_) => statistics.losses += count,
                Wdl::Draw => {}
            }
        }
        // Unused entries look like draws.
        let positions = (slice.index.blocks().count() * slice.index.block_entries()) as u64;
        Self {
            positions,
            draws: positions.saturating_sub(statistics.wins + statistics.losses),
            ..statistics
        }
    }

    pub(crate) fn add(&mut self, other: Self) {
        self.positions += other.positions;
        self.wins += other.wins;
        self.draws += other.draws;
        self.losses += other.losses;
        self.longest = self.longest.max(other.longest);
    }
}

/// Works each entry out anew from its moves. As distances must shrink, that proves the results.
pub(super) fn verify<R: Rules>(
    tables: &Slices<R>,
    slice: &Slice<R>,
    progress: Progress,
) -> Result<(), BadTablebase> {
    require_memory(slice.index.block_list_bytes())
        .map_err(|_| BadTablebase::OutOfMemory(slice.index.material))?;
    let blocks: Vec<_> = slice.index.blocks().collect();
    let path = || Slice::<R>::path(&tables.folder, slice.index.material);
    blocks.par_chunks(1 + (1 << 16) / slice.index.block_entries()).try_for_each(|blocks| {
        let mut moves = Vec::new();
        for &men in blocks {
            if let Some(board) = dispatch!(|cpu| first_wrong(cpu, (tables, slice), men, &mut moves))
            {
                return Err(BadTablebase::Inconsistent(path(), board.to_string()));
            }
        }
        let goes_on = progress((blocks.len() * slice.index.block_entries()) as u64);
        if goes_on { Ok(()) } else { Err(BadTablebase::Interrupted) }
    })
}

/// A position with a successor that no slice holds cannot be checked, and passes.
fn first_wrong<R: Rules>(
    cpu: impl Cpu,
    (tables, slice): (&Slices<R>, &Slice<R>),
    men: ByColor<u64>,
    moves: &mut Vec<Move>,
) -> Option<Board<R>> {
    cpu.enter(
        #[inline(always)]
        || {
            let entries = &slice.entries()[slice.index.block_start(men)..];
            'positions: for (board, &entry) in slice.index.positions(men).zip(entries) {
                let mut best = Wdl::Loss(0);
                moves.clear();
                board.generate(cpu, moves);
                for &mv in &*moves {
                    let next = board.after(cpu, mv);
                    let Some(wdl) = tables.wdl(&next) else { continue 'positions };
                    best = best.max(wdl.for_last_mover(next.restarts_count(&board)));
                }
                if best != decode(entry) {
                    return Some(board);
                }
            }
            None
        },
    )
}
