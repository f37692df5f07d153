//! The trained draughts evaluation: windows over the men, and terms for material and kings.
//!
//! Each side is scored from its own end of the board with the same weights, and the evaluation is
//! the difference. Weights are blended from a full board to an empty one.

use std::marker::PhantomData;
use std::sync::LazyLock;

use super::board::Board;
use super::geometry::Geometry;
use super::rules::{Checkers, International, Rules};
use crate::cpu::Cpu;
use crate::game::{Color, Position, squares};
use crate::search::{Evaluator, Score};
use crate::weights::{Features, Indices, Link, Patterns};

/// A window is four rows by four columns, which hold eight squares.
const WINDOW: usize = 4;
const WINDOW_CONTENTS: usize = 6561;
/// The lanes for one side's windows. Black has the first ones, and White those after.
const SIDE_LANES: usize = 16;
const LANES: usize = 2 * SIDE_LANES;

/// The counts that tell one balance of material from another; higher ones are lumped together.
const MEN_COUNTS: usize = 21;
const KING_COUNTS: usize = 4;
const ARMIES: usize = MEN_COUNTS * KING_COUNTS;

// The first feature of each term.
const MEN: usize = 0;
const KINGS: usize = 1;
const KING_MOVES: usize = 2;
const THREAT: usize = 3;
const KING_SQUARE: usize = 4;
const MAN_MOVES: usize = KING_SQUARE + 64;
const LOPSIDED: usize = MAN_MOVES + 64;
const MATERIAL: usize = LOPSIDED + 32;
const WINDOWS: usize = MATERIAL + ARMIES * ARMIES;

/// Where a game's windows stand.
pub(crate) trait Windowed: Rules {
    /// The columns from one window to the next. Every row starts windows.
    const STRIDE: usize;

    /// One side's windows: the far half. The opponent's, turned round, cover the near half.
    const COUNT: usize = {
        let room = Self::GEOMETRY.size - WINDOW;
        ((room + 1) * (room / Self::STRIDE + 1)).div_ceil(2)
    };

    fn patterns() -> &'static Patterns<LANES>;
}

impl Windowed for Checkers {
    const STRIDE: usize = 1;

    fn patterns() -> &'static Patterns<LANES> {
        static PATTERNS: LazyLock<Patterns<LANES>> = LazyLock::new(windows::<Checkers>);
        &PATTERNS
    }
}

impl Windowed for International {
    const STRIDE: usize = 2;

    fn patterns() -> &'static Patterns<LANES> {
        static PATTERNS: LazyLock<Patterns<LANES>> = LazyLock::new(windows::<International>);
        &PATTERNS
    }
}

/// White's men are the positive ones. Black's lanes negate them, so each side sees its own so.
fn windows<R: Windowed>() -> Patterns<LANES> {
    let across = (R::GEOMETRY.size - WINDOW) / R::STRIDE + 1;
    let lane = |lane: usize| {
        let (number, side) = (lane % SIDE_LANES, [Color::Black, Color::White][lane / SIDE_LANES]);
        let (top, left) = (number / across, number % across * R::STRIDE);
        let window =
            if number < R::COUNT { R::GEOMETRY.rectangle(top, left, WINDOW, WINDOW) } else { 0 };
        let squares: Vec<_> =
            squares(window).map(|index| R::GEOMETRY.seen_by(side, index)).collect();
        (squares, if side == Color::White { 1 } else { -1 })
    };
    let lanes: Vec<_> = (0..LANES).map(lane).collect();
    Patterns::new(lanes.iter().map(|(squares, sign)| (&squares[..], *sign)))
}

pub(crate) struct Trained<R> {
    patterns: &'static Patterns<LANES>,
    /// Each feature's weight on a full board and on an empty one.
    weights: Vec<[i16; 2]>,
    rules: PhantomData<R>,
}

impl<R: Windowed> Evaluator<Board<R>> for Trained<R> {
    type State = Indices<LANES>;

    #[inline(always)]
    fn state(&self, board: &Board<R>) -> Self::State {
        let men = board.men();
        self.patterns.indices(men.white, men.black)
    }

    #[inline(always)]
    fn update(&self, state: &Self::State, before: &Board<R>, after: &Board<R>) -> Self::State {
        let (had, has) = (before.own & !before.kings, after.other & !after.kings);
        let taken = before.other & !before.kings & !after.own;
        let sign = if before.turn == Color::White { 1 } else { -1 };
        let mut indices = *state;
        self.patterns.add(&mut indices, has & !had | taken, sign);
        self.patterns.add(&mut indices, had & !has, -sign);
        indices
    }

