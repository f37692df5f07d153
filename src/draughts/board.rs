//! A draughts position, its quiet moves and its draw limits.

use std::marker::PhantomData;

use super::geometry::Direction;
use super::rules::Rules;
use crate::game::{
    ByColor, Color, Goal, Key, Outcome, Packing, Position, Reason, Setup, bit, squares,
};
use crate::platform::cpu::Cpu;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Board<R> {
    /// The mover's men and kings.
    pub(super) own: u64,
    pub(super) other: u64,
    /// The kings of both sides.
    pub(super) kings: u64,
    pub(super) turn: Color,
    rules: PhantomData<R>,
}

/// The squares that a move touches: its start, its end and its victims. The position tells which
/// is which. Captures that differ only in their route are thereby one move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Move(pub(super) u64);

impl<R: Rules> Board<R> {
    pub(super) const fn new(pieces: ByColor<u64>, kings: u64, turn: Color) -> Self {
        let (own, other) = match turn {
            Color::Black => (pieces.black, pieces.white),
            Color::White => (pieces.white, pieces.black),
        };
        Self { own, other, kings, turn, rules: PhantomData }
    }

    #[inline(always)]
    pub(super) fn by_color(&self) -> ByColor<u64> {
        ByColor::seen_by(self.turn, self.own, self.other)
    }

    #[inline(always)]
    pub(super) fn men(&self) -> ByColor<u64> {
        ByColor::seen_by(self.turn, self.own & !self.kings, self.other & !self.kings)
    }

    /// The same pieces with the other side to move.
    #[inline(always)]
    pub(super) fn with_turn_passed(&self) -> Self {
        Self { own: self.other, other: self.own, turn: !self.turn, ..*self }
    }

    /// The board turned round with the colours swapped, which is the same position.
    #[inline(always)]
    pub(super) fn mirrored(&self) -> Self {
        let (own, other) = (R::GEOMETRY.turned(self.own), R::GEOMETRY.turned(self.other));
        Self { own, other, kings: R::GEOMETRY.turned(self.kings), turn: !self.turn, ..*self }
    }

    #[inline(always)]
    pub(super) fn with_white_to_move(&self) -> Self {
        if self.turn == Color::White { *self } else { self.mirrored() }
    }

    #[inline(always)]
    pub(super) fn empty(&self) -> u64 {
        R::GEOMETRY.all ^ self.own ^ self.other
    }

    #[inline(always)]
    pub(super) fn origin(&self, mv: Move) -> u64 {
        mv.0 & self.own
    }

    #[inline(always)]
    pub(super) fn destination(&self, mv: Move) -> u64 {
        match mv.0 & self.empty() {
            // A capture that ends where it began.
            0 => self.origin(mv),
            square => square,
        }
    }

    #[inline(always)]
    pub(super) fn victims(&self, mv: Move) -> u64 {
        mv.0 & self.other
    }

    /// Whether a piece could move if captures were set aside.
    #[inline(always)]
    pub(super) fn can_step(&self) -> bool {
        let mut reach = 0;
        for direction in R::GEOMETRY.forwards(self.turn) {
            reach |= direction.step(self.own) | direction.step_back(self.own & self.kings);
        }
        reach & self.empty() != 0
    }

    /// The empty squares that kings on `from` pass on their way in one direction.
    #[inline(always)]
    pub(super) fn king_reach(from: u64, direction: Direction, empty: u64) -> u64 {
        let mut reach = direction.step(from) & empty;
        let mut front = reach;
        while R::KINGS_FLY && front != 0 {
            front = direction.step(front) & empty;
            reach |= front;
        }
        reach
    }

    /// Where a king on `from` could go if captures were set aside.
    #[inline(always)]
    pub(super) fn king_moves(&self, from: u64) -> u64 {
        let mut reach = 0;
        for direction in R::GEOMETRY.directions(self.turn) {
            reach |= Self::king_reach(from, direction, self.empty());
        }
        reach
    }

    #[inline(always)]
    fn generate_quiet(&self, moves: &mut Vec<Move>) {
        let empty = self.empty();
        for direction in R::GEOMETRY.forwards(self.turn) {
            for to in squares(direction.step(self.own & !self.kings) & empty) {
                moves.push(Move(bit(to) | direction.step_back(bit(to))));
            }
        }
        for from in squares(self.own & self.kings) {
            for to in squares(self.king_moves(bit(from))) {
                moves.push(Move(bit(from) | bit(to)));
            }
        }
    }

    #[inline(always)]
    fn count_quiet(&self) -> u32 {
        let (empty, kings) = (self.empty(), self.own & self.kings);
        let mut count = 0;
        for direction in R::GEOMETRY.forwards(self.turn) {
            count += (direction.step(self.own ^ kings) & empty).count_ones();
        }
        if kings != 0 {
            // In one direction, no two kings reach the same square.
            for direction in R::GEOMETRY.directions(self.turn) {
                count += Self::king_reach(kings, direction, empty).count_ones();
            }
        }
        count
    }

