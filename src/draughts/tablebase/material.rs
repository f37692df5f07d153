//! The balance of material that names a slice.

use std::fmt;

use crate::draughts::board::Board;
use crate::draughts::rules::Rules;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Army {
    pub(super) men: u32,
    pub(super) kings: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Material {
    /// The mover's.
    pub(super) own: Army,
    pub(super) other: Army,
}

impl Material {
    /// The most pieces that a side has in any slice.
    pub(super) const MAX_ARMY: u32 = 5;
    /// A position with few enough pieces for a probe may have one more.
    const COUNTS: usize = Self::MAX_ARMY as usize + 2;
    pub(super) const NUMBERS: usize = Self::COUNTS.pow(4);

    #[inline(always)]
    pub(super) fn of<R: Rules>(board: &Board<R>) -> Self {
        let (men, kings) = (!board.kings, board.kings);
        let (own, other) = (board.own, board.other);
        Self {
            own: Army { men: (own & men).count_ones(), kings: (own & kings).count_ones() },
            other: Army { men: (other & men).count_ones(), kings: (other & kings).count_ones() },
        }
    }

    /// Every balance of up to `pieces`. Each comes after those that a capture or a crowning leads to.
    pub(crate) fn up_to(pieces: u32) -> Vec<Self> {
        (2..=pieces).flat_map(Self::of_size).collect()
    }

    pub(super) fn of_size(pieces: u32) -> Vec<Self> {
        let armies = |size| (0..=size).map(move |men| Army { men, kings: size - men });
        let pairs = |size| {
            armies(size)
                .flat_map(move |own| armies(pieces - size).map(move |other| Self { own, other }))
        };
        let mut all: Vec<_> = (1..pieces).flat_map(pairs).collect();
        all.retain(|it| it.largest_army() <= Self::MAX_ARMY);
        all.sort_by_key(|&it| (it.own.men + it.other.men, it.min(it.swapped()), it));
        all
    }

    pub(super) fn largest_army(self) -> u32 {
        (self.own.men + self.own.kings).max(self.other.men + self.other.kings)
    }

    /// Whether captures and crownings can lead to `later`, with either side to move.
    pub(super) fn can_become(self, later: Self) -> bool {
        let shrinks = |a: Army, b: Army| b.men <= a.men && b.men + b.kings <= a.men + a.kings;
        [later, later.swapped()]
            .iter()
            .any(|it| shrinks(self.own, it.own) && shrinks(self.other, it.other))
    }

    pub(crate) fn pieces(self) -> u32 {
        self.own.men + self.own.kings + self.other.men + self.other.kings
    }

    /// The same pieces with the other side to move.
    pub(super) fn swapped(self) -> Self {
        Self { own: self.other, other: self.own }
    }

    #[inline(always)]
    pub(super) fn number(self) -> usize {
        let counts = [self.own.men, self.own.kings, self.other.men, self.other.kings];
        counts.into_iter().fold(0, |number, count| number * Self::COUNTS + count as usize)
    }
}

/// `1m2k-v-0m1k`: the mover's men and kings, then the opponent's.
impl fmt::Display for Material {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { own, other } = self;
        f.pad(&format!("{}m{}k-v-{}m{}k", own.men, own.kings, other.men, other.kings))
    }
}
