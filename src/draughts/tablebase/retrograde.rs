//! Retrograde analysis of the positions in which the men stand alike, with either side to move.
//!
//! Only a king's quiet move stays among them. Every other move leads to a position that is solved
//! already, so results start there and spread backwards over the kings' moves, the nearest first.
//!
//! A position is numbered by its kings alone, whatever squares the men take. A man's move then keeps
//! the number, and a king's move changes it by one look-up. The mover's kings are the low digit, so
//! that both the moves that lead to a position and the captures from it stay within the CPU's cache.

use std::sync::atomic::{AtomicU8, Ordering::Relaxed};

use super::entry::Value;
use super::fault::BadTablebase;
use super::groups::{Done, PART_ENTRIES, Progress, report};
use super::index::Index;
use super::material::Material;
use super::placements::Placements;
use super::set::Slices;
use crate::draughts::board::{Board, Move};
use crate::draughts::geometry::Step;
use crate::draughts::rules::Rules;
use crate::game::{ByColor, Color, Goal, Position, bit, squares};
use crate::platform::cpu::Cpu;
use crate::search::{Probe, Wdl};

#[derive(Clone, Copy)]
pub(super) struct Cell {
    /// The best result among the moves that are settled.
    best: Value,
    /// How many moves could still improve on it, or one of the marks below.
    open: u8,
}

impl Cell {
    const MUST_CAPTURE: u8 = u8::MAX - 1;
    /// Two pieces share a square.
    const UNUSED: u8 = u8::MAX;

    #[inline(always)]
    fn is_open(self) -> bool {
        (1..Self::MUST_CAPTURE).contains(&self.open)
    }

    #[inline(always)]
    pub(super) fn is_used(self) -> bool {
        self.open != Self::UNUSED
    }

    #[inline(always)]
    pub(super) fn must_capture(self) -> bool {
        self.open == Self::MUST_CAPTURE
    }

    /// A move that is never settled draws.
    #[inline(always)]
    pub(super) fn value(self) -> Value {
        self.best.max(if self.is_open() { Value::DRAW } else { Value::WORST })
    }
}

/// What all groups of a slice and its partner have in common. White has the slice's own pieces.
pub(super) struct Layout {
    material: Material,
    pub(super) kings: ByColor<Placements>,
    draw_limit: u32,
    /// For each value of a position, that of the quiet move that led to it.
    after_man_move: [Value; 256],
    after_king_move: [Value; 256],
}

impl Layout {
    pub(super) fn new<R: Rules>(index: &Index<R>) -> Self {
        let (material, draw_limit) = (index.material, index.draw_limit().into());
        let kings = ByColor { black: material.other.kings, white: material.own.kings };
        let after = |restarts| {
            std::array::from_fn(|byte| {
                let probe = Probe::exact(Value(byte as u8).wdl());
                Value::of(probe.for_last_mover(restarts, draw_limit).best)
            })
        };
        Self {
            material,
            kings: kings.map(|count| Placements::new(R::GEOMETRY, count)),
            draw_limit,
            after_man_move: after(index.sample().men_restart_count()),
            after_king_move: after(false),
        }
    }

    /// The cells of a group, for one side to move.
    pub(super) fn cells(&self) -> usize {
        self.kings.white.sets.len() * self.kings.black.sets.len()
    }

    #[inline(always)]
    pub(super) fn number(&self, turn: Color, own: usize, other: usize) -> usize {
        other * self.kings[turn].sets.len() + own
    }

    /// Room for the cells, and for every position to be queued in lists that grow by doubling.
    pub(super) fn bytes_to_solve(&self) -> usize {
        2 * self.cells() * (size_of::<Cell>() + 2 * size_of::<u32>())
    }
}

/// The values of a group that is solved, given its men and the side to move. They are numbered
/// as the positions are that lead to them.
pub(super) type Solved<'a> = &'a dyn Fn(ByColor<u64>, Color) -> &'a [AtomicU8];

