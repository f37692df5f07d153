//! The trained draughts evaluation: windows over the men, and terms for material and kings.
//!
//! Each side is described from its own end of the board, with the same features. The mover's are
//! one half of the network's inputs, and the opponent's the other.

use std::marker::PhantomData;

use super::board::Board;
use super::classic::{self, material};
use super::geometry::{Geometry, Step};
use super::params::CLASSIC_PARAMS;
use super::rules::Rules;
use super::{kings, runaways};
use crate::eval::{
    Features, Indices, Network, PatternSet, Patterns, Prediction, Vector, add_embedding,
};
use crate::game::{Color, Goal, Position};
use crate::platform::cpu::Cpu;
use crate::search::{Evaluator, Params, Policy, Score};

/// A window is four rows by four columns, which hold eight squares.
const WINDOW: usize = 4;
const WINDOW_CONTENTS: usize = 6561;
/// The lanes for one side's windows. Black has the first ones, and White those after.
const SIDE_LANES: usize = 16;
const LANES: usize = 2 * SIDE_LANES;

/// The counts that tell one balance of material from another; higher ones are lumped together.
const MEN_COUNTS: usize = 21;
const KING_COUNTS: usize = 4;
const MATERIALS: usize = MEN_COUNTS * KING_COUNTS;

// The first feature of each term.
const THREAT: usize = 0;
const OWN_MATERIAL: usize = 1;
const MAN_MOVES: usize = OWN_MATERIAL + MATERIALS;
const IMBALANCE: usize = MAN_MOVES + 64;
const MATERIAL: usize = IMBALANCE + 32;
const OPPOSITION: usize = MATERIAL + MATERIALS * MATERIALS;
const KINGS: usize = OPPOSITION + MEN_COUNTS * 3 * 4;
const WINDOWS: usize = KINGS + kings::COUNT;

/// The columns from one window to the next. Every row starts windows.
const fn stride(geometry: Geometry) -> usize {
    if geometry.size > 8 { 2 } else { 1 }
}

/// One side's windows cover the far half. The opponent's, turned round, cover the near half.
const fn window_count(geometry: Geometry) -> usize {
    let spare = geometry.size - WINDOW;
    ((spare + 1) * (spare / stride(geometry) + 1)).div_ceil(2)
}

/// White's men are the positive ones. Black's lanes negate them, so that each side's own men are
/// positive to it.
const fn windows(geometry: Geometry) -> Patterns<LANES> {
    let across = (geometry.size - WINDOW) / stride(geometry) + 1;
    let (mut patterns, mut number) = (Patterns::EMPTY, 0);
    while number < window_count(geometry) {
        let (top, left) = (number / across, number % across * stride(geometry));
        let (mut window, mut place) = (geometry.rectangle(top, left, WINDOW, WINDOW), 0);
        while window != 0 {
            let square = window.trailing_zeros() as usize;
            patterns.set_digit(number, place, geometry.seen_by(Color::Black, square), -1);
            patterns.set_digit(SIDE_LANES + number, place, square, 1);
            (window, place) = (window & (window - 1), place + 1);
        }
        number += 1;
    }
    patterns
}

pub(crate) struct Trained<R> {
    network: Network,
    goal: Goal,
    pub(super) params: Params,
    rules: PhantomData<R>,
}

impl<R: Rules> Evaluator<Board<R>> for Trained<R> {
    type State = Indices<LANES>;

    fn params(&self) -> Params {
        self.params
    }

    #[inline(always)]
    fn has_margins(&self) -> bool {
        true
    }

    #[inline(always)]
    fn state(&self, cpu: impl Cpu, board: &Board<R>) -> Self::State {
        let men = board.men();
        Board::<R>::PATTERNS.indices(cpu, men.white, men.black)
    }

