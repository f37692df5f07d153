//! How to play, for someone who has never done so.

use crate::engine::Variant;
use crate::game::Goal;

const OTHELLO: &str = "\
Take turns to place a disc. It must trap a straight line of the other side's
discs between itself and another of yours: across, down or diagonally. Every
trapped disc turns to your colour. If you cannot place a disc, you pass.
The game ends when neither side can move, and the discs are counted.
Type the column and the row of a square, such as f5.";

const CHECKERS: &str = "\
A man moves one square diagonally forwards. It captures by jumping forwards over
an enemy piece to the empty square behind it, and goes on while it can.
You must capture if you can, but may choose between captures.
A man that reaches the far row becomes a king, which also goes backwards.
It is a draw if a position comes three times, or after 40 moves of each side in
which nothing is captured and only kings move.
Type where a piece starts and ends, such as 11-15, or 9x18 for a capture.";

const INTERNATIONAL: &str = "\
A man moves one square diagonally forwards. It captures by jumping over an enemy
piece, forwards or backwards, to the empty square behind it, and goes on while
it can. You must capture if you can, and take the most pieces possible.
A man that ends its move on the far row becomes a king, which moves and captures
along a whole diagonal.
It is a draw if a position comes three times, or after 25 moves of each side in
which nothing is captured and only kings move. A lone king has a draw after
16 moves against three pieces with a king, and after 5 against fewer.
Type where a piece starts and ends, such as 32-28, or 28x19 for a capture.";

pub(super) fn rules(variant: Variant, goal: Goal) -> String {
    let moves = match variant {
        Variant::Othello => OTHELLO,
        Variant::Checkers => CHECKERS,
        Variant::International => INTERNATIONAL,
    };
    let aim = match (variant.is_draughts(), goal) {
        (false, Goal::Win) => "You win by having more discs at the end.",
        (false, Goal::Lose) => "This is the losing game: you win by having FEWER discs at the end.",
        (true, Goal::Win) => "You win by taking or blocking all of the other side's pieces.",
        (true, Goal::Lose) => {
            "This is the losing game: you win when YOU have no piece or no move left."
        }
    };
    format!("{aim}\n{moves}")
}
