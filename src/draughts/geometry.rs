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
}

/// The number of the square in a row and column from the top left, if it is a dark one.
pub(crate) const fn number_at(size: usize, row: usize, column: usize) -> Option<usize> {
    if (row + column) % 2 == 1 { Some(row * size / 2 + column / 2 + 1) } else { None }
}

/// A diagonal step, as a rotation of the word.
#[derive(Clone, Copy)]
pub(super) struct Direction(u32);

impl Direction {
    /// Moves every square of `set` one step. The result has stray bits off the board.
    #[inline(always)]
    pub(super) fn step(self, set: u64) -> u64 {
        set.rotate_left(self.0)
    }

    #[inline(always)]
    pub(super) fn step_back(self, set: u64) -> u64 {
        set.rotate_right(self.0)
    }
}

impl Geometry {
    pub(super) const fn new(size: usize) -> Self {
        let bare = Self { size, all: 0 };
        Self { size, all: bare.rows(0, size) }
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
        number - 1 + (number - 1) / self.size
    }

    pub(super) const fn number(self, index: usize) -> u8 {
        (index - index / (self.size + 1) + 1) as u8
    }

    /// Where the square at `index` would be if `color` sat on White's side.
    #[inline(always)]
    pub(super) fn seen_by(self, color: Color, index: usize) -> usize {
        if color == Color::White { index } else { self.index(self.squares()) - index }
    }

    /// `set` on the board turned round.
    #[inline(always)]
    pub(super) fn turned(self, set: u64) -> u64 {
        set.reverse_bits() >> (63 - self.index(self.squares()))
    }

    /// `set` with square N at bit N - 1.
    pub(super) fn without_gaps(self, set: u64) -> u64 {
        (0..self.size / 2).map(|pair| set >> pair & self.row_pair(pair)).sum()
    }

    pub(super) fn with_gaps(self, set: u64) -> u64 {
        (0..self.size / 2).map(|pair| (set & self.row_pair(pair)) << pair).sum()
    }

    /// The bits of two rows, in a set without gaps.
    fn row_pair(self, pair: usize) -> u64 {
        (bit(self.size) - 1) << (pair * self.size)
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
            if let Some(number) = number_at(self.size, top + cell / width, left + cell % width) {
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

    /// All four directions, the two forward ones of `color` first.
    #[inline(always)]
    pub(super) fn directions(self, color: Color) -> [Direction; 4] {
        let ([a, b], [c, d]) = (self.forwards(color), self.forwards(!color));
        [a, b, c, d]
    }
}
