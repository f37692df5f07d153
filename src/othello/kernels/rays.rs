//! The lines of the board, in the four directions that both kernels use.

/// How far apart the bits of neighbours are: along a row, a column and the two diagonals.
pub(super) const STRIDES: [u64; 4] = [1, 8, 9, 7];

/// For each direction, where a disc can be outflanked. Leaving out the side columns also keeps a
/// shift from wrapping round the board.
pub(super) const INNER: [u64; 4] = {
    let inner_columns = 0x7e7e_7e7e_7e7e_7e7e;
    [inner_columns, u64::MAX, inner_columns, inner_columns]
};

/// The squares from one square to the edge, in each direction. It fills one cache line.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(super) struct Rays {
    /// Towards the higher bits.
    pub(super) up: [u64; 4],
    pub(super) down: [u64; 4],
}

pub(super) static RAYS: [Rays; 64] = {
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
