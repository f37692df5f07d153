//! The rules of Othello.

use std::cmp::Ordering;

use super::kernels::{self, Broadcast};
use crate::game::{
    ByColor, Color, Goal, Key, Outcome, Packing, Position, Reason, Setup, bit, squares,
};
use crate::platform::cpu::Cpu;

pub(super) const CORNERS: u64 = 0x8100_0000_0000_0081;
/// The diagonal neighbours of the corners.
pub(super) const X_SQUARES: u64 = 0x0042_0000_0000_4200;

/// The discs as the mover sees them. Colours matter only to the notation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Discs {
    pub(super) own: u64,
    pub(super) other: u64,
}

impl Discs {
    #[inline(always)]
    pub(super) fn empty(self) -> u64 {
        !(self.own | self.other)
    }

    #[inline(always)]
    pub(super) fn empties(self) -> i32 {
        self.empty().count_ones() as i32
    }

    #[inline(always)]
    pub(super) fn placements(self, cpu: impl Cpu) -> u64 {
        kernels::placements(cpu, Broadcast::of(self.own), Broadcast::of(self.other))
    }

    /// How much choice the mover has. A corner counts double.
    #[inline(always)]
    pub(super) fn weighted_mobility(self, cpu: impl Cpu) -> i32 {
        let placements = self.placements(cpu);
        (placements.count_ones() + (placements & CORNERS).count_ones()) as i32
    }

    #[inline(always)]
    pub(super) fn flips(self, cpu: impl Cpu, square: usize) -> u64 {
        kernels::flips(cpu, Broadcast::of(self.own), Broadcast::of(self.other), square).get()
    }

    #[inline(always)]
    pub(super) fn after_placing(self, cpu: impl Cpu, square: usize) -> Self {
        self.after_flipping(square, self.flips(cpu, square))
    }

    #[inline(always)]
    pub(super) fn after_flipping(self, square: usize, flips: u64) -> Self {
        Self { own: self.other ^ flips, other: self.own ^ flips ^ bit(square) }
    }

    #[inline(always)]
    pub(super) fn after_passing(self) -> Self {
        Self { own: self.other, other: self.own }
    }

    #[inline(always)]
    pub(super) fn key(self) -> Key {
        Key::of::<0>(self.own) ^ Key::of::<1>(self.other)
    }

