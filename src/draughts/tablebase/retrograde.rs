//! Retrograde analysis of the positions in which the men stand alike, with either side to move.
//!
//! Only a king's quiet move stays among them. Every other move leads to a position that is solved
//! already, so results start there and spread backwards over the kings' moves, the nearest first.

use std::cmp::Reverse;
use std::marker::PhantomData;

use super::entry::encode;
use super::fault::BadTablebase;
use super::groups::{Done, PART_ENTRIES, Progress, report};
use super::index::Index;
use crate::draughts::board::{Board, Move};
use crate::draughts::rules::Rules;
use crate::game::{ByColor, Color, Goal, Position, bit, squares};
use crate::platform::cpu::Cpu;
use crate::search::{Probe, Wdl};

#[derive(Clone, Copy)]
struct Cell {
    /// The best result among the moves that are settled.
    best: Wdl,
    /// How many moves are not settled.
    open: u8,
    is_final: bool,
}

/// A group, and the one that holds the same men with the other side to move.
pub(super) type Pair<R> = [(Index<R>, ByColor<u64>); 2];

/// It is kept from group to group, for its memory.
pub(super) struct Retrograde<'a, R> {
    cells: [Vec<Cell>; 2],
    /// For each distance, the positions that it may be the result of.
    queues: Vec<Vec<Kings>>,
    farthest: usize,
    moves: Vec<Move>,
    /// A group of many kings takes minutes, so interruptions are looked for on the way.
    progress: Progress<'a>,
    rules: PhantomData<R>,
}

/// A position of a pair in one word: its side, and six bits for the square of each king.
#[derive(Clone, Copy)]
struct Kings(u64);

impl Kings {
    #[inline(always)]
    fn pack<R: Rules>(side: usize, board: &Board<R>) -> Self {
        let kings = squares(board.own & board.kings).chain(squares(board.other & board.kings));
        Self(kings.fold(0, |word, square| word << 6 | square as u64) << 1 | side as u64)
    }

    #[inline(always)]
    fn unpack<R: Rules>(self, pair: &Pair<R>) -> (usize, Board<R>) {
        let (side, mut word) = (self.0 as usize & 1, self.0 >> 1);
        let (Index { material, .. }, men) = pair[side];
        let mut take = |count| (0..count).fold(0, |set, _| (set | 1 << (word & 63), word >>= 6).0);
        let (black, white) = (take(material.other.kings), take(material.own.kings));
        let pieces = ByColor { black: men.black | black, white: men.white | white };
        (side, Board::new(pieces, black | white, Color::White))
    }
}

impl<'a, R: Rules> Retrograde<'a, R> {
    pub(super) fn new(progress: Progress<'a>) -> Self {
        let (cells, moves, rules) = Default::default();
        let queues = vec![Vec::new(); usize::from(Wdl::CURSED) + 1];
        Self { cells, queues, farthest: 0, moves, progress, rules }
    }

    /// Room for every position of a pair to be queued, in lists that grow by doubling.
    pub(super) fn bytes_for(group_entries: usize) -> usize {
        2 * group_entries * (size_of::<Cell>() + 2 * size_of::<Kings>())
    }

    /// Solves both groups. `solved` gives the value of any position that a move leaves them for.
    #[inline(always)]
    pub(super) fn solve(
        &mut self,
        cpu: impl Cpu,
        pair: &Pair<R>,
        solved: impl Fn(&Board<R>) -> Probe,
    ) -> Done {
        self.farthest = 0;
        for (side, (index, men)) in pair.iter().enumerate() {
            self.cells[side].clear();
            self.cells[side].reserve_exact(index.group_entries());
            for board in index.positions(*men) {
                let Some(mut cell) = self.first_look(cpu, &board, &solved) else {
                    return Err(BadTablebase::Unsettled(index.material));
                };
                // If the other side has no king, no move within the pair leads here.
                cell.is_final = cell.open == 0 && board.other & board.kings == 0;
                self.cells[side].push(cell);
                if !cell.is_final {
                    self.offer(side, &board, cell);
                }
                self.poll(self.cells[side].len())?;
            }
        }
        let (mut distance, mut count) = (0, 0);
        while distance <= self.farthest {
            while let Some(kings) = self.queues[distance].pop() {
                let (side, board) = kings.unpack(pair);
                self.settle(pair, side, &board);
                count += 1;
                self.poll(count)?;
            }
            distance += 1;
        }
        Ok(())
    }

    /// The entries of one of the groups that were solved last.
    #[inline(always)]
    pub(super) fn entries(&self, side: usize) -> impl Iterator<Item = u8> {
        self.cells[side]
            .iter()
            .map(|cell| encode(if cell.is_final { cell.best } else { Wdl::Draw }))
    }

    #[inline(always)]
    fn poll(&self, count: usize) -> Done {
        if count.is_multiple_of(PART_ENTRIES) { report(self.progress, 0) } else { Ok(()) }
    }

    #[inline(always)]
    fn first_look(
        &mut self,
        cpu: impl Cpu,
        board: &Board<R>,
        solved: impl Fn(&Board<R>) -> Probe,
    ) -> Option<Cell> {
        let mut cell = Cell { best: Wdl::Loss(0), open: 0, is_final: false };
        self.moves.clear();
        board.generate(cpu, &mut self.moves);
        for &mv in &self.moves {
            if board.origin(mv) & board.kings != 0 && board.victims(mv) == 0 {
                cell.open += 1;
                continue;
            }
            let next = board.after(cpu, mv);
            let restarted = next.restarts_count(board, Goal::Win);
            let value = solved(&next).for_last_mover(restarted, board.draw_limit(Goal::Win)?);
            cell.best = cell.best.max((value.worst == value.best).then_some(value.best)?);
            // No other move can be better.
            if cell.best == Probe::UNKNOWN.best {
                return Some(Cell { open: 0, ..cell });
            }
        }
        Some(cell)
    }

    /// Queues a win at once, and a loss when no move is left that could avoid it.
    #[inline(always)]
    fn offer(&mut self, side: usize, board: &Board<R>, cell: Cell) {
        let distance = match cell.best {
            Wdl::Win(Reverse(plies)) => plies,
            Wdl::Loss(plies) if cell.open == 0 => plies,
            _ => return,
        };
        self.queues[usize::from(distance)].push(Kings::pack(side, board));
        self.farthest = self.farthest.max(distance.into());
    }

    /// Makes a result final, and tells the positions from which a king's move leads to it.
    #[inline(always)]
    fn settle(&mut self, pair: &Pair<R>, side: usize, board: &Board<R>) {
        let cell = &mut self.cells[side][pair[side].0.within_group(board)];
        if std::mem::replace(&mut cell.is_final, true) {
            return;
        }
        let limit = board.draw_limit(Goal::Win).unwrap_or(0);
        let (wdl, side) = (Probe::exact(cell.best).for_last_mover(false, limit).best, 1 - side);
        let moved = board.mirrored().with_turn_passed();
        for to in squares(moved.own & moved.kings) {
            for from in squares(moved.king_moves(bit(to))) {
                let mut before = moved;
                before.own ^= bit(from) | bit(to);
                before.kings ^= bit(from) | bit(to);
                let cell = &mut self.cells[side][pair[side].0.within_group(&before)];
                // With no open move, it had to capture, or has a better move than this one.
                if cell.is_final || cell.open == 0 {
                    continue;
                }
                cell.open -= 1;
                let is_news = wdl > cell.best || cell.open == 0;
                cell.best = cell.best.max(wdl);
                if is_news {
                    let cell = *cell;
                    self.offer(side, &before, cell);
                }
            }
        }
    }
}
