//! Move ordering: the TT move first, then the others by the game's score and the histories.

use super::policy::Policy;
use crate::platform::cpu::Cpu;

/// The moves of every node on the current path.
pub(super) struct Ordering<P: Policy> {
    /// Each node's moves, in the order in which they were generated.
    moves: Vec<P::Move>,
    /// Each node's moves in the order of trial, as far as that is known: a score in the high
    /// bits, and below it the move's place in the generated list.
    ranks: Vec<i64>,
}

/// One node's share of the stacks.
pub(super) struct MovePicker {
    first: usize,
    first_rank: usize,
    pub(super) move_count: usize,
    /// It often cuts off, so the other moves are scored only after it has been searched.
    tt_move: Option<usize>,
    pub(super) tried: usize,
}

impl<P: Policy> Ordering<P> {
    pub(super) fn new() -> Self {
        Self { moves: Vec::new(), ranks: Vec::new() }
    }

    #[inline(always)]
    pub(super) fn open(&mut self, cpu: impl Cpu, position: &P, tt_move: Option<u8>) -> MovePicker {
        let first = self.moves.len();
        position.generate(cpu, &mut self.moves);
        let move_count = self.moves.len() - first;
        let tt_move = match move_count {
            1 => Some(0),
            _ => tt_move.map(usize::from).filter(|&index| index < move_count),
        };
        MovePicker { first, first_rank: self.ranks.len(), move_count, tt_move, tried: 0 }
    }

    #[inline(always)]
    pub(super) fn close(&mut self, picker: &MovePicker) {
        self.moves.truncate(picker.first);
        self.ranks.truncate(picker.first_rank);
    }

    /// The next move to try, with its place in the generated list.
    #[inline(always)]
    pub(super) fn next(
        &mut self,
        picker: &mut MovePicker,
        score: impl FnMut(P::Move) -> i32,
    ) -> Option<(usize, P::Move)> {
        if picker.tried == picker.move_count {
            return None;
        }
        let index = match (picker.tt_move, picker.tried) {
            (Some(tt_move), 0) => tt_move,
            (tt_move, tried) => {
                let taken = tried - usize::from(tt_move.is_some());
                if taken == 0 {
                    self.rank(picker, score);
                }
                take_highest(&mut self.ranks[picker.first_rank + taken..])
            }
        };
        picker.tried += 1;
        Some((index, self.moves[picker.first + index]))
    }

    #[inline(always)]
    fn rank(&mut self, picker: &MovePicker, mut score: impl FnMut(P::Move) -> i32) {
        for (index, &mv) in self.moves[picker.first..].iter().enumerate() {
            if Some(index) != picker.tt_move {
                self.ranks.push(i64::from(score(mv)) << 32 | index as i64);
            }
        }
    }

    /// The moves that were tried so far, in that order.
    #[inline(always)]
    pub(super) fn tried(&self, picker: &MovePicker) -> impl Iterator<Item = P::Move> {
        let ranked = self.ranks[picker.first_rank..].iter().map(|&rank| rank as u32 as usize);
        let indices = picker.tt_move.into_iter().chain(ranked).take(picker.tried);
        indices.map(|index| self.moves[picker.first + index])
    }
}

/// One step of a selection sort: most nodes never need a second.
#[inline(always)]
fn take_highest(ranks: &mut [i64]) -> usize {
    let (mut place, mut highest) = (0, ranks[0]);
    for (other, &rank) in ranks.iter().enumerate().skip(1) {
        if rank > highest {
            (place, highest) = (other, rank);
        }
    }
    ranks.swap(0, place);
    highest as u32 as usize
}