/// It is kept from group to group, for its memory.
pub(super) struct Retrograde<'a, R> {
    tables: &'a Slices<R>,
    layout: &'a Layout,
    solved: Solved<'a>,
    /// A group of many kings takes minutes, so interruptions are looked for on the way.
    progress: Progress<'a>,
    /// By the side to move.
    pub(super) cells: ByColor<Vec<Cell>>,
    /// For each distance, twice the number of each position that may have it, plus the side to move.
    queues: Vec<Vec<u32>>,
    farthest: usize,
    /// The men's quiet moves that do not crown: where each ends, and the group that it leads to.
    man_moves: Vec<(u64, &'a [AtomicU8])>,
    crownings: Vec<Move>,
    captures: Vec<Move>,
}

impl<'a, R: Rules> Retrograde<'a, R> {
    pub(super) fn new(
        tables: &'a Slices<R>,
        layout: &'a Layout,
        solved: Solved<'a>,
        progress: Progress<'a>,
    ) -> Self {
        let (cells, farthest, man_moves, crownings, captures) = Default::default();
        let queues = vec![Vec::new(); usize::from(Wdl::CURSED) + 1];
        Self {
            tables,
            layout,
            solved,
            progress,
            cells,
            queues,
            farthest,
            man_moves,
            crownings,
            captures,
        }
    }

    #[inline(always)]
    pub(super) fn solve(&mut self, cpu: impl Cpu, men: ByColor<u64>) -> Done {
        self.farthest = 0;
        for turn in [Color::White, Color::Black] {
            self.list_man_moves(men, turn);
            self.fill_cells(cpu, men, turn)?;
        }
        let (mut distance, mut count) = (0, 0_usize);
        while distance <= self.farthest {
            while let Some(position) = self.queues[distance].pop() {
                let turn = if position & 1 == 0 { Color::Black } else { Color::White };
                self.settle(men, turn, position as usize / 2, distance);
                count += 1;
                self.poll(count)?;
            }
            distance += 1;
        }
        Ok(())
    }

    #[inline(always)]
    fn poll(&self, count: usize) -> Done {
        if count.is_multiple_of(PART_ENTRIES) { report(self.progress, 0) } else { Ok(()) }
    }

    #[inline(always)]
    fn list_man_moves(&mut self, men: ByColor<u64>, turn: Color) {
        self.man_moves.clear();
        self.crownings.clear();
        let empty = R::GEOMETRY.all ^ men.black ^ men.white;
        for direction in R::GEOMETRY.forwards(turn) {
            for from in squares(men[turn] & direction.step_back(empty)).map(bit) {
                let to = direction.step(from);
                if to & R::GEOMETRY.crowning_row(turn) == 0 {
                    let mut after = men;
                    after[turn] ^= from | to;
                    self.man_moves.push((to, (self.solved)(after, !turn)));
                } else {
                    self.crownings.push(Move(from | to));
                }
            }
        }
    }

    #[inline(always)]
    fn fill_cells(&mut self, cpu: impl Cpu, men: ByColor<u64>, turn: Color) -> Done {
        let (kings, all_men) = (&self.layout.kings, men.black | men.white);
        let mut cells = std::mem::take(&mut self.cells[turn]);
        cells.clear();
        cells.resize(self.layout.cells(), Cell { best: Value::DRAW, open: Cell::UNUSED });
        // If the other side has no king, no move within the group leads to these positions.
        let has_predecessors = kings[!turn].sets[0] != 0;
        for (row, &other) in kings[!turn].sets.iter().enumerate() {
            if other & all_men != 0 {
                continue;
            }
            for (number, &own) in (self.layout.number(turn, 0, row)..).zip(&kings[turn].sets) {
                self.poll(number + 1)?;
                if own & (all_men | other) != 0 {
                    continue;
                }
                let pieces = ByColor::seen_by(turn, men[turn] | own, men[!turn] | other);
                let cell = self.first_look(cpu, &Board::new(pieces, own | other, turn), number);
                let Some(cell) = cell else {
                    return Err(BadTablebase::Unsettled(self.layout.material));
                };
                cells[number] = cell;
                if has_predecessors && cell.value() != Value::DRAW {
                    self.enqueue(turn, number, cell.best);
                }
            }
        }
        self.cells[turn] = cells;
        Ok(())
    }

