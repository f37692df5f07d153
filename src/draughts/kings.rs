//! The features of kings, which the windows over the men do not see.

use super::board::Board;
use super::geometry::{Direction, Step};
use super::rules::Rules;
use crate::game::{Color, bit, squares};

/// The places in a board's word that any game uses.
const PLACES: usize = 54;
/// The ways to fill four squares with nothing, a friend or an enemy.
const SURROUNDINGS: usize = 81;

// The first feature of each term.
const MOVES: usize = 0;
const SQUARE: usize = MOVES + PLACES;
const TOUCHING: usize = SQUARE + PLACES;
const FACING: usize = TOUCHING + PLACES * SURROUNDINGS;
const AND_MAN: usize = FACING + PLACES * SURROUNDINGS;
const AND_KING: usize = AND_MAN + PLACES * PLACES;
pub(super) const COUNT: usize = AND_KING + PLACES * PLACES;
/// A king's pairs with its own side's men and kings are numbered apart, as a later pattern set has them.
pub(super) const FRIEND_COUNT: usize = PLACES * 2 * PLACES;

impl<R: Rules> Board<R> {
    /// Calls `visit` with the half and the number of each feature, from 0 to `COUNT`.
    #[inline(always)]
    pub(super) fn visit_king_features(&self, mut visit: impl FnMut(usize, usize)) {
        let mover = self.with_white_to_move();
        mover.visit_white_kings(
            #[inline(always)]
            |feature| visit(0, feature),
        );
        mover.mirrored().with_turn_passed().visit_white_kings(
            #[inline(always)]
            |feature| visit(1, feature),
        );
        for king in squares(mover.own & mover.kings) {
            for enemy in squares(mover.other & mover.kings) {
                visit(0, AND_KING + king * PLACES + enemy);
            }
        }
    }

    #[inline(always)]
    fn visit_white_kings(&self, mut visit: impl FnMut(usize)) {
        let kings = self.own & self.kings;
        if kings == 0 {
            return;
        }
        visit(MOVES + self.king_moves(kings).count_ones() as usize);
        let [a, b, c, d] = R::GEOMETRY.directions(Color::White);
        for king in squares(kings) {
            let at = bit(king);
            let touching = [a.step(at), b.step(at), c.step(at), d.step(at)];
            let facing = [
                facing::<R>(at, a, b),
                facing::<R>(at, c, d),
                facing::<R>(at, a, d),
                facing::<R>(at, b, c),
            ];
            visit(SQUARE + king);
            visit(TOUCHING + king * SURROUNDINGS + self.contents(touching));
            visit(FACING + king * SURROUNDINGS + self.contents(facing));
            for man in squares(self.other & !self.kings) {
                visit(AND_MAN + king * PLACES + man);
            }
        }
    }

    /// Calls `visit` with each of the mover's features, from 0 to `FRIEND_COUNT`.
    #[inline(always)]
    pub(super) fn visit_king_friends(&self, mut visit: impl FnMut(usize)) {
        for king in squares(self.own & self.kings) {
            for friend in squares(self.own ^ bit(king)) {
                visit((2 * king + (self.kings >> friend & 1) as usize) * PLACES + friend);
            }
        }
    }

    #[inline(always)]
    fn contents(&self, squares: [u64; 4]) -> usize {
        let mut number = 0;
        for square in squares {
            number = 3 * number
                + usize::from(square & self.own != 0)
                + 2 * usize::from(square & self.other != 0);
        }
        number
    }
}

/// The square two rows or two columns away, by a step in each direction. At an edge only one order
/// of the steps stays on the board.
#[inline(always)]
fn facing<R: Rules>(at: u64, one: Direction, other: Direction) -> u64 {
    let all = R::GEOMETRY.all;
    other.step(one.step(at) & all) | one.step(other.step(at) & all)
}
