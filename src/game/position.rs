//! The rules of a game, and nothing else.

use std::fmt::Debug;
use std::ops::BitXor;

use super::{Color, Goal, Outcome, Setup};
use crate::platform::cpu::{Cpu, Portable};

pub(crate) trait Position: Copy + Eq + Debug + Send + Sync + 'static {
    type Move: Copy + Eq + Debug + Send + Sync;

    /// The game's name in commands and files.
    const NAME: &str;

    const START: Self;

    /// The move of a side that cannot otherwise move, in a game that goes on then.
    const PASS: Option<Self::Move> = None;

    fn turn(&self) -> Color;

    fn key(&self) -> Key;

    fn setup(&self) -> Setup;

    /// The discs or pieces of both sides.
    fn pieces(&self) -> u32;

    /// A rough count of the mover's turns that will still need thought, to share out a clock.
    fn moves_ahead(&self) -> u32;

    /// Appends the legal moves, always in the same order. There are none once the game is over.
    fn generate(&self, cpu: impl Cpu, moves: &mut Vec<Self::Move>);

    /// How many moves `generate` would append. `scratch` comes back as it was.
    fn count_moves(&self, cpu: impl Cpu, scratch: &mut Vec<Self::Move>) -> usize;

    fn after(&self, cpu: impl Cpu, mv: Self::Move) -> Self;

    /// The result of a position without moves.
    fn outcome(&self, goal: Goal) -> Outcome;

    /// After how many counted plies the game is drawn; `None` where positions never come back.
    #[inline(always)]
    fn draw_limit(&self, _: Goal) -> Option<u32> {
        None
    }

    /// Whether the move from `before` starts the count towards the draw limit again.
    /// Nothing from before such a move can be repeated.
    #[inline(always)]
    fn restarts_count(&self, _before: &Self, _: Goal) -> bool {
        true
    }

    /// The plies of a further draw count, if that has run out at the end of a line of positions.
    fn special_draw(_line: &[Self], _: Goal) -> Option<u32> {
        None
    }

    /// The legal moves, where speed does not matter.
    fn moves(&self) -> Vec<Self::Move> {
        let mut moves = Vec::new();
        self.generate(Portable, &mut moves);
        moves
    }
}

/// How positions come back from files and from other layers.
pub(crate) trait Packing: Position {
    /// A file holds so many of a [`Setup`]'s sets, with so many bytes for each.
    const SETS: usize;
    const SET_BYTES: usize;

    /// `None` if it is no position of this game.
    fn from_setup(setup: Setup) -> Option<Self>;

    /// The position under each symmetry of the game, swapping the colours among them.
    fn symmetries(&self) -> Vec<Self>;
}

/// How many plies at the end of a line of positions count towards the draw limit.
pub(crate) fn counted_plies<P: Position>(line: &[P], goal: Goal) -> usize {
    line.array_windows()
        .rev()
        .take_while(|[before, after]| !after.restarts_count(before, goal))
        .count()
}

/// Whether the last position of a line stands in it for the third time.
pub(crate) fn is_third_repetition<P: Position>(line: &[P], goal: Goal) -> bool {
    let recent = line.iter().rev().take(counted_plies(line, goal) + 1);
    recent.filter(|&position| Some(position) == line.last()).count() >= 3
}

/// The hash of a position. It is the same on every machine and in every run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Key(pub(crate) u64);

impl Key {
    /// Hashes one word of a position. Each `LANE` is another hash function, so that the keys of
    /// several words can be combined with `^`.
    #[inline(always)]
    pub(crate) fn of<const LANE: usize>(word: u64) -> Self {
        /// Odd numbers from the fractions of the square roots of the first primes.
        const NOISE: [u64; 7] = [
            0x6a09_e667_f3bc_c909,
            0xbb67_ae85_84ca_a73b,
            0x3c6e_f372_fe94_f82b,
            0xa54f_f53a_5f1d_36f1,
            0x510e_527f_ade6_82d1,
            0x9b05_688c_2b3e_6c1f,
            0x1f83_d9ab_fb41_bd6b,
        ];
        let product = u128::from(word ^ NOISE[LANE]) * u128::from(NOISE[LANE + 1]);
        Self(product as u64 ^ (product >> 64) as u64)
    }

    /// Picks one of `slots` places.
    #[inline(always)]
    pub(crate) fn slot(self, slots: usize) -> usize {
        ((u128::from(self.0) * slots as u128) >> 64) as usize
    }
}

impl BitXor for Key {
    type Output = Self;

    #[inline(always)]
    fn bitxor(self, other: Self) -> Self {
        Self(self.0 ^ other.0)
    }
}
