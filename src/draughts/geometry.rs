//! The dark squares as bits of one word.
//!
//! Squares keep the order of their numbers, with one unused bit after every second row. Each
//! diagonal step is then the same shift everywhere, and a step off the board lands on no square.

use crate::game::{Color, bit};

#[derive(Clone, Copy)]
pub(crate) struct Geometry {
    /// The squares along one side, light ones included.
    pub(super) size: usize,
    pub(super) all: u64,
    /// On a mirrored board, the squares of one row: the first unused bit comes that much earlier.
    offset: usize,
}

pub(super) trait Step: Copy {
    /// Moves every square of `set` one step. The result has stray bits off the board.
    fn step(self, set: u64) -> u64;

    /// The `empty` squares that any number of steps reach, on a board of this `size`.
    fn slide(self, set: u64, empty: u64, size: usize) -> u64;
}

/// A step to the next dark square in a row or a column. The unused bits do not stop it at the edge,
/// so it has the squares from which it stays on the board.
#[derive(Clone, Copy)]
pub(super) struct Orthogonal(Direction, u64);

impl Step for Orthogonal {
    #[inline(always)]
    fn step(self, set: u64) -> u64 {
        self.0.step(set & self.1)
    }

    #[inline(always)]
    fn slide(self, set: u64, empty: u64, size: usize) -> u64 {
        self.0.slide(set, empty & self.0.step(self.1), size / 2)
    }
}

/// A diagonal step, as a rotation of the word.
#[derive(Clone, Copy)]
pub(super) struct Direction(u32);

impl Step for Direction {
    #[inline(always)]
    fn step(self, set: u64) -> u64 {
        set.rotate_left(self.0)
    }

    /// A Kogge-Stone fill, which doubles the reach in each round and has no branch to mispredict.
    #[inline(always)]
    fn slide(self, set: u64, empty: u64, size: usize) -> u64 {
        let (mut reach, mut open, mut steps) = (self.step(set) & empty, empty, 1);
        while (steps as usize) < size - 1 {
            reach |= open & reach.rotate_left(self.0 * steps);
            open &= open.rotate_left(self.0 * steps);
            steps *= 2;
        }
        reach
    }
}

impl Direction {
    #[inline(always)]
    pub(super) fn step_back(self, set: u64) -> u64 {
        set.rotate_right(self.0)
    }
}

impl Geometry {
    /// The usual board, whose top left corner is a light square.
    pub(super) const fn new(size: usize) -> Self {
        Self::with_offset(size, 0)
    }

    /// A board with square 1 in the top left corner, as in Italy.
    pub(super) const fn mirrored(size: usize) -> Self {
        Self::with_offset(size, size / 2)
    }

    const fn with_offset(size: usize, offset: usize) -> Self {
        let bare = Self { size, all: 0, offset };
        Self { all: bare.rows(0, size), ..bare }
    }

    /// The number of the square in a row and column from the top left, if it is a dark one.
    pub(super) const fn number_at(self, row: usize, column: usize) -> Option<usize> {
        let is_dark = (row + column).is_multiple_of(2) == (self.offset > 0);
        if is_dark { Some(row * self.size / 2 + column / 2 + 1) } else { None }
    }

    /// The diagonal steps between two places of a board's word.
    pub(super) fn steps(self, from: usize, to: usize) -> usize {
        let [(row, column), (other_row, other_column)] = [from, to].map(|index| {
            let (place, half) = (usize::from(self.number(index)) - 1, self.size / 2);
            let row = place / half;
            (row, place % half * 2 + usize::from(self.number_at(row, 0).is_none()))
        });
        row.abs_diff(other_row).max(column.abs_diff(other_column))
    }

    pub(super) const fn left_half(self) -> u64 {
        self.rectangle(0, 0, self.size, self.size / 2)
    }

    /// Whether `a1` to `h8` name its squares as in Russian draughts.
    pub(super) const fn takes_algebraic(self) -> bool {
        self.size == 8 && self.offset == 0
    }

    /// From the bottom left corner to the top right one.
    pub(super) fn long_diagonal(self) -> u64 {
        let numbers = (0..self.size).filter_map(|row| self.number_at(row, self.size - 1 - row));
        numbers.map(|number| 1 << self.index(number)).sum()
    }

