//! A draughts position, its quiet moves and its draw limits.

use std::marker::PhantomData;

use super::geometry::Step;
use super::rules::{Crowning, End, Ending, EndingDraw, Rules};
use super::streak::Streak;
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
    /// The mover's and the opponent's.
    pub(super) streaks: [Streak; 2],
    rules: PhantomData<R>,
}

/// The squares that a move touches: its start, its end and its victims. The position tells which
/// is which. Captures that differ only in their route are thereby one move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Move(pub(super) u64);

impl Move {
    /// A bit that no square uses. It marks a capture in which a man is crowned on its way.
    pub(super) const CROWNS: u64 = 1 << 63;
}

impl<R: Rules> Board<R> {
    pub(super) const fn new(pieces: ByColor<u64>, kings: u64, turn: Color) -> Self {
        let (own, other) = match turn {
            Color::Black => (pieces.black, pieces.white),
            Color::White => (pieces.white, pieces.black),
        };
        Self { own, other, kings, turn, streaks: [Streak::NONE; 2], rules: PhantomData }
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
        let streaks = [self.streaks[1], self.streaks[0]];
        Self { own: self.other, other: self.own, turn: !self.turn, streaks, ..*self }
    }

    /// The board turned round with the colours swapped, which is the same position.
    #[inline(always)]
    pub(super) fn mirrored(&self) -> Self {
        let (own, other) = (R::GEOMETRY.turned(self.own), R::GEOMETRY.turned(self.other));
        let turned = |it: Streak| Streak::new(R::GEOMETRY.turned(it.king()), it.moves());
        let streaks =
            if R::RULES.limits_king_moves { self.streaks.map(turned) } else { self.streaks };
        Self {
            own,
            other,
            kings: R::GEOMETRY.turned(self.kings),
            turn: !self.turn,
            streaks,
            ..*self
        }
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

    /// Whether the game is over although there may be moves.
    #[inline(always)]
    pub(super) fn has_lost_to_a_king(&self) -> bool {
        R::RULES.end == End::FirstKing && self.other & self.kings != 0
    }

    /// Whether a piece could move if captures were set aside.
    #[inline(always)]
    pub(super) fn can_step(&self) -> bool {
        let (mut reach, kings) = (0, self.free_kings());
        for direction in R::GEOMETRY.forwards(self.turn) {
            reach |= direction.step(self.own & !self.kings | kings) | direction.step_back(kings);
        }
        reach & self.empty() != 0
    }

    /// The empty squares that kings on `from` pass on their way in one direction.
    #[inline(always)]
    pub(super) fn king_reach(from: u64, direction: impl Step, empty: u64) -> u64 {
        if R::KINGS_FLY {
            direction.slide(from, empty, R::GEOMETRY.size)
        } else {
            direction.step(from) & empty
        }
    }

    /// Where a king on `from` could go if captures were set aside.
    #[inline(always)]
    pub(super) fn king_moves(&self, from: u64) -> u64 {
        let mut reach = 0;
        for direction in R::GEOMETRY.directions(Color::White) {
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
        for from in squares(self.free_kings()) {
            for to in squares(self.king_moves(bit(from))) {
                moves.push(Move(bit(from) | bit(to)));
            }
        }
    }

    #[inline(always)]
    fn count_quiet(&self) -> u32 {
        let mut count = 0;
        for direction in R::GEOMETRY.forwards(self.turn) {
            count += (direction.step(self.own & !self.kings) & self.empty()).count_ones();
        }
        count + self.count_king_moves()
    }

    /// The kings' quiet moves.
    #[inline(always)]
    pub(super) fn count_king_moves(&self) -> u32 {
        let (mut count, kings) = (0, self.free_kings());
        if kings != 0 {
            // In one direction, no two kings reach the same square.
            for direction in R::GEOMETRY.directions(Color::White) {
                count += Self::king_reach(kings, direction, self.empty()).count_ones();
            }
        }
        count
    }

    /// Whether a man's quiet move restarts the draw count, in playing to win.
    pub(super) fn men_restart_count(&self) -> bool {
        self.ending_draw(Goal::Win).is_none()
    }

    pub(super) fn has_count_for_lone_king(&self) -> bool {
        self.ending_draw(Goal::Win).is_some_and(|it| matches!(it.ending, Ending::LoneKing { .. }))
    }

    /// The draw count of this ending, if it has one of its own. In playing to lose, none has.
    #[inline(always)]
    fn ending_draw(&self, goal: Goal) -> Option<EndingDraw> {
        if self.own & self.kings == 0 || self.other & self.kings == 0 || goal == Goal::Lose {
            return None;
        }
        let pieces = self.pieces();
        let has_lone_king = self.own.is_power_of_two() || self.other.is_power_of_two();
        R::RULES.ending_draws.iter().copied().find(|draw| match draw.ending {
            Ending::LoneKing { max_pieces, min_kings } => {
                has_lone_king && pieces <= max_pieces + 1 && self.kings.count_ones() > min_kings
            }
            Ending::FewPieces { max_pieces } => pieces <= max_pieces,
        })
    }
}

impl<R: Rules> Position for Board<R> {
    type Move = Move;

    const NAME: &str = R::RULES.name;
    const START: Self = {
        let (geometry, rows) = (R::GEOMETRY, R::RULES.rows_of_men);
        let (black, white) = (geometry.rows(0, rows), geometry.rows(geometry.size - rows, rows));
        Self::new(ByColor { black, white }, 0, R::RULES.first_mover)
    };

    #[inline(always)]
    fn turn(&self) -> Color {
        self.turn
    }

    #[inline(always)]
    fn key(&self) -> Key {
        // No square uses the top bit.
        let kings_and_turn = self.kings | (self.turn as u64) << 63;
        let [own, other] =
            self.streaks.map(|it| if R::RULES.limits_king_moves { it.high_bits() } else { 0 });
        Key::of::<0>(self.own | own)
            ^ Key::of::<1>(self.other | other)
            ^ Key::of::<2>(kings_and_turn)
    }

    #[inline(always)]
    fn setup(&self) -> Setup {
        let pack = |set| R::GEOMETRY.without_gaps(set);
        let mut kings = pack(self.kings);
        if R::RULES.limits_king_moves {
            let [own, other] = self.streaks;
            let streaks = ByColor::seen_by(
                self.turn,
                own.pack(self.own & self.kings),
                other.pack(self.other & self.kings),
            );
            kings |= (streaks.black | streaks.white << Streak::BITS) << R::GEOMETRY.squares();
        }
        Setup { pieces: self.by_color().map(pack), kings, turn: self.turn }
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
            _ if self.has_lost_to_a_king() => {}
            0 => self.generate_quiet(moves),
            capturers => self.generate_captures(cpu, capturers, moves),
        }
    }

    #[inline(always)]
    fn count_moves(&self, cpu: impl Cpu, scratch: &mut Vec<Move>) -> usize {
        match self.capturers() {
            _ if self.has_lost_to_a_king() => 0,
            0 => self.count_quiet() as usize,
            capturers => self.count_captures(cpu, capturers, scratch),
        }
    }

    #[inline(always)]
    fn after(&self, _: impl Cpu, mv: Move) -> Self {
        let (from, to) = (self.origin(mv), self.destination(mv));
        let is_king = from & self.kings != 0
            || (R::RULES.crowning == Crowning::AtOnce && mv.0 & Move::CROWNS != 0);
        let crowned = if is_king { to } else { R::GEOMETRY.crowning_row(self.turn) };
        Self {
            own: self.other & !mv.0,
            other: self.own ^ from ^ to,
            kings: self.kings & !mv.0 | to & crowned,
            turn: !self.turn,
            streaks: self.streaks_after(mv),
            rules: PhantomData,
        }
    }

    fn outcome(&self, goal: Goal) -> Outcome {
        let reason =
            if self.has_lost_to_a_king() { Reason::FirstKing } else { Reason::NoMove(self.turn) };
        Outcome { winner: Some(goal.winner(!self.turn)), reason }
    }

    /// An ending with a count of its own begins with a capture or a crowning, which restarts the
    /// usual count too. So a single count serves all the rules.
    #[inline(always)]
    fn draw_limit(&self, goal: Goal) -> Option<u32> {
        Some(self.ending_draw(goal).map_or(R::RULES.draw_plies, |draw| draw.plies))
    }

    fn special_draw(line: &[Self], goal: Goal) -> Option<u32> {
        let plies = R::RULES.long_diagonal_plies.filter(|_| goal == Goal::Win)?;
        let is_held = |board: &Self| {
            let holder = (board.own | board.other) & R::GEOMETRY.long_diagonal();
            board.pieces() == 4
                && holder.is_power_of_two()
                && (holder == board.own || holder == board.other)
                && board.ending_draw(goal).is_some()
        };
        line[line.len().checked_sub(plies as usize + 1)?..].iter().all(is_held).then_some(plies)
    }

    #[inline(always)]
    fn restarts_count(&self, before: &Self, goal: Goal) -> bool {
        let captured = self.own != before.other;
        match self.ending_draw(goal) {
            None => captured || self.other & !self.kings != before.own & !before.kings,
            Some(EndingDraw { ending: Ending::LoneKing { .. }, plies }) => {
                before.ending_draw(goal).is_none_or(|draw| draw.plies != plies)
            }
            Some(EndingDraw { ending: Ending::FewPieces { .. }, .. }) => {
                captured || self.kings.count_ones() != before.kings.count_ones()
            }
        }
    }
}

impl<R: Rules> Packing for Board<R> {
    const SET_BYTES: usize =
        if R::RULES.limits_king_moves { 8 } else { R::GEOMETRY.squares().div_ceil(8) };
    const SETS: usize = 3;

