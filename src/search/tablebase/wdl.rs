//! What a tablebase knows of a position, and what the draw rules make of that.

use std::cmp::Reverse;

use crate::game::{Key, Position};
use crate::search::root::Node;
use crate::search::score::Score;

use super::Tablebase;

/// The score of a cursed win. The opponent may yet err.
const CURSED_WIN: i32 = Score::UNIT / 10;
/// What a win adds to the evaluation, if it is not known to come in time.
const UNPROVEN_WIN: i32 = 5 * Score::UNIT;

/// Win, draw or loss (WDL) for the side to move. Better is greater.
///
/// The distance is like DTZ in chess: the plies up to the next move that restarts the draw count,
/// or to the game's end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Wdl {
    Loss(u8),
    Draw,
    Win(Reverse<u8>),
}

impl Wdl {
    /// The distance of a cursed win: one that the draw limit cuts off, now or in a later phase.
    pub(crate) const CURSED: u8 = 127;

    /// What the move that led here is worth to its player, whose position had this draw limit.
    #[inline(always)]
    fn for_last_mover(self, restarted_count: bool, limit: u32) -> Self {
        let further = |plies: u8| match plies {
            ..Self::CURSED if restarted_count => 1,
            _ if u32::from(plies) < limit => plies + 1,
            _ => Self::CURSED,
        };
        match self {
            Self::Loss(plies) => Self::Win(Reverse(further(plies))),
            Self::Draw => Self::Draw,
            Self::Win(Reverse(plies)) => Self::Loss(further(plies)),
        }
    }

    #[inline(always)]
    pub(crate) fn distance(self) -> Option<u8> {
        match self {
            Self::Loss(plies) | Self::Win(Reverse(plies)) => Some(plies),
            Self::Draw => None,
        }
    }

    /// The same result at another distance.
    #[inline(always)]
    pub(crate) fn at(self, plies: u8) -> Self {
        match self {
            Self::Loss(_) => Self::Loss(plies),
            Self::Draw => Self::Draw,
            Self::Win(_) => Self::Win(Reverse(plies)),
        }
    }

    /// 1 for a win, -1 for a loss, and 0 for a draw or a result that takes more than `plies_left`.
    #[inline(always)]
    pub(in crate::search) fn result(self, plies_left: u32) -> i32 {
        let is_in_time = self.distance().is_some_and(|plies| u32::from(plies) <= plies_left);
        if is_in_time { self.cmp(&Self::Draw) as i32 } else { 0 }
    }
}

/// The bounds on a position's value. They differ where a table holds a rounded distance or none.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Probe {
    pub(crate) worst: Wdl,
    pub(crate) best: Wdl,
}

impl Probe {
    pub(crate) const UNKNOWN: Self = Self { worst: Wdl::Loss(0), best: Wdl::Win(Reverse(1)) };

    #[inline(always)]
    pub(crate) const fn exact(wdl: Wdl) -> Self {
        Self { worst: wdl, best: wdl }
    }

    pub(crate) fn between(one: Wdl, other: Wdl) -> Self {
        Self { worst: one.min(other), best: one.max(other) }
    }

    /// What the move that led here is worth to its player, whose position had this draw limit.
    #[inline(always)]
    pub(crate) fn for_last_mover(self, restarted_count: bool, limit: u32) -> Self {
        Self {
            worst: self.best.for_last_mover(restarted_count, limit),
            best: self.worst.for_last_mover(restarted_count, limit),
        }
    }

    /// The value of a choice between two moves.
    #[inline(always)]
    pub(crate) fn max(self, other: Self) -> Self {
        Self { worst: self.worst.max(other.worst), best: self.best.max(other.best) }
    }

    /// 1 or -1 if it is known who wins without the draw limit, and else 0.
    #[inline(always)]
    pub(super) fn winner(self) -> i32 {
        i32::from(self.worst > Wdl::Draw) - i32::from(self.best < Wdl::Draw)
    }

    /// The least and the greatest distance, if it is known who wins.
    #[inline(always)]
    pub(in crate::search) fn distances(self) -> Option<(u8, u8)> {
        let (one, other) = (self.worst.distance()?, self.best.distance()?);
        (self.winner() != 0).then_some((one.min(other), one.max(other)))
    }

    /// The result under the draw limit, as in [`Wdl::result`], if the bounds agree on it.
    #[inline(always)]
    pub(super) fn result(self, plies_left: u32) -> Option<i32> {
        Some(self.worst.result(plies_left)).filter(|&it| it == self.best.result(plies_left))
    }

    /// What to add to the evaluation of a position whose score is not proven.
    #[inline(always)]
    pub(in crate::search) fn bonus(self) -> i32 {
        self.winner() * UNPROVEN_WIN
    }

    /// The score of `node` under all the draw rules, if this proves it.
    #[inline(always)]
    pub(in crate::search) fn score<P: Position>(
        self,
        node: &Node<P>,
        repeats: Repeats,
    ) -> Option<Score> {
        let sign = self.result(node.plies_left()?)?;
        let plies = match self.distances() {
            _ if sign == 0 => return Some(Score::new(self.winner() * CURSED_WIN)),
            Some((_, plies)) if node.draw_clock > 0 => plies,
            _ => 0,
        };
        // With the distance in the score, the TT knows how many plies the win needs.
        let win = Score::TABLEBASE_WIN - i32::from(plies);
        repeats.allow(plies).then_some(if sign > 0 { win } else { -win })
    }
}

/// The least distance among the positions that a game has had twice. The distance shrinks with each
/// move of perfect play, so a win that is no further than this cannot run into one of them.
#[derive(Clone, Copy)]
pub(in crate::search) struct Repeats(u8);

impl Repeats {
    pub(in crate::search) fn of<P: Position>(
        tablebase: Option<&dyn Tablebase>,
        line: &[P],
        twice_seen: &[Key],
    ) -> Self {
        let nearest = |position: &P| {
            let probe = tablebase?.probe_if_held(position)?;
            (probe != Probe::exact(Wdl::Draw)).then(|| probe.distances().map_or(0, |it| it.0))
        };
        let repeated =
            line.iter().filter(|it| !twice_seen.is_empty() && twice_seen.contains(&it.key()));
        Self(repeated.filter_map(nearest).min().unwrap_or(u8::MAX))
    }

    #[inline(always)]
    pub(super) fn allow(self, distance: u8) -> bool {
        distance <= self.0
    }
}
