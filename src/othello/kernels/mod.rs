//! The bitboard operations that everything in Othello rests on. Bit 0 is a1 and bit 63 is h8.

mod portable;
pub(super) mod rays;
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
#[cfg_attr(target_arch = "x86_64", path = "avx2.rs")]
#[cfg_attr(target_arch = "aarch64", path = "neon.rs")]
mod simd;

use crate::platform::cpu::{Cpu, kernel};

/// The squares where `own` can place a disc.
#[inline(always)]
pub(super) fn placements(cpu: impl Cpu, own: u64, other: u64) -> u64 {
    kernel!(cpu, placements(own, other))
}

/// The discs that turn over when `own` plays on the empty `square`: none if that is illegal.
#[inline(always)]
pub(super) fn flips(cpu: impl Cpu, own: u64, other: u64, square: usize) -> u64 {
    kernel!(cpu, flips(own, other, square))
}

/// Some of the `discs` of one side that can never be flipped: those that have, in each direction, a
/// full line, the rim or another such disc beside them.
#[inline(always)]
pub(super) fn stable(cpu: impl Cpu, discs: u64, empty: u64) -> u64 {
    kernel!(cpu, stable(discs, empty))
}

/// The squares next to any of `set`.
#[inline(always)]
pub(super) fn neighbours(set: u64) -> u64 {
    let beside = (set << 1 & 0xfefe_fefe_fefe_fefe) | (set >> 1 & 0x7f7f_7f7f_7f7f_7f7f);
    let wide = set | beside;
    beside | wide << 8 | wide >> 8
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::game::testing::seeded;
    use crate::game::{bit, squares};
    use crate::othello::board::CORNERS;
    use crate::platform::cpu::dispatch;

    /// Walks each direction square by square.
    fn walked_flips(own: u64, other: u64, square: usize) -> u64 {
        let mut flipped = 0;
        for (down, right) in (0..9).filter(|&n| n != 4).map(|n| (n / 3 - 1, n % 3 - 1)) {
            let ray: Vec<u64> = (1..8)
                .map(|steps| (square as i32 / 8 + steps * down, square as i32 % 8 + steps * right))
                .take_while(|(row, column)| (0..8).contains(row) && (0..8).contains(column))
                .map(|(row, column)| bit((row * 8 + column) as usize))
                .collect();
            let run = ray.iter().take_while(|&disc| disc & other != 0).count();
            if ray.get(run).is_some_and(|disc| disc & own != 0) {
                flipped |= ray[..run].iter().sum::<u64>();
            }
        }
        flipped
    }

    proptest! {
        #![proptest_config(seeded(3000))]

        #[test]
        fn every_path_agrees_with_a_walk_over_the_board(words: [u64; 4]) {
            // Mostly the opponent's discs, so that long runs occur.
            let (occupied, colours) = (words[0] | words[1], words[2] & words[3]);
            let (own, other) = (occupied & colours, occupied & !colours);
            let mut legal = 0;
            for square in squares(!occupied) {
                let expected = walked_flips(own, other, square);
                prop_assert_eq!(portable::flips(own, other, square), expected);
                prop_assert_eq!(dispatch!(|cpu| flips(cpu, own, other, square)), expected);
                legal |= u64::from(expected != 0) << square;
            }
            prop_assert_eq!(portable::placements(own, other), legal);
            prop_assert_eq!(dispatch!(|cpu| placements(cpu, own, other)), legal);
        }

        #[test]
        fn stable_discs_survive_any_filling_of_the_board(words: [u64; 6], order: u64) {
            let mut empty = words[0] & words[1] & words[2];
            let mut sides = [!empty & (words[3] | words[4]), !empty & !(words[3] | words[4])];
            let safe = portable::stable(sides[0], empty);
            prop_assert_eq!(dispatch!(|cpu| stable(cpu, sides[0], empty)), safe);
            prop_assert_eq!(safe & CORNERS, sides[0] & CORNERS);
            while empty != 0 {
                let turn = empty.count_ones();
                let square = (empty.rotate_right(order as u32).trailing_zeros() + order as u32 % 64) as usize % 64;
                let mover = (words[5] >> turn & 1) as usize;
                let flipped = walked_flips(sides[mover], sides[1 - mover], square);
                prop_assert_eq!(flipped & safe, 0);
                sides = sides.map(|side| side ^ flipped);
                sides[mover] |= bit(square);
                empty ^= bit(square);
            }
        }
    }
}
