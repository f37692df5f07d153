//! What a position is worth to the side to move.

use std::ops::{Add, Neg, Sub};

/// Hundredths of a disc or a man. The values near the ends of the range are finished games of
/// draughts, with the nearer win above the more distant one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Score(i32);

impl Score {
    /// One disc, or one man.
    pub(crate) const UNIT: i32 = 100;
    pub(crate) const DRAW: Self = Self(0);
    pub(crate) const WIN: Self = Self(30_000);
    pub(super) const INFINITY: Self = Self(32_000);
    /// A position that the endgame tables call won. Any win that is seen to its end ranks higher.
    pub(super) const TABLE_WIN: Self = Self(29_500);
    /// In no game could a score up to this be taken for a proof.
    const SUREST_GUESS: Self = Self(6_000);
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
    pub(crate) fn as_guess(self) -> Self {
        self.clamp(-Self::SUREST_GUESS, Self::SUREST_GUESS)
    }

    /// How far away the end is, or the endgame tables, if this is a win or a loss.
    #[inline(always)]
    pub(crate) fn plies_to_end(self) -> Option<i32> {
        let range = Self::WIN.0 - Self::TABLE_WIN.0;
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

    /// Asks only whether a score is above `alpha`.
    #[inline(always)]
    pub(crate) fn above(alpha: Score) -> Self {
        Self { alpha, beta: alpha + 1 }
    }

    /// The nearest score that is not inside.
    #[inline(always)]
    pub(super) fn side(self, is_above: bool) -> Score {
        if is_above { self.beta } else { self.alpha }
    }

    #[inline(always)]
    pub(crate) fn for_opponent(self) -> Self {
        Self { alpha: -self.beta, beta: -self.alpha }
    }
}
