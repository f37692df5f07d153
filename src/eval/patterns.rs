//! The contents of many patterns at once, kept up to date from move to move.
//!
//! A pattern is a list of up to ten squares, read as a number in balanced ternary: a square is +1
//! for one side, -1 for the other and 0 if empty. Swapping the sides negates the number, and a
//! change on one square adds a constant to every pattern, which is a few vector instructions.

use crate::game::squares;

/// One number for each of `N` patterns.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(align(32))]
pub(crate) struct Indices<const N: usize>(pub(crate) [i16; N]);

impl<const N: usize> Indices<N> {
    /// The empty board.
    pub(crate) const ZERO: Self = Self([0; N]);

    #[inline(always)]
    pub(crate) fn add(&mut self, other: &Self, factor: i16) {
        for (index, other) in self.0.iter_mut().zip(other.0) {
            *index = index.wrapping_add(other.wrapping_mul(factor));
        }
    }
}

pub(crate) struct Patterns<const N: usize> {
    /// What a piece on each square adds.
    digits: [Indices<N>; 64],
}

impl<const N: usize> Patterns<N> {
    pub(crate) const EMPTY: Self = Self { digits: [Indices::ZERO; 64] };

    /// Makes `square` the digit at `place` of the pattern in `lane`. A positive piece counts as `sign`.
    pub(crate) const fn set_digit(&mut self, lane: usize, place: u32, square: usize, sign: i16) {
        self.digits[square].0[lane] = sign * 3_i16.pow(place);
    }

    /// Adds `factor` to the digit of each square in `set`.
    #[inline(always)]
    pub(crate) fn add(&self, indices: &mut Indices<N>, set: u64, factor: i16) {
        for square in squares(set) {
            indices.add(&self.digits[square], factor);
        }
    }

    #[inline(always)]
    pub(crate) fn indices(&self, positive: u64, negative: u64) -> Indices<N> {
        let mut indices = Indices::ZERO;
        self.add(&mut indices, positive, 1);
        self.add(&mut indices, negative, -1);
        indices
    }
}
