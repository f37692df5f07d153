//! A bitboard in every lane of a vector register.

use std::ops::BitXor;

/// The solver's last plies keep their discs in this form. Moving a bitboard to a general register
/// and back takes about as long as finding the flips. Other paths than AVX2 read only the first lane.
#[derive(Clone, Copy)]
#[repr(align(32))]
pub(in crate::othello) struct Broadcast(pub(super) [u64; 4]);

impl Broadcast {
    #[inline(always)]
    pub(in crate::othello) fn of(set: u64) -> Self {
        Self([set; 4])
    }

    /// A table has it sooner than a general register could pass it over.
    #[inline(always)]
    pub(in crate::othello) fn of_square(square: usize) -> Self {
        static SQUARES: [Broadcast; 64] = {
            let (mut table, mut square) = ([Broadcast([0; 4]); 64], 0);
            while square < 64 {
                table[square] = Broadcast([1 << square; 4]);
                square += 1;
            }
            table
        };
        SQUARES[square % 64]
    }

    #[inline(always)]
    pub(in crate::othello) fn get(self) -> u64 {
        self.0[0]
    }
}

impl BitXor for Broadcast {
    type Output = Self;

    #[inline(always)]
    fn bitxor(self, other: Self) -> Self {
        let (Self(a), Self(b)) = (self, other);
        Self([a[0] ^ b[0], a[1] ^ b[1], a[2] ^ b[2], a[3] ^ b[3]])
    }
}