    #[inline(always)]
    fn update(
        &self,
        cpu: impl Cpu,
        state: &Self::State,
        before: &Board<R>,
        after: &Board<R>,
    ) -> Self::State {
        let (had, has) = (before.own & !before.kings, after.other & !after.kings);
        let taken = before.other & !before.kings & !after.own;
        let sign = if before.turn == Color::White { 1 } else { -1 };
        let mut indices = *state;
        Board::<R>::PATTERNS.add::<3>(cpu, &mut indices, has & !had | taken, sign);
        Board::<R>::PATTERNS.add::<1>(cpu, &mut indices, had & !has, -sign);
        indices
    }

    #[inline(always)]
    fn evaluate(&self, cpu: impl Cpu, board: &Board<R>, state: &Self::State) -> Score {
        let score = if self.network.is_narrow() {
            let embeddings = &self.network.embeddings[..Board::<R>::RUNAWAYS];
            let mut halves = [Vector::default(); 2];
            board.visit_features(
                state,
                #[inline(always)]
                |half, feature| add_embedding(cpu, &mut halves[half], &embeddings[feature]),
            );
            if let Some(later) =
                self.network.embeddings.get(Board::<R>::RUNAWAYS..Board::<R>::FEATURES)
            {
                board.visit_later_features(
                    #[inline(always)]
                    |half, feature| add_embedding(cpu, &mut halves[half], &later[feature]),
                );
            }
            board.narrow_output(cpu, &self.network, halves)
        } else {
            board.general_output(&self.network)
        };
        let limit = Score::SLOWEST_WIN.get() - 1;
        Score::new((score + board.prior(self.goal)).clamp(-limit, limit))
    }
}

impl<R: Rules> Features for Board<R> {
    type Trained = Trained<R>;

    const HIDDEN: usize = 32;
    const PHASES: usize = 6;
    const CLASSIC_PARAMS: Params = CLASSIC_PARAMS;
    const PREDICTION: Prediction = Prediction::Odds { scale: 45.0 };

    fn pattern_sets() -> Vec<PatternSet> {
        vec![
            PatternSet { name: "windows-kings", features: Self::RUNAWAYS },
            PatternSet { name: "windows-runaways", features: Self::FEATURES },
        ]
    }

    #[inline(always)]
    fn phase(&self, phases: usize) -> usize {
        let all = const { (Self::START.own | Self::START.other).count_ones() };
        (self.own | self.other).count_ones().min(all - 1) as usize * phases / all as usize
    }

    #[inline(always)]
    fn features(&self, cpu: impl Cpu, mut visit: impl FnMut(usize, usize)) {
        let men = self.men();
        self.visit_features(&Self::PATTERNS.indices(cpu, men.white, men.black), &mut visit);
        self.visit_later_features(|half, feature| visit(half, Self::RUNAWAYS + feature));
    }

    /// Games that are already won teach nothing, yet a further capture must still count as a gain.
    #[inline(always)]
    fn prior(&self, goal: Goal) -> i32 {
        let lead = material::<R>(self.own, self.kings) - material::<R>(self.other, self.kings);
        if goal == Goal::Win { lead } else { 0 }
    }

    fn classic_eval(&self, goal: Goal) -> Score {
        classic::evaluate(self, goal)
    }

    fn trained(network: Network, goal: Goal) -> Trained<R> {
        Trained { params: network.params(Self::PARAMS), network, goal, rules: PhantomData }
    }
}

impl<R: Rules> Board<R> {
    const PATTERNS: &Patterns<LANES> = &windows(R::GEOMETRY);
    const WINDOW_COUNT: usize = window_count(R::GEOMETRY);
    /// The first feature that the earlier pattern set lacks.
    const RUNAWAYS: usize = WINDOWS + Self::WINDOW_COUNT * WINDOW_CONTENTS;
    const FEATURES: usize = Self::RUNAWAYS + runaways::COUNT + kings::FRIEND_COUNT;

