//! The classic Othello evaluation: square values, mobility and corners.

use super::board::{Board, CORNERS, Discs, X_SQUARES};
use super::kernels::neighbours;
use crate::game::Goal;
use crate::platform::cpu::Portable;
use crate::search::Score;

// All values are in hundredths of a disc.
const MOVE: i32 = 90;
const CORNER: i32 = 800;

/// The neighbours of the corners along the edges.
const C_SQUARES: u64 = 0x4281_0000_0000_8142;

const SQUARE_VALUES: [(u64, i32); 5] = [
    (X_SQUARES, -400),
    (C_SQUARES, -130),
    // The rest of the edges, the ring inside them, and the middle.
    (0x3c00_8181_8181_003c, 40),
    (0x003c_4242_4242_3c00, -25),
    (0x0000_3c3c_3c3c_0000, 5),
];

pub(super) fn evaluate(discs: Discs, goal: Goal) -> Score {
    // The neighbours of a corner are a risk only while it is free.
    let harmless = neighbours(CORNERS & !discs.empty());
    let mut squares = CORNER * lead(discs, CORNERS) + 60 * lead(discs, harmless);
    for (set, value) in SQUARE_VALUES {
        squares += value * lead(discs, set & !harmless);
    }
    let mobility =
        discs.weighted_mobility(Portable) - discs.after_passing().weighted_mobility(Portable);
    // Having moves helps whichever way the game is won.
    Board::estimate(goal.sign() * squares + MOVE * mobility)
}

fn lead(discs: Discs, set: u64) -> i32 {
    (discs.own & set).count_ones() as i32 - (discs.other & set).count_ones() as i32
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::bit;

    #[test]
    fn a_corner_has_three_neighbours() {
        assert_eq!(neighbours(bit(7)), bit(6) | bit(14) | bit(15));
        assert_eq!(neighbours(CORNERS), X_SQUARES | C_SQUARES);
    }

    #[test]
    fn every_square_has_one_value() {
        assert_eq!(SQUARE_VALUES.iter().map(|(set, _)| set).sum::<u64>(), !CORNERS);
    }
}