    /// The mover's lead if the game ends here. The empty squares go to whoever has more discs.
    #[inline(always)]
    pub(super) fn margin(self) -> i32 {
        let lead = self.own.count_ones() as i32 - self.other.count_ones() as i32;
        lead + lead.signum() * self.empties()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Board {
    pub(super) discs: Discs,
    turn: Color,
}

/// A square, or the pass.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Move(u8);

impl Move {
    pub(super) const PASS: Self = Self(64);

    /// The square, or 64 for a pass.
    pub(crate) fn number(self) -> u8 {
        self.0
    }

    #[inline(always)]
    pub(super) fn place(square: usize) -> Self {
        Self(square as u8)
    }

    #[inline(always)]
    pub(super) fn square(self) -> Option<usize> {
        (self.0 < 64).then_some(usize::from(self.0))
    }
}

impl Board {
    pub(super) fn new(discs: ByColor<u64>, turn: Color) -> Self {
        Self { discs: Discs { own: discs[turn], other: discs[!turn] }, turn }
    }

    /// Gives the discs the mover that they would have in a game without passes.
    #[inline(always)]
    pub(super) fn of(discs: Discs) -> Self {
        Self { discs, turn: if discs.empties() % 2 == 0 { Color::Black } else { Color::White } }
    }

    #[inline(always)]
    pub(super) fn by_color(&self) -> ByColor<u64> {
        ByColor::seen_by(self.turn, self.discs.own, self.discs.other)
    }

    #[inline(always)]
    fn opponent_can_place(&self, cpu: impl Cpu) -> bool {
        self.discs.after_passing().placements(cpu) != 0
    }
}

impl Position for Board {
    type Move = Move;

    const NAME: &str = "othello";
    const START: Self = Self {
        discs: Discs { own: bit(28) | bit(35), other: bit(27) | bit(36) },
        turn: Color::Black,
    };
    const PASS: Option<Move> = Some(Move::PASS);

    #[inline(always)]
    fn turn(&self) -> Color {
        self.turn
    }

    #[inline(always)]
    fn key(&self) -> Key {
        self.discs.key()
    }

    fn setup(&self) -> Setup {
        Setup { pieces: self.by_color(), kings: 0, turn: self.turn }
    }

    fn pieces(&self) -> u32 {
        64 - self.discs.empties() as u32
    }

    /// The last 16 squares are solved in a moment.
    fn moves_ahead(&self) -> u32 {
        ((self.discs.empties() - 16) / 2).max(2) as u32
    }

    #[inline(always)]
    fn generate(&self, cpu: impl Cpu, moves: &mut Vec<Move>) {
        let placements = self.discs.placements(cpu);
        if placements == 0 && self.opponent_can_place(cpu) {
            moves.push(Move::PASS);
        }
        for square in squares(placements) {
            moves.push(Move::place(square));
        }
    }

    #[inline(always)]
    fn count_moves(&self, cpu: impl Cpu, _: &mut Vec<Move>) -> usize {
        match self.discs.placements(cpu) {
            0 => usize::from(self.opponent_can_place(cpu)),
            placements => placements.count_ones() as usize,
        }
    }

    #[inline(always)]
    fn after(&self, cpu: impl Cpu, mv: Move) -> Self {
        let discs = match mv.square() {
            Some(square) => self.discs.after_placing(cpu, square),
            None => self.discs.after_passing(),
        };
        Self { discs, turn: !self.turn }
    }

    fn outcome(&self, goal: Goal) -> Outcome {
        let margin = self.discs.margin();
        let leader = match margin.cmp(&0) {
            Ordering::Greater => Some(self.turn),
            Ordering::Equal => None,
            Ordering::Less => Some(!self.turn),
        };
        let own = (32 + margin / 2) as u32;
        Outcome {
            winner: leader.map(|leader| goal.winner(leader)),
            reason: Reason::Discs(ByColor::seen_by(self.turn, own, 64 - own)),
        }
    }
}

impl Packing for Board {
    const SET_BYTES: usize = 8;
    const SETS: usize = 2;

    fn from_setup(Setup { pieces, turn, .. }: Setup) -> Option<Self> {
        (pieces.black & pieces.white == 0).then(|| Self::new(pieces, turn))
    }

    fn symmetries(&self) -> Vec<Self> {
        let image = |number: usize| {
            let moved = |set| squares(set).map(|square| bit(transformed(square, number / 2))).sum();
            let discs = Discs { own: moved(self.discs.own), other: moved(self.discs.other) };
            Self { discs, turn: [Color::Black, Color::White][number % 2] }
        };
        (0..16).map(image).collect()
    }
}

/// One of the eight symmetries of the board.
pub(super) const fn transformed(square: usize, symmetry: usize) -> usize {
    let flipped = square ^ [0, 7, 56, 63][symmetry % 4];
    if symmetry < 4 { flipped } else { flipped % 8 * 8 + flipped / 8 }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn empty_squares_go_to_the_side_with_more_discs() {
        let board = Board::new(ByColor { black: 0b111, white: bit(63) }, Color::White);
        assert_eq!(board.outcome(Goal::Win).to_string(), "black wins (63-1)");
        assert_eq!(board.outcome(Goal::Lose).to_string(), "white wins (63-1)");
        let level = Board::new(ByColor { black: 1, white: bit(62) }, Color::White);
        assert_eq!(level.outcome(Goal::Win).to_string(), "draw (32-32)");
    }
}
