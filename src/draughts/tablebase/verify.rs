//! Checking a slice's entries against their successors.

use super::fault::BadTablebase;
use super::groups::{Done, PART_ENTRIES, Progress, in_parallel, report};
use super::set::Slices;
use super::slice::Slice;
use crate::draughts::board::Board;
use crate::draughts::rules::Rules;
use crate::game::random::generator_for;
use crate::platform::cpu::{Cpu, dispatch};

/// Works out each entry anew from its moves, or only so many that are picked at random.
pub(super) fn verify<R: Rules>(
    tables: &Slices<R>,
    slice: &Slice<R>,
    sample: Option<usize>,
    progress: Progress,
) -> Done {
    let (index, groups) = (slice.index, slice.index.groups());
    let check =
        |boards: &mut dyn Iterator<Item = Board<R>>, weight| match first_wrong(tables, boards) {
            Some(board) => {
                let path = Slice::<R>::path(&tables.folder, index.material);
                Err(BadTablebase::Inconsistent(path, board.to_string()))
            }
            None => report(progress, weight),
        };
    match sample {
        None => groups.visit(&|numbers| {
            let (weight, men) =
                (numbers.len() * groups.size, numbers.filter_map(|it| groups.men(it)));
            check(&mut men.flat_map(|men| index.positions(men)), weight)
        }),
        Some(count) => in_parallel(count.div_ceil(PART_ENTRIES), &|part| {
            let random = &mut generator_for(index.material.number() as u64, part as u64);
            let numbers = part * PART_ENTRIES..count.min((part + 1) * PART_ENTRIES);
            check(&mut numbers.map(|_| index.random(random)), 0)
        }),
    }
}

/// A successor that no slice holds may have any value.
fn first_wrong<R: Rules>(
    tables: &Slices<R>,
    boards: &mut dyn Iterator<Item = Board<R>>,
) -> Option<Board<R>> {
    dispatch!(|cpu| cpu.enter(
        #[inline(always)]
        || {
            for board in boards {
                let (held, due) =
                    (tables.probe_board(cpu, &board), tables.of_successors(cpu, &board));
                if held.best < due.worst || due.best < held.worst {
                    return Some(board);
                }
            }
            None
        }
    ))
}
