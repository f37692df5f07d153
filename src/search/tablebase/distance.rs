//! Working out an exact distance from rounded ones.
//!
//! Tables round distances up to a multiple of a step. Whether a win takes at most so many plies is
//! therefore known at once for each such multiple, and is a few plies of search away otherwise.

use std::cell::Cell;

use super::Tablebase;
use super::wdl::{Probe, Wdl};
use crate::game::{Goal, Position};
use crate::platform::cpu::Portable;

/// Wider bounds come from tables without distances, and would take too long to narrow.
const MAX_STEP: u8 = 8;
/// The PV is cut short after so many probes, as it must not cost time on a clock.
const PV_PROBES: u32 = 3000;

pub(in crate::search) struct Distances<'a> {
    tablebase: &'a dyn Tablebase,
    probes: Cell<u32>,
}

impl<'a> Distances<'a> {
    pub(in crate::search) fn new(tablebase: &'a dyn Tablebase) -> Self {
        Self { tablebase, probes: Cell::new(0) }
    }

    pub(super) fn probe(&self, position: &impl Position) -> Probe {
        self.probes.set(self.probes.get() + 1);
        self.tablebase.probe_if_held(position).unwrap_or(Probe::UNKNOWN)
    }

    /// The position's value with its exact distance, if that can be had.
    pub(in crate::search) fn sharpen(&self, position: &impl Position) -> Probe {
        let probe = self.probe(position);
        let is_narrow = |&(least, most): &(u8, u8)| most - least < MAX_STEP && most < Wdl::CURSED;
        let Some((mut least, mut most)) = probe.distances().filter(is_narrow) else { return probe };
        while least < most {
            let middle = least.midpoint(most);
            match self.ends_within(position, probe.winner(), middle) {
                Some(true) => most = middle,
                Some(false) => least = middle + 1,
                None => break,
            }
        }
        Probe::between(probe.worst.at(least), probe.worst.at(most))
    }

    /// Whether the mover (1) or its opponent (-1) wins with a distance of at most `plies`.
    fn ends_within<P: Position>(&self, position: &P, winner: i32, plies: u8) -> Option<bool> {
        let probe = self.probe(position);
        let [worst, best] = [probe.worst, probe.best].map(|it| it.result(plies.into()) == winner);
        if worst == best && (probe.winner() != 0 || probe.worst == probe.best) {
            return Some(worst);
        }
        probe.distances().filter(|(least, most)| most - least < MAX_STEP)?;
        // The winner needs one move that is quick enough, and the loser one that is not.
        for mv in position.moves() {
            if self.move_ends_within(position, mv, winner, plies)? == (winner > 0) {
                return Some(winner > 0);
            }
        }
        Some(winner < 0)
    }

    fn move_ends_within<P: Position>(
        &self,
        position: &P,
        mv: P::Move,
        winner: i32,
        plies: u8,
    ) -> Option<bool> {
        let (next, Some(rest)) = (position.after(Portable, mv), plies.checked_sub(1)) else {
            return Some(false);
        };
        let rest = if next.restarts_count(position, Goal::Win) { Wdl::CURSED - 1 } else { rest };
        self.ends_within(&next, -winner, rest)
    }

    /// The PV that begins with `mv`, and ends when the draw count restarts.
    pub(super) fn pv<P: Position>(&self, root: &P, mv: P::Move) -> Vec<P::Move> {
        let (mut before, mut now, mut pv) = (*root, root.after(Portable, mv), vec![mv]);
        let last_probe = self.probes.get() + PV_PROBES;
        let probe = self.sharpen(&now);
        let (mut winner, plies) = (probe.winner(), probe.distances().map_or(0, |it| it.1));
        for plies in (1..=plies).rev() {
            let is_best = |&mv: &P::Move| match winner {
                1 => self.move_ends_within(&now, mv, 1, plies) == Some(true),
                _ => self.move_ends_within(&now, mv, -1, plies - 1) == Some(false),
            };
            let goes_on = !now.restarts_count(&before, Goal::Win) && self.probes.get() < last_probe;
            let Some(mv) = now.moves().into_iter().filter(|_| goes_on).find(is_best) else { break };
            pv.push(mv);
            (before, now, winner) = (now, now.after(Portable, mv), -winner);
        }
        pv
    }
}
