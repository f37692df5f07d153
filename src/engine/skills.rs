//! The steps of `skill` in each kind of game. They were spaced by matches between neighbours.

/// For each step, the depth in tenths of a ply, and by how many hundredths of a disc or a man a move
/// must look worse than the best to be half as likely.
pub(crate) type Skills = [(i32, i32); 20];

#[rustfmt::skip]
pub(super) const OTHELLO: Skills = [
    (10, 1400), (10, 843), (10, 588), (11, 441), (11, 356), (12, 291), (14, 235), (15, 189), (17, 156), (18, 131),
    (20, 110), (23, 92), (27, 74), (32, 58), (38, 42), (46, 31), (55, 23), (65, 17), (77, 11), (90, 8),
];

#[rustfmt::skip]
pub(super) const CHECKERS: Skills = [
    (10, 150), (10, 96), (11, 69), (11, 52), (12, 40), (13, 32), (14, 26), (16, 22), (18, 18), (20, 14),
    (22, 12), (25, 10), (28, 8), (31, 6), (35, 5), (41, 4), (47, 3), (55, 2), (68, 1), (80, 1),
];

#[rustfmt::skip]
pub(super) const INTERNATIONAL: Skills = [
    (10, 120), (10, 85), (10, 61), (11, 46), (12, 35), (13, 27), (14, 21), (16, 17), (17, 14), (19, 12),
    (22, 9), (24, 8), (27, 6), (30, 5), (34, 4), (39, 3), (45, 2), (53, 2), (61, 1), (70, 1),
];
