//! The byte that a table holds for a position.

use std::cmp::Reverse;

use crate::search::{Probe, Wdl};

const LOSS: u8 = Wdl::CURSED + 1;

/// For an entry that is never read, and that compression may therefore choose. No draw limit is this
/// long.
pub(super) const DONT_CARE: u8 = Wdl::CURSED - 1;

#[inline(always)]
pub(super) fn encode(wdl: Wdl) -> u8 {
    match wdl {
        Wdl::Draw => 0,
        Wdl::Win(Reverse(plies)) => plies,
        Wdl::Loss(plies) => LOSS + plies,
    }
}

#[inline(always)]
pub(super) fn decode(entry: u8) -> Wdl {
    match entry {
        0 => Wdl::Draw,
        1..LOSS => Wdl::Win(Reverse(entry)),
        LOSS.. => Wdl::Loss(entry - LOSS),
    }
}

/// A result as a byte that is greater for a better one, which is what the generator compares.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Value(pub(super) u8);

impl Value {
    pub(super) const WORST: Self = Self(0);
    pub(super) const DRAW: Self = Self(LOSS);
    pub(super) const BEST: Self = Self(u8::MAX);

    #[inline(always)]
    pub(super) fn of(wdl: Wdl) -> Self {
        match wdl {
            Wdl::Loss(plies) => Self(plies),
            Wdl::Draw => Self::DRAW,
            Wdl::Win(Reverse(plies)) => Self(plies.wrapping_neg()),
        }
    }

    pub(super) fn wdl(self) -> Wdl {
        match self.0 {
            ..LOSS => Wdl::Loss(self.0),
            LOSS => Wdl::Draw,
            _ => Wdl::Win(Reverse(self.0.wrapping_neg())),
        }
    }

    /// Of a win or a loss.
    #[inline(always)]
    pub(super) fn distance(self) -> usize {
        self.0.cast_signed().unsigned_abs().into()
    }
}

/// How a slice holds its distances.
#[derive(Clone, Copy)]
pub(super) struct Precision {
    /// They are rounded up to a multiple of this, or to the limit.
    pub(super) step: u8,
    /// The draw limit of its positions.
    pub(super) limit: u8,
    /// Whether a win may be cursed by a later phase without saying so, as in version 1.
    pub(super) may_be_cursed: bool,
}

impl Precision {
    pub(super) fn round(self, wdl: Wdl) -> Wdl {
        match wdl.distance() {
            Some(plies) if plies <= self.limit => {
                wdl.at(plies.next_multiple_of(self.step).min(self.limit))
            }
            _ => wdl.at(Wdl::CURSED),
        }
    }

    /// What each entry means.
    pub(super) fn probes(self) -> [Probe; 256] {
        std::array::from_fn(|entry| {
            let wdl = self.round(decode(entry as u8));
            let Some(most @ 1..Wdl::CURSED) = wdl.distance() else { return Probe::exact(wdl) };
            let least = (most - 1) / self.step * self.step + 1;
            Probe::between(
                wdl.at(least),
                wdl.at(if self.may_be_cursed { Wdl::CURSED } else { most }),
            )
        })
    }
}