    #[inline(always)]
    fn from_setup(setup: Setup) -> Option<Self> {
        let (mut sets, turn, mut streaks) = (setup.sets(), setup.turn, 0);
        if R::RULES.limits_king_moves {
            streaks = sets[2] >> R::GEOMETRY.squares();
            sets[2] ^= streaks << R::GEOMETRY.squares();
        }
        let [black, white, kings] = sets.map(|set| R::GEOMETRY.with_gaps(set));
        let crowned = black & R::GEOMETRY.crowning_row(Color::Black)
            | white & R::GEOMETRY.crowning_row(Color::White);
        let is_sound = sets.iter().all(|set| set >> R::GEOMETRY.squares() == 0)
            && black & white == 0
            && kings & !(black | white) == 0
            && crowned & !kings == 0;
        let mut board = is_sound.then(|| Self::new(ByColor { black, white }, kings, turn))?;
        if streaks != 0 {
            let packed =
                ByColor { black: streaks % (1 << Streak::BITS), white: streaks >> Streak::BITS };
            board.streaks = [
                Streak::unpack(packed[turn], board.own, kings)?,
                Streak::unpack(packed[!turn], board.other, kings)?,
            ];
        }
        Some(board)
    }

    fn symmetries(&self) -> Vec<Self> {
        vec![*self, self.mirrored()]
    }
}
