//! The classic draughts evaluation: material, and square values from the rim to the centre.

use super::board::Board;
use super::rules::Rules;
use crate::game::Goal;
use crate::search::Score;

// All values are in hundredths of a man.
const MAN: i32 = Score::UNIT;
const STEPPING_KING: i32 = 140;
const FLYING_KING: i32 = 300;
/// A square on the rim, where no piece can be jumped. Each ring inwards is worth one less, to 1.
const RIM: i32 = 4;

pub(super) fn evaluate<R: Rules>(board: &Board<R>, goal: Goal) -> Score {
    let lead = value::<R>(board.own, board.kings) - value::<R>(board.other, board.kings);
    Score::new(goal.sign() * lead)
}

fn value<R: Rules>(pieces: u64, kings: u64) -> i32 {
    let mut value = material::<R>(pieces, kings) + RIM * pieces.count_ones() as i32;
    for interior in
        const { [R::GEOMETRY.interior(1), R::GEOMETRY.interior(2), R::GEOMETRY.interior(3)] }
    {
        value -= (pieces & interior).count_ones() as i32;
    }
    value
}

#[inline(always)]
pub(super) fn material<R: Rules>(pieces: u64, kings: u64) -> i32 {
    let king = if R::KINGS_FLY { FLYING_KING } else { STEPPING_KING };
    MAN * pieces.count_ones() as i32 + (king - MAN) * (pieces & kings).count_ones() as i32
}