    /// The plies allowed for beating a lone king, if this is such an ending.
    #[inline(always)]
    fn lone_king_limit(&self) -> Option<u32> {
        if !R::LONE_KING_LIMITS || self.own & self.kings == 0 || self.other & self.kings == 0 {
            return None;
        }
        let (own, other) = (self.own.count_ones(), self.other.count_ones());
        match (own.min(other), own.max(other)) {
            (1, 1 | 2) => Some(10),
            (1, 3) => Some(32),
            _ => None,
        }
    }
}

impl<R: Rules> Position for Board<R> {
    type Move = Move;

    const NAME: &str = R::NAME;
    const START: Self = {
        let (geometry, rows) = (R::GEOMETRY, R::GEOMETRY.size / 2 - 1);
        let (black, white) = (geometry.rows(0, rows), geometry.rows(rows + 2, rows));
        Self::new(ByColor { black, white }, 0, R::FIRST_MOVER)
    };

    #[inline(always)]
    fn turn(&self) -> Color {
        self.turn
    }

    #[inline(always)]
    fn key(&self) -> Key {
        // No square uses the top bit.
        let kings_and_turn = self.kings | (self.turn as u64) << 63;
        Key::of::<0>(self.own) ^ Key::of::<1>(self.other) ^ Key::of::<2>(kings_and_turn)
    }

    #[inline(always)]
    fn setup(&self) -> Setup {
        let pack = |set| R::GEOMETRY.without_gaps(set);
        Setup { pieces: self.by_color().map(pack), kings: pack(self.kings), turn: self.turn }
    }

    fn material(&self) -> ByColor<u32> {
        self.by_color().map(u64::count_ones)
    }

    #[inline(always)]
    fn pieces(&self) -> u32 {
        (self.own | self.other).count_ones()
    }

    fn moves_ahead(&self) -> u32 {
        16 + self.pieces() / 2
    }

    #[inline(always)]
    fn generate(&self, cpu: impl Cpu, moves: &mut Vec<Move>) {
        match self.capturers() {
            0 => self.generate_quiet(moves),
            capturers => self.generate_captures(cpu, capturers, moves),
        }
    }

    #[inline(always)]
    fn count_moves(&self, cpu: impl Cpu, scratch: &mut Vec<Move>) -> usize {
        match self.capturers() {
            0 => self.count_quiet() as usize,
            capturers => self.count_captures(cpu, capturers, scratch),
        }
    }

    #[inline(always)]
    fn after(&self, _: impl Cpu, mv: Move) -> Self {
        let (from, to) = (self.origin(mv), self.destination(mv));
        let crowned = if from & self.kings == 0 { R::GEOMETRY.crowning_row(self.turn) } else { to };
        Self {
            own: self.other & !mv.0,
            other: self.own ^ from ^ to,
            kings: self.kings & !mv.0 | to & crowned,
            turn: !self.turn,
            rules: PhantomData,
        }
    }

    fn outcome(&self, goal: Goal) -> Outcome {
        Outcome { winner: Some(goal.winner(!self.turn)), reason: Reason::NoMove(self.turn) }
    }

    /// An ending against a lone king begins with a capture or a crowning, and its limit is the
    /// shorter one. So a single count serves both rules.
    #[inline(always)]
    fn draw_limit(&self) -> Option<u32> {
        Some(self.lone_king_limit().unwrap_or(R::QUIET_LIMIT))
    }

    #[inline(always)]
    fn restarts_count(&self, before: &Self) -> bool {
        if let Some(limit) = self.lone_king_limit() {
            return before.lone_king_limit() != Some(limit);
        }
        let captured = self.own != before.other;
        captured || self.other & !self.kings != before.own & !before.kings
    }
}

impl<R: Rules> Packing for Board<R> {
    const SET_BYTES: usize = R::GEOMETRY.squares().div_ceil(8);
    const SETS: usize = 3;

    #[inline(always)]
    fn from_setup(setup: Setup) -> Option<Self> {
        let (sets, turn) = (setup.sets(), setup.turn);
        let [black, white, kings] = sets.map(|set| R::GEOMETRY.with_gaps(set));
        let crowned = black & R::GEOMETRY.crowning_row(Color::Black)
            | white & R::GEOMETRY.crowning_row(Color::White);
        let is_sound = sets.iter().all(|set| set >> R::GEOMETRY.squares() == 0)
            && black & white == 0
            && kings & !(black | white) == 0
            && crowned & !kings == 0;
        is_sound.then(|| Self::new(ByColor { black, white }, kings, turn))
    }

    fn symmetries(&self) -> Vec<Self> {
        vec![*self, self.mirrored()]
    }
}
