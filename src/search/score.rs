//! Scores, depths and windows.

use std::ops::{Add, Neg, Sub};

/// A number of plies still to search.
pub(crate) type Depth = i32;

pub(crate) const MAX_DEPTH: Depth = 128;

/// What a position is worth to the side to move, in hundredths of a disc or a man. The values near
/// the ends of the range are won games of draughts, which work like mate scores in chess.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Score(i32);

impl Score {
    /// One disc, or one man.
    pub(crate) const UNIT: i32 = 100;
    pub(crate) const DRAW: Self = Self(0);
    pub(crate) const WIN: Self = Self(30_000);
    pub(super) const INFINITY: Self = Self(32_000);
    /// A position that the tablebase calls won. Any win that is seen to its end ranks higher.
    pub(super) const TABLEBASE_WIN: Self = Self(29_500);
    /// In no game could a score up to this be taken for a proof.
    const MAX_ESTIMATE: Self = Self(6_000);
    /// No evaluation may reach this.
    pub(crate) const SLOWEST_WIN: Self = Self(29_000);

    #[inline(always)]
    pub(crate) const fn new(hundredths: i32) -> Self {
        Self(hundredths)
    }

    #[inline(always)]
    pub(crate) const fn get(self) -> i32 {
        self.0
    }

    /// The nearest score that claims no proof.
    pub(crate) fn as_estimate(self) -> Self {
        self.clamp(-Self::MAX_ESTIMATE, Self::MAX_ESTIMATE)
    }

    /// How far away the end is, or the tablebase, if this is a win or a loss.
    #[inline(always)]
    pub(crate) fn plies_to_end(self) -> Option<i32> {
        let range = Self::WIN.0 - Self::TABLEBASE_WIN.0;
        (self.0.abs() >= Self::SLOWEST_WIN.0).then(|| (Self::WIN.0 - self.0.abs()) % range)
    }

    /// The same result seen from `plies` earlier in the game; from later, if negative.
    #[inline(always)]
    pub(crate) fn delayed(self, plies: i32) -> Self {
        match self.plies_to_end() {
            Some(_) => Self(self.0.signum() * (self.0.abs() - plies).max(Self::SLOWEST_WIN.0)),
            None => self,
        }
    }

    /// The TT counts the plies to a win from the node, and the search from the root.
    #[inline(always)]
    pub(super) fn to_tt(self, ply: usize) -> Self {
        self.delayed(-(ply as i32))
    }
}

impl Neg for Score {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self(-self.0)
    }
}

impl Add<i32> for Score {
    type Output = Self;

    #[inline(always)]
    fn add(self, hundredths: i32) -> Self {
        Self(self.0 + hundredths)
    }
}

impl Sub<i32> for Score {
    type Output = Self;

    #[inline(always)]
    fn sub(self, hundredths: i32) -> Self {
        Self(self.0 - hundredths)
    }
}

/// The scores between which a result matters.
#[derive(Clone, Copy)]
pub(crate) struct Window {
    pub(crate) alpha: Score,
    pub(crate) beta: Score,
}

impl Window {
    pub(crate) const FULL: Self = Self { alpha: Score(-Score::INFINITY.0), beta: Score::INFINITY };

    /// A null window, which asks only whether a score is above `alpha`.
    #[inline(always)]
    pub(crate) fn null(alpha: Score) -> Self {
        Self { alpha, beta: alpha + 1 }
    }

    #[inline(always)]
    pub(crate) fn for_opponent(self) -> Self {
        Self { alpha: -self.beta, beta: -self.alpha }
    }
}
