//! Sets of squares, one bit each.

#[inline(always)]
pub(crate) const fn bit(square: usize) -> u64 {
    1 << square
}

/// The members of `set`, lowest first.
#[inline(always)]
pub(crate) fn squares(set: u64) -> Squares {
    Squares(set)
}

pub(crate) struct Squares(u64);

impl Iterator for Squares {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        if self.0 == 0 {
            return None;
        }
        let square = self.0.trailing_zeros() as usize;
        self.0 &= self.0 - 1;
        Some(square)
    }
}
