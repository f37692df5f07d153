//! Handing out a node's moves, the most promising first.

use super::policy::Policy;
use super::request::Depth;
use crate::platform::cpu::Cpu;

const HISTORY_LIMIT: i32 = 16_384;

/// The moves of every node on the current path, and what earlier cut-offs say about moves.
pub(super) struct Ordering<P: Policy> {
    /// Each node's moves, in the order in which they were generated.
    moves: Vec<P::Move>,
    /// Each node's moves in the order of trial, as far as that is known: a priority in the high
    /// bits, and below it the move's place in the generated list.
    ranks: Vec<i64>,
    history: Vec<i16>,
}

/// One node's share of the stacks.
pub(super) struct Picker {
    first: usize,
    first_rank: usize,
    pub(super) choices: usize,
    /// The table's move. It often cuts off, so the others are ranked only after it.
    favourite: Option<usize>,
    pub(super) tried: usize,
}

impl<P: Policy> Ordering<P> {
    pub(super) fn new() -> Self {
        Self { moves: Vec::new(), ranks: Vec::new(), history: vec![0; P::HISTORY_SLOTS] }
    }

    #[inline(always)]
    pub(super) fn open(&mut self, cpu: impl Cpu, position: &P, favourite: Option<u8>) -> Picker {
        let first = self.moves.len();
        position.generate(cpu, &mut self.moves);
        let choices = self.moves.len() - first;
        let favourite = match choices {
            1 => Some(0),
            _ => favourite.map(usize::from).filter(|&index| index < choices),
        };
        Picker { first, first_rank: self.ranks.len(), choices, favourite, tried: 0 }
    }

    #[inline(always)]
    pub(super) fn close(&mut self, picker: &Picker) {
        self.moves.truncate(picker.first);
        self.ranks.truncate(picker.first_rank);
    }

    /// The next move to try, with its place in the generated list.
    #[inline(always)]
    pub(super) fn next(
        &mut self,
        picker: &mut Picker,
        position: &P,
        priority: impl FnMut(P::Move) -> i32,
    ) -> Option<(usize, P::Move)> {
        if picker.tried == picker.choices {
            return None;
        }
        let index = match (picker.favourite, picker.tried) {
            (Some(favourite), 0) => favourite,
            (favourite, tried) => {
                let taken = tried - usize::from(favourite.is_some());
                if taken == 0 {
                    self.rank(picker, position, priority);
                }
                take_highest(&mut self.ranks[picker.first_rank + taken..])
            }
        };
        picker.tried += 1;
        Some((index, self.moves[picker.first + index]))
    }

    #[inline(always)]
    fn rank(&mut self, picker: &Picker, position: &P, mut priority: impl FnMut(P::Move) -> i32) {
        for (index, &mv) in self.moves[picker.first..].iter().enumerate() {
            if Some(index) != picker.favourite {
                let history = i32::from(self.history[position.history_slot(mv)]);
                let priority = priority(mv) + history;
                self.ranks.push(i64::from(priority) << 32 | index as i64);
            }
        }
    }

    /// Credits the move that was handed out last with a cut-off, and debits those before it.
    #[inline(always)]
    pub(super) fn reward(&mut self, picker: &Picker, position: &P, depth: Depth) {
        if picker.choices == 1 {
            return;
        }
        let bonus = (32 * depth * depth).min(HISTORY_LIMIT / 8);
        let ranked = self.ranks[picker.first_rank..].iter().map(|&rank| rank as u32 as usize);
        for (turn, index) in (1..=picker.tried).zip(picker.favourite.into_iter().chain(ranked)) {
            let slot = &mut self.history[position.history_slot(self.moves[picker.first + index])];
            let change = if turn == picker.tried { bonus } else { -bonus };
            // The pull towards zero keeps the value within the limit, and lets old results fade.
            *slot += (change - i32::from(*slot) * bonus / HISTORY_LIMIT) as i16;
        }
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