    /// Settles every move but the kings' quiet ones.
    #[inline(always)]
    fn first_look(&mut self, cpu: impl Cpu, board: &Board<R>, number: usize) -> Option<Cell> {
        let capturers = board.capturers();
        if capturers != 0 {
            self.captures.clear();
            board.generate_captures(cpu, capturers, &mut self.captures);
            let best = self.best_conversion(cpu, board, &self.captures, 0, Value::WORST)?;
            return Some(Cell { best, open: Cell::MUST_CAPTURE });
        }
        let mut best = Value::WORST;
        for &(to, successors) in &self.man_moves {
            let value = self.layout.after_man_move[usize::from(successors[number].load(Relaxed))];
            best = best.max(if to & board.kings == 0 { value } else { Value::WORST });
        }
        best = self.best_conversion(cpu, board, &self.crownings, board.kings, best)?;
        Some(Cell {
            best,
            open: if best == Value::BEST { 0 } else { board.count_king_moves() as u8 },
        })
    }

    /// The best of `best` and the moves, which lead to other slices. Those that touch a `blocking`
    /// square are passed over.
    #[inline(always)]
    fn best_conversion(
        &self,
        cpu: impl Cpu,
        board: &Board<R>,
        moves: &[Move],
        blocking: u64,
        mut best: Value,
    ) -> Option<Value> {
        for &mv in moves {
            if best == Value::BEST {
                break;
            }
            if mv.0 & blocking == 0 {
                let next = board.after(cpu, mv);
                let restarted = next.restarts_count(board, Goal::Win);
                let value = self.tables.probe_board(cpu, &next);
                let value = value.for_last_mover(restarted, self.layout.draw_limit);
                best = best.max(Value::of((value.worst == value.best).then_some(value.best)?));
            }
        }
        Some(best)
    }

    #[inline(always)]
    fn enqueue(&mut self, turn: Color, number: usize, value: Value) {
        self.queues[value.distance()].push(2 * number as u32 + u32::from(turn == Color::White));
        self.farthest = self.farthest.max(value.distance());
    }

    /// Tells the result to the positions from which a king's move leads to this one.
    #[inline(always)]
    fn settle(&mut self, men: ByColor<u64>, turn: Color, number: usize, distance: usize) {
        let (layout, result, mover) = (self.layout, self.cells[turn][number].best, !turn);
        // A win is queued again when a shorter one is found.
        if result.distance() != distance {
            return;
        }
        let value = layout.after_king_move[usize::from(result.0)];
        let columns = layout.kings[turn].sets.len();
        let (row, column) = (number / columns, number % columns);
        let (own, other) = (layout.kings[mover].sets[row], layout.kings[turn].sets[column]);
        let pieces = ByColor::seen_by(mover, men[mover] | own, men[turn] | other);
        let board = Board::<R>::new(pieces, own | other, mover);
        for to in squares(own).map(bit) {
            let numbers = layout.kings[mover].completing(own ^ to);
            for from in squares(board.king_moves(to)) {
                let before = layout.number(mover, numbers[from] as usize, column);
                let cell = &mut self.cells[mover][before];
                // Results come nearest first, so the first win is the best, as is the last loss.
                let was_open = cell.is_open();
                cell.open -= u8::from(was_open);
                if was_open && (cell.open == 0 || value > Value::DRAW) {
                    let is_news = value > cell.best || cell.best < Value::DRAW;
                    *cell = Cell { best: cell.best.max(value), open: 0 };
                    if is_news {
                        let best = cell.best;
                        self.enqueue(mover, before, best);
                    }
                }
            }
        }
    }
}