    /// The features from `RUNAWAYS` on, counted from there.
    #[inline(always)]
    fn visit_later_features(&self, mut visit: impl FnMut(usize, usize)) {
        let mover = self.with_white_to_move();
        mover.visit_later_of_white(
            #[inline(always)]
            |feature| visit(0, feature),
        );
        mover.mirrored().with_turn_passed().visit_later_of_white(
            #[inline(always)]
            |feature| visit(1, feature),
        );
    }

    #[inline(always)]
    #[expect(clippy::redundant_closure, reason = "a borrowed closure may not be inlined")]
    fn visit_later_of_white(&self, mut visit: impl FnMut(usize)) {
        self.visit_runaway_features(
            #[inline(always)]
            |feature| visit(feature),
        );
        self.visit_king_friends(
            #[inline(always)]
            |feature| visit(runaways::COUNT + feature),
        );
    }

    #[inline(always)]
    fn visit_features(&self, indices: &Indices<LANES>, mut visit: impl FnMut(usize, usize)) {
        let waiting = self.with_turn_passed();
        self.visit_mover_features(
            indices,
            #[inline(always)]
            |feature| visit(0, feature),
        );
        waiting.visit_mover_features(
            indices,
            #[inline(always)]
            |feature| visit(1, feature),
        );
        visit(0, MATERIAL + self.material_index() * MATERIALS + waiting.material_index());
        visit(0, OPPOSITION + self.opposition());
        if waiting.capturers() != 0 {
            visit(1, THREAT);
        }
        if self.kings != 0 {
            self.visit_king_features(
                #[inline(always)]
                |half, feature| visit(half, KINGS + feature),
            );
        }
    }

    #[inline(always)]
    fn visit_mover_features(&self, indices: &Indices<LANES>, mut visit: impl FnMut(usize)) {
        let lanes = &indices.0[self.turn as usize * SIDE_LANES..][..Self::WINDOW_COUNT];
        for (window, &index) in lanes.iter().enumerate() {
            let centre = WINDOWS + window * WINDOW_CONTENTS + WINDOW_CONTENTS / 2;
            visit(centre.wrapping_add_signed(index.into()));
        }

        let (men, empty) = (self.own & !self.kings, self.empty());
        let [left, right] = R::GEOMETRY.forwards(self.turn).map(|way| way.step(men) & empty);
        let on_left = (men & const { R::GEOMETRY.left_half() }).count_ones();
        visit(OWN_MATERIAL + self.material_index());
        visit(MAN_MOVES + (left.count_ones() + right.count_ones()) as usize);
        visit(IMBALANCE + men.count_ones().abs_diff(2 * on_left) as usize);
    }

    /// Numbers who has "the move", which decides many endings and which no sum of windows can tell:
    /// it is the parity of all pieces on every second row. Its worth depends on the material.
    #[inline(always)]
    fn opposition(&self) -> usize {
        let even = const { even_rows(R::GEOMETRY) };
        let system = if self.turn == Color::White { even } else { !even };
        let parity = ((self.own | self.other) & system).count_ones() as usize % 2;
        let (own, other) = (self.own.count_ones() as usize, self.other.count_ones() as usize);
        let balance =
            own.min(MEN_COUNTS - 1) * 3 + usize::from(own >= other) + usize::from(own > other);
        (balance * 2 + parity) * 2 + usize::from(self.kings != 0)
    }

    /// Numbers the mover's material.
    #[inline(always)]
    fn material_index(&self) -> usize {
        let men = ((self.own & !self.kings).count_ones() as usize).min(MEN_COUNTS - 1);
        men * KING_COUNTS + ((self.own & self.kings).count_ones() as usize).min(KING_COUNTS - 1)
    }
}

const fn even_rows(geometry: Geometry) -> u64 {
    let (mut set, mut row) = (0, 0);
    while row < geometry.size {
        set |= geometry.rows(row, 1);
        row += 2;
    }
    set
}
