//! The contents of many patterns at once, kept up to date from move to move.
//!
//! A pattern is a list of up to ten squares, read as a number in balanced ternary: a square is +1
//! for one side, -1 for the other and 0 if empty. Swapping the sides negates the number, and a
//! change on one square adds a constant to every pattern, which is a few vector instructions.

use super::kernels::add_multiple;
use super::shape::{LANES, Vector};
use crate::platform::cpu::Cpu;

/// One number for each of `N` patterns, which fill whole vectors.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(align(32))]
pub(crate) struct Indices<const N: usize>(pub(crate) [i16; N]);

impl<const N: usize> Indices<N> {
    /// The empty board.
    pub(crate) const ZERO: Self = Self([0; N]);

    #[inline(always)]
    pub(crate) fn add(&mut self, cpu: impl Cpu, other: &Self, factor: i16) {
        const { assert!(N.is_multiple_of(LANES)) };
        let (sums, terms) = (self.0.as_chunks_mut::<LANES>().0, other.0.as_chunks::<LANES>().0);
        for index in 0..N / LANES {
            sums[index] = add_multiple(cpu, Vector(sums[index]), Vector(terms[index]), factor).0;
        }
    }
}

pub(crate) struct Patterns<const N: usize> {
    /// What a piece on each square adds. The last is zero, for the first square of an empty set.
    digits: [Indices<N>; 65],
}

impl<const N: usize> Patterns<N> {
    pub(crate) const EMPTY: Self = Self { digits: [Indices::ZERO; 65] };

    /// Makes `square` the digit at `place` of the pattern in `lane`. A positive piece counts as `sign`.
    pub(crate) const fn set_digit(&mut self, lane: usize, place: u32, square: usize, sign: i16) {
        self.digits[square].0[lane] = sign * 3_i16.pow(place);
    }

    /// Adds `factor` to the digit of each square in `set`. It takes `USUAL` squares at a time, as adding
    /// a few zeros costs less than a mispredicted branch.
    #[inline(always)]
    pub(crate) fn add<const USUAL: usize>(
        &self,
        cpu: impl Cpu,
        indices: &mut Indices<N>,
        mut set: u64,
        factor: i16,
    ) {
        loop {
            for _ in 0..USUAL {
                indices.add(cpu, &self.digits[set.trailing_zeros() as usize], factor);
                set &= set.wrapping_sub(1);
            }
            if set == 0 {
                return;
            }
        }
    }

    #[inline(always)]
    pub(crate) fn indices(&self, cpu: impl Cpu, positive: u64, negative: u64) -> Indices<N> {
        let mut indices = Indices::ZERO;
        self.add::<4>(cpu, &mut indices, positive, 1);
        self.add::<4>(cpu, &mut indices, negative, -1);
        indices
    }
}
