//! The last empty square, where flips are only counted.

use std::hint::select_unpredictable;

use crate::othello::kernels::rays::{RAYS, STRIDES};

const COLUMN: u64 = 0x0101_0101_0101_0101;

/// The four lines through a square. Each is read as a byte, with a bit for each disc of the mover.
#[derive(Clone, Copy)]
struct Lines {
    squares: [u64; 4],
    /// The factors that gather a line's bits in the top byte.
    gatherers: [u64; 4],
    /// By each line's byte, what the mover would flip in it, and 256 times what the opponent would.
    flipped: [[u16; 256]; 4],
}

static LINES: [Lines; 64] = {
    let mut table = [Lines { squares: [0; 4], gatherers: [COLUMN; 4], flipped: [[0; 256]; 4] }; 64];
    let mut index = 0;
    while index < 64 * 4 {
        let (square, direction) = (index / 4, index % 4);
        let lines = &mut table[square];
        lines.squares[direction] = RAYS[square].up[direction] | RAYS[square].down[direction];
        let mut place = square % 8;
        if STRIDES[direction] == 8 {
            (lines.gatherers[direction], place) = (0x0102_0408_1020_4080 >> place, square / 8);
        }
        let all = lines.squares[direction].wrapping_mul(lines.gatherers[direction]) >> 56;
        let mut own = all;
        while {
            lines.flipped[direction][own as usize] =
                flipped(own, place) + 256 * flipped(all ^ own, place);
            own != 0
        } {
            own = (own - 1) & all;
        }
        index += 1;
    }
    table
};

/// How many discs a move at `place` flips in a line that is otherwise full.
const fn flipped(own: u64, place: usize) -> u16 {
    let (above, below) = (own >> (place + 1), own & ((1 << place) - 1));
    let upwards = if above == 0 { 0 } else { above.trailing_zeros() };
    let downwards = if below == 0 { 0 } else { place as u32 - 1 - below.ilog2() };
    (upwards + downwards) as u16
}

/// The final margin of the mover, who has `own` on a board that is full but for `square`.
#[inline(always)]
pub(super) fn margin(own: u64, square: usize) -> i32 {
    let (lines, mut both) = (&LINES[square % 64], 0);
    for direction in 0..4 {
        let byte = (own & lines.squares[direction]).wrapping_mul(lines.gatherers[direction]) >> 56;
        both += i32::from(lines.flipped[direction][byte as usize]);
    }
    let (discs, won, lost) = (own.count_ones() as i32, both & 255, both >> 8);
    // Whether a move is legal is a coin toss to the branch predictor.
    let unplayed = select_unpredictable(lost == 0, discs >> 5, -lost);
    2 * (discs + select_unpredictable(won == 0, unplayed, won + 1)) - 64
}
