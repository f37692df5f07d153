//! The bitboard operations that everything in Othello rests on. Bit 0 is a1 and bit 63 is h8.

mod broadcast;
mod portable;
pub(super) mod rays;
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
#[cfg_attr(target_arch = "x86_64", path = "avx2.rs")]
#[cfg_attr(target_arch = "aarch64", path = "neon.rs")]
mod simd;

pub(super) use self::broadcast::Broadcast;
use crate::platform::cpu::{Cpu, kernel};

/// The squares where `own` can place a disc.
#[inline(always)]
pub(super) fn placements(cpu: impl Cpu, own: Broadcast, other: Broadcast) -> u64 {
    kernel!(cpu, placements(own, other))
}

/// The discs that turn over when `own` plays on the empty `square`: none if that is illegal.
#[inline(always)]
pub(super) fn flips(cpu: impl Cpu, own: Broadcast, other: Broadcast, square: usize) -> Broadcast {
    kernel!(cpu, flips(own, other, square))
}

/// Some of the `discs` of one side that can never be flipped: those that have, in each direction, a
/// full line, the rim or another such disc beside them.
#[inline(always)]
pub(super) fn stable(cpu: impl Cpu, discs: u64, empty: u64) -> u64 {
    kernel!(cpu, stable(discs, empty, corner_runs(discs)))
}

/// The `discs` that reach a corner along an edge without a gap.
#[inline(always)]
fn corner_runs(discs: u64) -> u64 {
    let row = |shift: u32| u64::from(EDGE_RUNS[usize::from((discs >> shift) as u8)].0) << shift;
    let column = |shift: u32| EDGE_RUNS[usize::from(first_column(discs >> shift))].1 << shift;
    row(0) | row(56) | column(0) | column(7)
}

/// By the discs on an edge, those that reach a corner: as a row, and as the first column.
static EDGE_RUNS: [(u8, u64); 256] = {
    let (mut table, mut index) = ([(0, 0); 256], 0);
    while index < 256 * 8 {
        let (discs, place) = ((index / 8) as u8, index as u32 % 8);
        if place < discs.trailing_ones() || 7 - place < discs.leading_ones() {
            table[index / 8].0 |= 1 << place;
            table[index / 8].1 |= 1 << (8 * place);
        }
        index += 1;
    }
    table
};

/// The squares of `set` from a1 to a8, as a byte.
#[inline(always)]
pub(super) fn first_column(set: u64) -> u8 {
    ((set & rays::FIRST_COLUMN).wrapping_mul(0x0102_0408_1020_4080) >> 56) as u8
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
    use crate::platform::cpu::{Portable, dispatch};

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
            let (mut legal, sides) = (0, [own, other].map(Broadcast::of));
            for square in squares(!occupied) {
                let expected = walked_flips(own, other, square);
                prop_assert_eq!(portable::flips(sides[0], sides[1], square).get(), expected);
                prop_assert_eq!(dispatch!(|cpu| flips(cpu, sides[0], sides[1], square)).get(), expected);
                legal |= u64::from(expected != 0) << square;
            }
            prop_assert_eq!(portable::placements(sides[0], sides[1]), legal);
            prop_assert_eq!(dispatch!(|cpu| placements(cpu, sides[0], sides[1])), legal);
        }

        #[test]
        fn stable_discs_survive_any_filling_of_the_board(words: [u64; 6], order: u64) {
            let mut empty = words[0] & words[1] & words[2];
            let mut sides = [!empty & (words[3] | words[4]), !empty & !(words[3] | words[4])];
            let safe = stable(Portable, sides[0], empty);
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
