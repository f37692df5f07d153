//! The lines of the board, in the four directions that both kernels use.

/// The squares from a1 to a8.
pub(in crate::othello) const FIRST_COLUMN: u64 = 0x0101_0101_0101_0101;

/// How far apart the bits of neighbours are: along a row, a column and the two diagonals.
pub(super) const STRIDES: [u64; 4] = [1, 8, 9, 7];

/// For each direction, where a disc can be outflanked. Leaving out the side columns also keeps a
/// shift from wrapping round the board.
pub(in crate::othello) const INNER: [u64; 4] = {
    let inner_columns = 0x7e7e_7e7e_7e7e_7e7e;
    [inner_columns, u64::MAX, inner_columns, inner_columns]
};

/// For each direction, the squares at the ends of its lines.
pub(in crate::othello) const ENDS: [u64; 4] = {
    let (sides, top_and_bottom) = (0x8181_8181_8181_8181, 0xff00_0000_0000_00ff);
    [sides, top_and_bottom, sides | top_and_bottom, sides | top_and_bottom]
};

/// How many times stable discs spread to their neighbours. More rounds find too few to pay for
/// a branch that tests for the last one.
pub(super) const STABILITY_ROUNDS: usize = 3;

/// For leaps of one, two and four steps, the squares from which one stays on the board.
pub(in crate::othello) static LEAPS: [Rays; 3] = {
    let mut table = [Rays { up: [0; 4], down: [0; 4] }; 3];
    let mut index = 0;
    while index < 3 * 4 * 64 {
        let (leap, direction, square) = (index / 256, index / 64 % 4, index % 64);
        let (rays, steps) = (&RAYS[square], 1 << leap);
        table[leap].up[direction] |= ((rays.up[direction].count_ones() >= steps) as u64) << square;
        table[leap].down[direction] |=
            ((rays.down[direction].count_ones() >= steps) as u64) << square;
        index += 1;
    }
    table
};

/// The squares from one square to the edge, in each direction. It fills one cache line.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(in crate::othello) struct Rays {
    /// Towards the higher bits.
    pub(in crate::othello) up: [u64; 4],
    pub(in crate::othello) down: [u64; 4],
}

pub(in crate::othello) static RAYS: [Rays; 64] = {
    const STEPS: [(i32, i32); 4] = [(0, 1), (1, 0), (1, 1), (1, -1)];
    let mut table = [Rays { up: [0; 4], down: [0; 4] }; 64];
    let mut index = 0;
    while index < 64 * 4 {
        let (square, direction) = (index / 4, index % 4);
        let (rows, columns) = STEPS[direction];
        table[square].up[direction] = ray(square, rows, columns);
        table[square].down[direction] = ray(square, -rows, -columns);
        index += 1;
    }
    table
};

const fn ray(square: usize, rows: i32, columns: i32) -> u64 {
    let (mut row, mut column) = (square as i32 / 8 + rows, square as i32 % 8 + columns);
    let mut ray = 0;
    while row >= 0 && row < 8 && column >= 0 && column < 8 {
        ray |= 1 << (row * 8 + column);
        row += rows;
        column += columns;
    }
    ray
}