    /// The highest square number.
    pub(super) const fn squares(self) -> usize {
        self.size * self.size / 2
    }

    /// The square with this number, or why there is none.
    pub(super) fn checked_square(self, number: usize) -> Result<u64, String> {
        if (1..=self.squares()).contains(&number) {
            return Ok(bit(self.index(number)));
        }
        Err(format!("there is no square {number}, only 1 to {}", self.squares()))
    }

    pub(super) const fn index(self, number: usize) -> usize {
        number - 1 + (number - 1 + self.offset) / self.size
    }

    pub(super) const fn number(self, index: usize) -> u8 {
        (index - (index + self.offset) / (self.size + 1) + 1) as u8
    }

    /// Where the square at `index` would be if `color` sat on White's side.
    #[inline(always)]
    pub(super) const fn seen_by(self, color: Color, index: usize) -> usize {
        if matches!(color, Color::White) { index } else { self.index(self.squares()) - index }
    }

    /// `set` on the board turned round.
    #[inline(always)]
    pub(super) fn turned(self, set: u64) -> u64 {
        set.reverse_bits() >> (63 - self.index(self.squares()))
    }

    /// `set` with square N at bit N - 1.
    pub(super) fn without_gaps(self, set: u64) -> u64 {
        (0..=self.size / 2).map(|pair| set >> pair & self.row_pair(pair)).sum()
    }

    pub(super) fn with_gaps(self, set: u64) -> u64 {
        (0..=self.size / 2).map(|pair| (set & self.row_pair(pair)) << pair).sum()
    }

    /// The bits of two rows, in a set without gaps.
    fn row_pair(self, pair: usize) -> u64 {
        (bit(self.size) - 1) << (pair * self.size) >> self.offset & (bit(self.squares()) - 1)
    }

    /// The squares of `count` rows from the `first`, which is 0 on Black's side.
    pub(super) const fn rows(self, first: usize, count: usize) -> u64 {
        self.rectangle(first, 0, count, self.size)
    }

    /// The squares at least `margin` away from every edge.
    pub(super) const fn interior(self, margin: usize) -> u64 {
        self.rectangle(margin, margin, self.size - 2 * margin, self.size - 2 * margin)
    }

    pub(super) const fn rectangle(
        self,
        top: usize,
        left: usize,
        height: usize,
        width: usize,
    ) -> u64 {
        let (mut set, mut cell) = (0, 0);
        while cell < height * width {
            if let Some(number) = self.number_at(top + cell / width, left + cell % width) {
                set |= bit(self.index(number));
            }
            cell += 1;
        }
        set
    }

    #[inline(always)]
    pub(super) const fn crowning_row(self, color: Color) -> u64 {
        let top = bit(self.size / 2) - 1;
        match color {
            Color::White => top,
            Color::Black => top << self.index(self.squares() + 1 - self.size / 2),
        }
    }

    /// The two directions in which the men of `color` move.
    #[inline(always)]
    pub(super) const fn forwards(self, color: Color) -> [Direction; 2] {
        let half = self.size as u32 / 2;
        match color {
            Color::Black => [Direction(half), Direction(half + 1)],
            Color::White => [Direction(64 - half), Direction(63 - half)],
        }
    }

    pub(super) const fn orthogonals(self) -> [Orthogonal; 4] {
        let (size, two_rows) = (self.size, self.size as u32 + 1);
        [
            Orthogonal(Direction(1), self.rectangle(0, 0, size, size - 2)),
            Orthogonal(Direction(63), self.rectangle(0, 2, size, size - 2)),
            Orthogonal(Direction(two_rows), self.rows(0, size - 2)),
            Orthogonal(Direction(64 - two_rows), self.rows(2, size - 2)),
        ]
    }

    /// All four diagonal directions, the two forward ones of `color` first.
    #[inline(always)]
    pub(super) fn directions(self, color: Color) -> [Direction; 4] {
        let ([a, b], [c, d]) = (self.forwards(color), self.forwards(!color));
        [a, b, c, d]
    }
}
