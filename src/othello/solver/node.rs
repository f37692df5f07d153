//! A position in the last plies, in the form that is quickest to move from.

use crate::game::bit;
use crate::othello::board::Discs;
use crate::othello::kernels::{self, Broadcast};
use crate::platform::cpu::Cpu;

#[derive(Clone, Copy)]
pub(super) struct Node {
    own: Broadcast,
    other: Broadcast,
    /// It is known before the flips are, so the next move can be chosen while they are worked out.
    pub(super) empty: u64,
}

impl Node {
    #[inline(always)]
    pub(super) fn of(discs: Discs) -> Self {
        Self {
            own: Broadcast::of(discs.own),
            other: Broadcast::of(discs.other),
            empty: discs.empty(),
        }
    }

    #[inline(always)]
    pub(super) fn discs(self) -> Discs {
        Discs { own: self.own.get(), other: self.other.get() }
    }

    #[inline(always)]
    pub(super) fn placements(self, cpu: impl Cpu) -> u64 {
        kernels::placements(cpu, self.own, self.other)
    }

    #[inline(always)]
    pub(super) fn flips(self, cpu: impl Cpu, square: usize) -> Broadcast {
        kernels::flips(cpu, self.own, self.other, square)
    }

    #[inline(always)]
    pub(super) fn after_flipping(self, square: usize, flips: Broadcast) -> Self {
        let other = self.own ^ Broadcast::of_square(square) ^ flips;
        Self { own: self.other ^ flips, other, empty: self.empty ^ bit(square) }
    }
}
