//! Building a slice together with the one that has the other side to move.
//!
//! Men only move forwards. So the groups are solved from the most advanced men back. Those whose men
//! have come equally far make a *level*, and depend only on the level before.

use std::sync::atomic::{AtomicU8, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use super::entry::{DONT_CARE, Value, decode, encode};
use super::fault::BadTablebase;
use super::groups::{Done, PART_ENTRIES, Progress, in_parallel, report};
use super::index::Index;
use super::levels::{Level, Levels, atomic_bytes};
use super::material::Material;
use super::packing::{precision, save};
use super::retrograde::{Cell, Layout, Retrograde};
use super::set::Slices;
use super::statistics::Statistics;
use crate::draughts::rules::Rules;
use crate::game::{ByColor, Color};
use crate::platform::cpu::{Cpu, dispatch};
use crate::platform::memory::require_memory;

struct Generator<'a, R> {
    tables: &'a Slices<R>,
    layout: Layout,
    levels: Levels<R>,
    /// One if both sides have the same pieces, and else two.
    outputs: Vec<Output<R>>,
    progress: Progress<'a>,
}

/// A slice as its file will hold it.
struct Output<R> {
    index: Index<R>,
    entries: Vec<AtomicU8>,
    /// The entry for each value.
    rounded: [u8; 256],
    statistics: Mutex<Statistics>,
}

/// How often each value occurs.
type Counts = [u64; 256];

/// Writes both files. `tables` must hold every slice that a capture or a crowning leads to.
pub(super) fn build<R: Rules>(tables: &Slices<R>, material: Material, progress: Progress) -> Done {
    let no_memory = || BadTablebase::OutOfMemory(material);
    let mut materials = vec![material, material.swapped()];
    materials.dedup();
    let outputs: Vec<_> =
        materials.into_iter().map(Output::new).collect::<Option<_>>().ok_or_else(no_memory)?;
    let index = outputs[0].index;
    let layout = Layout::new(&index);
    let levels = Levels::new(&index.groups().men, layout.cells());
    let generator = Generator { tables, layout, levels, outputs, progress };

    let mut before = Level::default();
    for number in 0..generator.levels.count() {
        let level = generator.levels.blank(number).ok_or_else(no_memory)?;
        let parts = generator.levels.parts(number, PART_ENTRIES);
        let solvers = rayon::current_num_threads().min(parts.len());
        // Compression takes at most a fourth of the entries' size again.
        require_memory(solvers * generator.layout.bytes_to_solve() + index.entries() / 4)
            .map_err(|_| no_memory())?;
        in_parallel(parts.len(), &|part| generator.solve(parts[part], &before, &level))?;
        before = level;
    }
    drop(before);
    for Output { index, entries, statistics, .. } in generator.outputs {
        // A partner that is sound is in use, and not every system lets a mapped file be replaced.
        if tables.slice(index.material).is_none() {
            let entries: Vec<_> = entries.into_iter().map(AtomicU8::into_inner).collect();
            let statistics = statistics.into_inner().unwrap_or_else(PoisonError::into_inner);
            save(&tables.folder, &index, &entries, statistics)?;
        }
    }
    Ok(())
}

impl<R: Rules> Output<R> {
    fn new(material: Material) -> Option<Self> {
        let index = Index::new(material);
        let precision = precision(&index);
        let rounded = std::array::from_fn(|it| encode(precision.round(Value(it as u8).wdl())));
        let entries = atomic_bytes(index.entries(), DONT_CARE)?;
        Some(Self { index, entries, rounded, statistics: Mutex::default() })
    }

    /// Takes in the cells of a group, in the order of its entries.
    #[inline(always)]
    fn write(&self, men: ByColor<u64>, cells: impl Iterator<Item = Cell>, counts: &mut Counts) {
        let mut place = self.index.group_start(men);
        cells.filter(|cell| cell.is_used()).for_each(|cell| {
            let value = usize::from(cell.value().0);
            counts[value] += 1;
            let entry = if cell.must_capture() { DONT_CARE } else { self.rounded[value] };
            self.entries[place].store(entry, Relaxed);
            place += 1;
        });
    }

    fn count(&self, counts: &Counts) {
        let by_entry =
            std::array::from_fn(|entry| counts[usize::from(Value::of(decode(entry as u8)).0)]);
        let part = Statistics::of(&by_entry, self.index.draw_limit());
        self.statistics.lock().unwrap_or_else(PoisonError::into_inner).add(part);
    }
}

impl<R: Rules> Generator<'_, R> {
    /// Solves the groups that the arrangements of each side's men make with each other.
    fn solve(&self, part: ByColor<&[u64]>, before: &Level, level: &Level) -> Done {
        let values = |men, turn| self.levels.values(before, men, turn);
        let mut solver = Retrograde::new(self.tables, &self.layout, &values, self.progress);
        let mut counts = [[0; 256]; 2];
        for &white in part.white {
            for &black in part.black {
                // With the same pieces on both sides, each group is the mirror image of another.
                let is_mirrored = self.outputs.len() == 1 && white > R::GEOMETRY.turned(black);
                if white & black == 0 && !is_mirrored {
                    let men = ByColor { black, white };
                    dispatch!(|cpu| cpu.enter(
                        #[inline(always)]
                        || solver.solve(cpu, men)
                    ))?;
                    self.keep(men, &solver.cells, level, &mut counts);
                }
            }
        }
        for (output, counts) in self.outputs.iter().cycle().zip(&counts) {
            output.count(counts);
        }
        report(self.progress, counts.as_flattened().iter().sum::<u64>() as usize)
    }

    /// Stores a solved group for the next level, and for the files.
    fn keep(
        &self,
        men: ByColor<u64>,
        cells: &ByColor<Vec<Cell>>,
        level: &Level,
        [white_counts, black_counts]: &mut [Counts; 2],
    ) {
        let (black, white) = (R::GEOMETRY.turned(men.white), R::GEOMETRY.turned(men.black));
        let mirrored_men = ByColor { black, white };
        let (layout, kings) = (&self.layout, &self.layout.kings);
        // The cells with the mover's kings as the high digit, as a file and the next level want them.
        let in_order = |turn: Color, is_mirrored: bool| {
            let [own, other] = [turn, !turn].map(|side| kings[side].numbers(is_mirrored));
            own.iter().flat_map(move |&own| {
                other.iter().map(move |&other| cells[turn][layout.number(turn, own, other)])
            })
        };
        let is_symmetric = self.outputs.len() == 1;
        for turn in [Color::White, Color::Black] {
            store(self.levels.values(level, men, turn), in_order(turn, false));
            if is_symmetric {
                store(self.levels.values(level, mirrored_men, !turn), in_order(turn, true));
            }
        }
        self.outputs[0].write(men, in_order(Color::White, false), white_counts);
        if !is_symmetric || mirrored_men != men {
            let output = &self.outputs[self.outputs.len() - 1];
            output.write(mirrored_men, in_order(Color::Black, true), black_counts);
        }
    }
}

#[inline(always)]
fn store(values: &[AtomicU8], cells: impl Iterator<Item = Cell>) {
    cells.enumerate().for_each(|(number, cell)| values[number].store(cell.value().0, Relaxed));
}
