//! The Frisian limit on quiet moves in a row with one king. It holds while its side has a man.

use super::board::{Board, Move};
use super::rules::Rules;
use crate::game::{bit, squares};

/// A king's place in the board's word, and above it how many moves in a row that king has made.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Streak(u8);

impl Streak {
    pub(super) const NONE: Self = Self(0);
    pub(super) const LIMIT: u8 = 3;
    /// Of its packed form.
    pub(super) const BITS: usize = 7;

    #[inline(always)]
    pub(super) fn new(king: u64, moves: u8) -> Self {
        if moves == 0 { Self::NONE } else { Self(moves << 6 | king.trailing_zeros() as u8) }
    }

    #[inline(always)]
    pub(super) fn moves(self) -> u8 {
        self.0 >> 6
    }

    #[inline(always)]
    pub(super) fn king(self) -> u64 {
        if self == Self::NONE { 0 } else { bit(usize::from(self.0 & 63)) }
    }

    /// For a hash key, in bits that no square uses.
    #[inline(always)]
    pub(super) fn high_bits(self) -> u64 {
        u64::from(self.0) << 56
    }

    /// The moves, and above them which of the side's `kings` made them.
    pub(super) fn pack(self, kings: u64) -> u64 {
        let rank = (kings & self.king().saturating_sub(1)).count_ones();
        u64::from(rank) << 2 | u64::from(self.moves())
    }

    /// For a side with these `pieces`. There is no result if it cannot have that streak.
    pub(super) fn unpack(packed: u64, pieces: u64, kings: u64) -> Option<Self> {
        let (rank, moves) = (packed as usize >> 2, packed as u8 & 3);
        let is_possible = moves > 0 && pieces & !kings != 0;
        let king = squares(pieces & kings).nth(rank).filter(|_| is_possible);
        king.map(|king| Self::new(bit(king), moves)).or((packed == 0).then_some(Self::NONE))
    }
}

impl<R: Rules> Board<R> {
    /// The mover's kings that may make a quiet move.
    #[inline(always)]
    pub(super) fn free_kings(&self) -> u64 {
        let streak = self.streaks[0];
        let is_held = R::RULES.limits_king_moves && streak.moves() == Streak::LIMIT;
        self.own & self.kings & !if is_held { streak.king() } else { 0 }
    }

    /// Those of the next mover and of this one.
    #[inline(always)]
    pub(super) fn streaks_after(&self, mv: Move) -> [Streak; 2] {
        if !R::RULES.limits_king_moves {
            return [Streak::NONE; 2];
        }
        let ([own, other], from, left) = (self.streaks, self.origin(mv), self.other & !mv.0);
        let goes_on = left & other.king() != 0 && left & !self.kings != 0;
        let counts = from & self.kings != 0 && left == self.other && self.own & !self.kings != 0;
        let moves = if own.king() == from { own.moves() + 1 } else { 1 };
        [
            if goes_on { other } else { Streak::NONE },
            Streak::new(self.destination(mv), if counts { moves } else { 0 }),
        ]
    }
}