    #[inline(always)]
    fn evaluate(&self, _: impl Cpu, board: &Board<R>, state: &Self::State) -> Score {
        let weights = &self.weights[..Board::<R>::feature_count()];
        let (mut full, mut empty) = (0, 0);
        board.visit_features(
            state,
            #[inline(always)]
            |feature, amount| {
                full += amount * i32::from(weights[feature][0]);
                empty += amount * i32::from(weights[feature][1]);
            },
        );
        let (left, all) = (i64::from(board.pieces_left()), i64::from(Board::<R>::ALL_PIECES));
        let blend = i64::from(full) * left + i64::from(empty) * (all - left);
        let limit = Score::SLOWEST_WIN.get() - 1;
        Score::new(
            ((blend / (all * i64::from(Board::<R>::RESOLUTION))) as i32).clamp(-limit, limit),
        )
    }
}

impl<R: Windowed> Features for Board<R> {
    type Trained = Trained<R>;

    const PATTERN_SET: &str = "windows-4x4";
    const KNOTS: usize = 2;
    const RESOLUTION: i32 = 8;
    const LINK: Link = Link::Odds { scale: 45.0 };

    #[inline(always)]
    fn feature_count() -> usize {
        WINDOWS + R::COUNT * WINDOW_CONTENTS
    }

    fn phase(&self) -> f32 {
        1.0 - self.pieces_left() as f32 / Self::ALL_PIECES as f32
    }

    fn features(&self, visit: impl FnMut(usize, i32)) {
        let men = self.men();
        self.visit_features(&R::patterns().indices(men.white, men.black), visit);
    }

    fn trained(weights: Vec<i16>) -> Trained<R> {
        let weights = weights.as_chunks().0.to_vec();
        Trained { patterns: R::patterns(), weights, rules: PhantomData }
    }
}

impl<R: Windowed> Board<R> {
    const ALL_PIECES: u32 = (Self::START.own | Self::START.other).count_ones();

    #[inline(always)]
    fn pieces_left(&self) -> u32 {
        (self.own | self.other).count_ones().min(Self::ALL_PIECES)
    }

    #[inline(always)]
    fn visit_features(&self, indices: &Indices<LANES>, mut visit: impl FnMut(usize, i32)) {
        let waiting = self.with_turn_passed();
        self.visit_mover_features(indices, 1, &mut visit);
        waiting.visit_mover_features(indices, -1, &mut visit);
        // These two depend on whose turn it is.
        visit(MATERIAL + self.army() * ARMIES + waiting.army(), 1);
        visit(THREAT, i32::from(waiting.capturers() != 0));
    }

    #[inline(always)]
    fn visit_mover_features(
        &self,
        indices: &Indices<LANES>,
        sign: i32,
        visit: &mut impl FnMut(usize, i32),
    ) {
        let lanes = &indices.0[self.turn as usize * SIDE_LANES..][..R::COUNT];
        for (window, &index) in lanes.iter().enumerate() {
            let centre = WINDOWS + window * WINDOW_CONTENTS + WINDOW_CONTENTS / 2;
            visit(centre.wrapping_add_signed(index.into()), sign);
        }

        let (men, kings, empty) = (self.own & !self.kings, self.own & self.kings, self.empty());
        let [left, right] = R::GEOMETRY.forwards(self.turn).map(|way| way.step(men) & empty);
        let on_left = (men & const { left_half(R::GEOMETRY) }).count_ones();
        visit(MEN, sign * men.count_ones() as i32);
        visit(MAN_MOVES + (left.count_ones() + right.count_ones()) as usize, sign);
        visit(LOPSIDED + men.count_ones().abs_diff(2 * on_left) as usize, sign);

        if kings != 0 {
            let mut reach = 0;
            for direction in R::GEOMETRY.directions(self.turn) {
                reach |= Self::king_reach(kings, direction, empty);
            }
            visit(KINGS, sign * kings.count_ones() as i32);
            visit(KING_MOVES, sign * reach.count_ones() as i32);
            for index in squares(kings) {
                visit(KING_SQUARE + R::GEOMETRY.seen_by(self.turn, index), sign);
            }
        }
    }

    /// Numbers the mover's material.
    #[inline(always)]
    fn army(&self) -> usize {
        let men = ((self.own & !self.kings).count_ones() as usize).min(MEN_COUNTS - 1);
        men * KING_COUNTS + ((self.own & self.kings).count_ones() as usize).min(KING_COUNTS - 1)
    }
}

const fn left_half(geometry: Geometry) -> u64 {
    geometry.rectangle(0, 0, geometry.size, geometry.size / 2)
}
