//! The last empty square, where flips are only counted.

use std::hint::select_unpredictable;

use crate::game::bit;
use crate::othello::kernels::first_column;
use crate::othello::kernels::rays::{FIRST_COLUMN, RAYS};

/// The two diagonals through each square.
static DIAGONALS: [[u64; 2]; 64] = {
    let (mut table, mut square) = ([[0; 2]; 64], 0);
    while square < 64 {
        let rays = &RAYS[square];
        table[square] = [rays.up[2] | rays.down[2], rays.up[3] | rays.down[3]];
        square += 1;
    }
    table
};

/// By a place in a line and the mover's discs in it, how many a move there flips if the line is
/// otherwise full.
static FLIPPED: [[u8; 256]; 8] = {
    let (mut table, mut index) = ([[0; 256]; 8], 0);
    while index < 8 * 256 {
        let (place, own) = (index / 256, index % 256);
        let (above, below) = (own >> (place + 1), own & ((1_usize << place) - 1));
        let upwards = if above == 0 { 0 } else { above.trailing_zeros() };
        let downwards = if below == 0 { 0 } else { place as u32 - 1 - below.ilog2() };
        table[place][own] = (upwards + downwards) as u8;
        index += 1;
    }
    table
};

/// Each line through the square is gathered into a byte.
#[inline(always)]
fn flipped(own: u64, square: usize) -> i32 {
    let (row, column) = (square / 8 % 8, square % 8);
    let count = |place: usize, line: u64| i32::from(FLIPPED[place][usize::from(line as u8)]);
    let diagonal =
        |which: usize| (own & DIAGONALS[square % 64][which]).wrapping_mul(FIRST_COLUMN) >> 56;
    count(column, own >> (8 * row))
        + count(row, first_column(own >> column).into())
        + count(column, diagonal(0))
        + count(column, diagonal(1))
}

/// The final margin of the mover, who has `own` on a board that is full but for `square`.
#[inline(always)]
pub(super) fn margin(own: u64, square: usize) -> i32 {
    let (discs, won) = (own.count_ones() as i32, flipped(own, square));
    if won != 0 {
        return 2 * (discs + won + 1) - 64;
    }
    let lost = flipped(!own ^ bit(square), square);
    2 * (discs + select_unpredictable(lost == 0, discs >> 5, -lost)) - 64
}
