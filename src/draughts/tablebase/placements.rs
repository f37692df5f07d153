//! The ways to place one side's kings on the empty board, each with a number.

use super::index::{rank, subsets};
use crate::draughts::geometry::Geometry;
use crate::game::{bit, squares};

pub(super) struct Placements {
    /// By number, which is also the order of a slice's index.
    pub(super) sets: Vec<u64>,
    /// Each number, and that of the same kings on the board turned round.
    numbers: [Vec<usize>; 2],
    /// For each placement of one king fewer, the numbers with the last king on each square.
    completions: Vec<[u32; 64]>,
    board: u64,
}

impl Placements {
    pub(super) fn new(geometry: Geometry, kings: u32) -> Self {
        let board = geometry.all;
        let sets: Vec<_> = subsets(kings, board).collect();
        let turned = sets.iter().map(|&set| rank(geometry.turned(set), board)).collect();
        let complete = |others: u64| {
            let mut numbers = [0; 64];
            for last in squares(board & !others) {
                numbers[last] = rank(others | bit(last), board) as u32;
            }
            numbers
        };
        let completions = subsets(kings.saturating_sub(1), board).map(complete).collect();
        Self { numbers: [(0..sets.len()).collect(), turned], sets, completions, board }
    }

    /// All of them, in the order that they have on the board as it is, or turned round.
    #[inline(always)]
    pub(super) fn numbers(&self, is_turned: bool) -> &[usize] {
        &self.numbers[usize::from(is_turned)]
    }

    /// For each square, the number of the placement with a king there and the rest on `others`.
    #[inline(always)]
    pub(super) fn completing(&self, others: u64) -> &[u32; 64] {
        &self.completions[rank(others, self.board)]
    }
}
