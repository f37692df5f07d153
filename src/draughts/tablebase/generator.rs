//! Building a slice together with the one that has the other side to move.
//!
//! Men only move forwards. So the groups are solved from the most advanced men back, and those whose
//! men have come equally far are independent of each other.

use std::sync::atomic::{AtomicU8, Ordering::Relaxed};

use super::entry::decode;
use super::fault::BadTablebase;
use super::groups::{Done, Progress, in_parallel, report};
use super::index::Index;
use super::material::Material;
use super::packing::save;
use super::retrograde::Retrograde;
use super::set::Slices;
use crate::draughts::board::Board;
use crate::draughts::rules::Rules;
use crate::game::{ByColor, Color, squares};
use crate::platform::cpu::{Cpu, dispatch};
use crate::platform::memory::require_memory;
use crate::search::Probe;

struct Generator<'a, R> {
    tables: &'a Slices<R>,
    /// One if both sides have the same pieces, and else two.
    slices: Vec<(Index<R>, Vec<AtomicU8>)>,
    progress: Progress<'a>,
}

/// Writes both files. `tables` must hold every slice that a capture or a crowning leads to.
pub(super) fn build<R: Rules>(tables: &Slices<R>, material: Material, progress: Progress) -> Done {
    let mut materials = vec![material, material.swapped()];
    materials.dedup();
    let blank = |material| {
        let (index, mut entries) = (Index::new(material), Vec::new());
        entries.try_reserve(index.entries()).map_err(|_| BadTablebase::OutOfMemory(material))?;
        entries.resize_with(index.entries(), AtomicU8::default);
        Ok((index, entries))
    };
    let slices = materials.into_iter().map(blank).collect::<Result<_, _>>()?;
    let generator = Generator { tables, slices, progress };

    let (index, groups) = (generator.slices[0].0, generator.slices[0].0.groups());
    let solvers = rayon::current_num_threads().min(index.entries() / groups.size);
    // Compression takes at most a fourth of the entries' size again.
    require_memory(solvers * Retrograde::<R>::bytes_for(groups.size) + index.entries() / 4)
        .map_err(|_| BadTablebase::OutOfMemory(material))?;
    let whites = by_rows_to_go::<R>(&groups.men.white, Color::White);
    let blacks = by_rows_to_go::<R>(&groups.men.black, Color::Black);
    for level in 0..whites.len() + blacks.len() {
        let mut tasks = Vec::new();
        for (rows, whites) in whites.iter().enumerate().take(level + 1) {
            for blacks in
                blacks.get(level - rows).iter().flat_map(|it| it.chunks(groups.per_part()))
            {
                let count = groups.per_part() / blacks.len();
                tasks.extend(whites.chunks(count).map(|whites| (whites, blacks)));
            }
        }
        in_parallel(tasks.len(), &|task| generator.solve(tasks[task].0, tasks[task].1))?;
    }
    for (index, entries) in generator.slices {
        // A partner that is sound is in use, and not every system lets a mapped file be replaced.
        if tables.slice(index.material).is_none() {
            save(&tables.folder, index, entries.into_iter().map(AtomicU8::into_inner).collect())?;
        }
    }
    Ok(())
}

impl<R: Rules> Generator<'_, R> {
    fn solve(&self, whites: &[u64], blacks: &[u64]) -> Done {
        let (mut solver, mut count) = (Retrograde::new(self.progress), 0);
        let sides = [&self.slices[0], &self.slices[self.slices.len() - 1]];
        dispatch!(|cpu| cpu.enter(
            #[inline(always)]
            || {
                for (&white, &black) in
                    whites.iter().flat_map(|it| blacks.iter().map(move |b| (it, b)))
                {
                    let [turned_black, turned_white] =
                        [white, black].map(|it| R::GEOMETRY.turned(it));
                    // With the same pieces on both sides, each group is the partner of another.
                    if white & black != 0 || (self.slices.len() == 1 && white > turned_white) {
                        continue;
                    }
                    let pair = [
                        (sides[0].0, ByColor { black, white }),
                        (sides[1].0, ByColor { black: turned_black, white: turned_white }),
                    ];
                    solver.solve(
                        cpu,
                        &pair,
                        #[inline(always)]
                        |board| self.probe(cpu, board),
                    )?;
                    for (side, (index, men)) in pair.into_iter().enumerate() {
                        let entries = &sides[side].1[index.group_start(men)..];
                        for (entry, solved) in entries.iter().zip(solver.entries(side)) {
                            entry.store(solved, Relaxed);
                        }
                        count += index.group_entries();
                    }
                }
                report(self.progress, count)
            }
        ))
    }

    #[inline(always)]
    fn probe(&self, cpu: impl Cpu, board: &Board<R>) -> Probe {
        let material = Material::of(board);
        match self.slices.iter().find(|(index, _)| index.material == material) {
            Some((index, entries)) => {
                Probe::exact(decode(entries[index.of(&board.with_white_to_move())].load(Relaxed)))
            }
            None => self.tables.probe_board(cpu, board),
        }
    }
}

/// Sorts arrangements of one side's men by how far they all are from being crowned.
fn by_rows_to_go<R: Rules>(arrangements: &[u64], color: Color) -> Vec<Vec<u64>> {
    let row = |index| usize::from(R::GEOMETRY.number(index) - 1) / (R::GEOMETRY.size / 2);
    let mut levels = Vec::new();
    for &men in arrangements {
        let as_white = if color == Color::White { men } else { R::GEOMETRY.turned(men) };
        let rows: usize = squares(as_white).map(row).sum();
        levels.resize(levels.len().max(rows + 1), Vec::new());
        levels[rows].push(men);
    }
    levels
}
