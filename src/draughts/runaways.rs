//! The features of runaways and free moves, which reach further than any window.

use super::board::Board;
use super::geometry::{Geometry, Step};
use super::rules::Rules;
use crate::game::{Color, bit, squares};

/// The places in a board's word that an advanced man may have.
const PLACES: usize = 33;
/// More guards than this are lumped together.
const MAX_GUARDS: usize = 5;

// The first feature of each term.
const SAFE_MOVES: usize = 0;
const TEMPO: usize = SAFE_MOVES + 64;
const GUARDS: usize = TEMPO + 256;
pub(super) const COUNT: usize = GUARDS + PLACES * (MAX_GUARDS + 1);

/// For each place, the squares that a white man there could still reach.
const fn cones(geometry: Geometry) -> [u64; 64] {
    let (mut cones, mut place, half) = ([0; 64], 0, geometry.size / 2);
    while place < 64 {
        let mut steps = (bit(place) >> half | bit(place) >> (half + 1)) & geometry.all;
        while steps != 0 {
            let next = steps.trailing_zeros() as usize;
            cones[place] |= bit(next) | cones[next];
            steps ^= bit(next);
        }
        place += 1;
    }
    cones
}

/// For each binary digit, the rows whose distance from White's back row has it.
const fn row_digits(geometry: Geometry) -> [u64; 4] {
    let (mut digits, mut index) = ([0; 4], 0);
    while index < 4 * geometry.size {
        if (index / 4) >> (index % 4) & 1 != 0 {
            digits[index % 4] |= geometry.rows(geometry.size - 1 - index / 4, 1);
        }
        index += 1;
    }
    digits
}

impl<R: Rules> Board<R> {
    const CONES: &[u64; 64] = &cones(R::GEOMETRY);

    /// Calls `visit` with each of White's features, from 0 to `COUNT`. White must be to move.
    #[inline(always)]
    pub(super) fn visit_runaway_features(&self, mut visit: impl FnMut(usize)) {
        let men = self.own & !self.kings;
        let mut tempo = 0;
        for (digit, rows) in const { row_digits(R::GEOMETRY) }.into_iter().enumerate() {
            tempo += (men & rows).count_ones() << digit;
        }
        visit(TEMPO + tempo as usize % 256);
        visit(SAFE_MOVES + self.count_safe_moves(men) % 64);
        for man in squares(men & const { R::GEOMETRY.rows(1, R::GEOMETRY.size / 2) }) {
            let guards = (Self::CONES[man] & self.other).count_ones() as usize;
            visit(GUARDS + man * (MAX_GUARDS + 1) + guards.min(MAX_GUARDS));
        }
    }

    /// The moves after which no neighbour can capture the man that moved.
    #[inline(always)]
    fn count_safe_moves(&self, men: u64) -> usize {
        let (empty, [left, right]) = (self.empty(), R::GEOMETRY.forwards(Color::White));
        let behind = if Self::MAN_DIRECTIONS == 4 { self.other } else { self.other & self.kings };
        let mut count = 0;
        for (way, across) in [(left, right), (right, left)] {
            let attacked = way.step_back(self.other)
                | across.step_back(self.other) & across.step(empty)
                | across.step(behind) & across.step_back(empty);
            count += (way.step(men) & empty & !attacked).count_ones() as usize;
        }
        count
    }
}

#[cfg(test)]
#[test]
fn a_man_is_told_by_its_guards_and_a_move_into_a_capture_is_not_safe() {
    use super::International;
    use crate::game::Notation;

    let features = |fen| {
        let mut features = Vec::new();
        Board::<International>::read(fen).unwrap().visit_runaway_features(|it| features.push(it));
        features
    };
    // The man on 18 has come six rows. It can reach 1 to 4, 7 to 9, 12 and 13.
    let at_18 = GUARDS + International::GEOMETRY.index(18) * (MAX_GUARDS + 1);
    assert_eq!(features("W:W18:B5,6"), [TEMPO + 6, SAFE_MOVES + 2, at_18]);
    assert_eq!(features("W:W18,50:B1,9"), [TEMPO + 6, SAFE_MOVES + 3, at_18 + 2]);
}
