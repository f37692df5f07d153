//! The counts of a slice's results.

use std::cmp::Reverse;

use bytemuck::{Pod, Zeroable};

use super::entry::decode;
use crate::search::Wdl;

/// For the side to move, and leaving the draw limit aside.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Statistics {
    pub(crate) wins: u64,
    pub(crate) draws: u64,
    pub(crate) losses: u64,
    /// The wins and losses that the draw limit turns into draws.
    pub(crate) cursed: u64,
    /// The greatest distance of any other win.
    pub(crate) longest: u64,
}

impl Statistics {
    /// From how often each entry occurs in a slice with this draw limit.
    pub(super) fn of(counts: &[u64; 256], limit: u8) -> Self {
        let mut all = Self::default();
        for (entry, &count) in (0..=u8::MAX).zip(counts).filter(|&(_, &count)| count > 0) {
            let wdl = decode(entry);
            *match wdl {
                Wdl::Win(_) => &mut all.wins,
                Wdl::Draw => &mut all.draws,
                Wdl::Loss(_) => &mut all.losses,
            } += count;
            match wdl {
                _ if wdl.distance() > Some(limit) => all.cursed += count,
                Wdl::Win(Reverse(plies)) => all.longest = plies.into(),
                _ => {}
            }
        }
        all
    }

    pub(crate) fn positions(self) -> u64 {
        self.wins.saturating_add(self.draws).saturating_add(self.losses)
    }

    pub(crate) fn add(&mut self, other: Self) {
        self.wins = self.wins.saturating_add(other.wins);
        self.draws = self.draws.saturating_add(other.draws);
        self.losses = self.losses.saturating_add(other.losses);
        self.cursed = self.cursed.saturating_add(other.cursed);
        self.longest = self.longest.max(other.longest);
    }
}
