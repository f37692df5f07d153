//! Building a slice together with the one that has the other side to move.
//!
//! Men only move forwards. So the blocks are solved from the most advanced men back, and those whose
//! men have come equally far are independent of each other.

use rayon::prelude::*;

use super::file::{BadTablebase, Slice, decode};
use super::index::Index;
use super::material::Material;
use super::retrograde::{Pair, Retrograde};
use super::set::Slices;
use crate::draughts::board::Board;
use crate::draughts::rules::Rules;
use crate::game::{ByColor, squares};
use crate::platform::cpu::{Cpu, dispatch};
use crate::platform::memory::require_memory;
use crate::search::Wdl;

/// Is told how many more positions are done, and answers whether to go on.
pub(super) type Progress<'a> = &'a (dyn Fn(u64) -> bool + Sync);

/// The positions between two reports of progress, unless one block has more.
const BATCH: usize = 1 << 22;

struct Generator<'a, R> {
    tables: &'a Slices<R>,
    /// One if both sides have the same pieces, and else two.
    slices: Vec<(Index<R>, Vec<u8>)>,
}

/// Writes both files. `tables` must hold every slice that a capture or a crowning leads to.
pub(super) fn build<R: Rules>(
    tables: &Slices<R>,
    material: Material,
    progress: Progress,
) -> Result<(), BadTablebase> {
    let mut materials = vec![material, material.swapped()];
    materials.dedup();
    let blank = |material| {
        let index = Index::new(material);
        let mut entries = Vec::new();
        entries.try_reserve(index.entries()).map_err(|_| BadTablebase::OutOfMemory(material))?;
        entries.resize(index.entries(), 0);
        Ok((index, entries))
    };
    let mut generator =
        Generator { tables, slices: materials.into_iter().map(blank).collect::<Result<_, _>>()? };

    let index = generator.slices[0].0;
    let threads = rayon::current_num_threads();
    // However small a block is, its results take two lists until the batch is done.
    let batch = (BATCH / index.block_entries().max(64)).max(threads);
    let solvers =
        threads.min(index.block_count()) * Retrograde::<R>::bytes_for(index.block_entries());
    require_memory(solvers + index.block_list_bytes())
        .map_err(|_| BadTablebase::OutOfMemory(material))?;
    let mut blocks: Vec<_> = index.blocks().collect();
    if generator.slices.len() == 1 {
        // Each block is then solved as the partner of another too.
        blocks.retain(|&men| index.block_start(men) <= index.block_start(turned::<R>(men)));
    }
    blocks.sort_by_cached_key(|&men| rows_to_go::<R>(men));
    for level in blocks.chunk_by(|&a, &b| rows_to_go::<R>(a) == rows_to_go::<R>(b)) {
        for blocks in level.chunks(batch) {
            generator.solve(blocks)?;
            if !progress(2 * (blocks.len() * index.block_entries()) as u64) {
                return Err(BadTablebase::Interrupted);
            }
        }
    }
    let save = |(index, entries): &(Index<R>, Vec<u8>)| {
        Slice::<R>::save(&tables.folder, index.material, entries)
    };
    // A partner that is sound is in use, and not every system lets a mapped file be replaced.
    generator
        .slices
        .iter()
        .filter(|(index, _)| tables.slice(index.material).is_none())
        .try_for_each(save)
}

impl<R: Rules> Generator<'_, R> {
    fn solve(&mut self, blocks: &[ByColor<u64>]) -> Result<(), BadTablebase> {
        let solve = |solver: &mut Retrograde<R>, &men: &ByColor<u64>| {
            dispatch!(|cpu| cpu.enter(
                #[inline(always)]
                || solver.solve(
                    cpu,
                    &self.pair(men),
                    #[inline(always)]
                    |board| self.wdl(board)
                )
            ))
        };
        let solved: Option<Vec<_>> = blocks.par_iter().map_init(Retrograde::new, solve).collect();
        let solved = solved.ok_or_else(|| BadTablebase::Missing(self.tables.folder.clone()))?;
        for (&men, entries) in blocks.iter().zip(solved) {
            let sides = [0, self.slices.len() - 1].into_iter().zip(self.pair(men));
            for ((slice, (index, men)), entries) in sides.zip(entries) {
                self.slices[slice].1[index.block_start(men)..][..entries.len()]
                    .copy_from_slice(&entries);
            }
        }
        Ok(())
    }

    fn pair(&self, men: ByColor<u64>) -> Pair<R> {
        [(self.slices[0].0, men), (self.slices[self.slices.len() - 1].0, turned::<R>(men))]
    }

    #[inline(always)]
    fn wdl(&self, board: &Board<R>) -> Option<Wdl> {
        let material = Material::of(board);
        match self.slices.iter().find(|(index, _)| index.material == material) {
            Some((index, entries)) => Some(decode(entries[index.of(&board.with_white_to_move())])),
            None => self.tables.wdl(board),
        }
    }
}

fn turned<R: Rules>(men: ByColor<u64>) -> ByColor<u64> {
    ByColor { black: R::GEOMETRY.turned(men.white), white: R::GEOMETRY.turned(men.black) }
}

/// How far all the men are from being crowned.
fn rows_to_go<R: Rules>(men: ByColor<u64>) -> usize {
    let row = |index| usize::from(R::GEOMETRY.number(index) - 1) / (R::GEOMETRY.size / 2);
    squares(men.white).chain(squares(R::GEOMETRY.turned(men.black))).map(row).sum()
}
