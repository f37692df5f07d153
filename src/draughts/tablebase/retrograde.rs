//! Retrograde analysis of the positions in which the men stand alike, with either side to move.
//!
//! Only a king's quiet move stays among them. Every other move leads to a position that is solved
//! already, so results start there and spread backwards over the kings' moves, the nearest first.

use std::cmp::Reverse;

use super::file::encode;
use super::index::Index;
use crate::draughts::board::{Board, Move};
use crate::draughts::rules::Rules;
use crate::game::{ByColor, Position, bit, squares};
use crate::platform::cpu::Cpu;
use crate::search::Wdl;

#[derive(Clone, Copy)]
struct Cell {
    /// The best result among the moves that are settled.
    best: Wdl,
    /// How many moves are not settled.
    open: u8,
    is_final: bool,
}

/// A block, and the one that holds the same men with the other side to move.
pub(super) type Pair<R> = [(Index<R>, ByColor<u64>); 2];

/// It is kept from block to block, for its memory.
pub(super) struct Retrograde<R> {
    cells: [Vec<Cell>; 2],
    /// For each distance, the positions that it may be the result of, each with its side of the pair.
    queues: Vec<Vec<(usize, Board<R>)>>,
    farthest: usize,
    moves: Vec<Move>,
}

impl<R: Rules> Retrograde<R> {
    pub(super) fn new() -> Self {
        let queues = vec![Vec::new(); usize::from(Wdl::MAX_DISTANCE) + 1];
        Self { cells: [Vec::new(), Vec::new()], queues, farthest: 0, moves: Vec::new() }
    }

    /// Room for every position of a pair to be queued, in lists that grow by doubling.
    pub(super) fn bytes_for(block_entries: usize) -> usize {
        2 * block_entries * 2 * (size_of::<Cell>() + size_of::<(usize, Board<R>)>())
    }

    /// The entries of both blocks. `solved` gives the wdl of any position that a move leaves them for.
    #[inline(always)]
    pub(super) fn solve(
        &mut self,
        cpu: impl Cpu,
        pair: &Pair<R>,
        solved: impl Fn(&Board<R>) -> Option<Wdl>,
    ) -> Option<[Vec<u8>; 2]> {
        self.farthest = 0;
        for (side, (index, men)) in pair.iter().enumerate() {
            self.cells[side].clear();
            for board in index.positions(*men) {
                let cell = self.first_look(cpu, &board, &solved)?;
                self.cells[side].push(cell);
                self.offer(side, board, cell);
            }
        }
        let mut distance = 0;
        while distance <= self.farthest {
            while let Some((side, board)) = self.queues[distance].pop() {
                self.settle(pair, side, &board);
            }
            distance += 1;
        }
        let entry = |cell: &Cell| encode(if cell.is_final { cell.best } else { Wdl::Draw });
        Some(self.cells.each_ref().map(|cells| cells.iter().map(entry).collect()))
    }

    #[inline(always)]
    fn first_look(
        &mut self,
        cpu: impl Cpu,
        board: &Board<R>,
        solved: impl Fn(&Board<R>) -> Option<Wdl>,
    ) -> Option<Cell> {
        let mut cell = Cell { best: Wdl::Loss(0), open: 0, is_final: false };
        self.moves.clear();
        board.generate(cpu, &mut self.moves);
        for &mv in &self.moves {
            if board.origin(mv) & board.kings != 0 && board.victims(mv) == 0 {
                cell.open += 1;
            } else {
                let next = board.after(cpu, mv);
                cell.best =
                    cell.best.max(solved(&next)?.for_last_mover(next.restarts_count(board)));
            }
        }
        Some(cell)
    }

    /// Queues a win at once, and a loss when no move is left that could avoid it.
    #[inline(always)]
    fn offer(&mut self, side: usize, board: Board<R>, cell: Cell) {
        let distance = match cell.best {
            Wdl::Win(Reverse(plies)) => plies,
            Wdl::Loss(plies) if cell.open == 0 => plies,
            _ => return,
        };
        self.queues[usize::from(distance)].push((side, board));
        self.farthest = self.farthest.max(distance.into());
    }

    /// Makes a result final, and tells the positions from which a king's move leads to it.
    #[inline(always)]
    fn settle(&mut self, pair: &Pair<R>, side: usize, board: &Board<R>) {
        let cell = &mut self.cells[side][pair[side].0.within_block(board)];
        if std::mem::replace(&mut cell.is_final, true) {
            return;
        }
        let (wdl, side) = (cell.best.for_last_mover(false), 1 - side);
        let moved = board.mirrored().with_turn_passed();
        for to in squares(moved.own & moved.kings) {
            for from in squares(moved.king_moves(bit(to))) {
                let mut before = moved;
                before.own ^= bit(from) | bit(to);
                before.kings ^= bit(from) | bit(to);
                let cell = &mut self.cells[side][pair[side].0.within_block(&before)];
                // With no open move, it had to capture and could not have made this one.
                if cell.is_final || cell.open == 0 {
                    continue;
                }
                cell.open -= 1;
                let is_news = wdl > cell.best || cell.open == 0;
                cell.best = cell.best.max(wdl);
                if is_news {
                    let cell = *cell;
                    self.offer(side, before, cell);
                }
            }
        }
    }
}
