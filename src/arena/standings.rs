//! The sums over a match's games. They do not depend on the order of the games.

use std::collections::HashMap;

use super::rating::{Hypothesis, Pentanomial};
use super::result::{GameResult, Termination};
use super::tournament::Tournament;

pub(crate) struct Standings<'a> {
    pub(super) plan: &'a Tournament,
    pub(crate) games: u64,
    /// One for each engine of the plan.
    pub(super) rows: Vec<EngineScore>,
    /// Black's half points in the games whose pair is not yet complete, by pair.
    unpaired: HashMap<u64, usize>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct EngineScore {
    /// Its losses, draws and wins against each engine.
    pub(super) against: Vec<[u64; 3]>,
    pub(super) pairs: Pentanomial,
    pub(super) time_losses: u64,
    pub(super) illegal_moves: u64,
    pub(super) crashes: u64,
    /// A whole number, so that the sum has no rounding to depend on the order.
    cpu_micros: u64,
}

impl<'a> Standings<'a> {
    pub(crate) fn new(plan: &'a Tournament, entries: &[GameResult]) -> Self {
        let engines = plan.engines.len();
        let rows =
            vec![EngineScore { against: vec![[0; 3]; engines], ..EngineScore::default() }; engines];
        let mut standings = Self { plan, games: 0, rows, unpaired: HashMap::new() };
        for entry in entries {
            standings.add(entry);
        }
        standings
    }

    pub(crate) fn add(&mut self, entry: &GameResult) {
        let Some(scheduled) = self.plan.scheduled(entry.number) else { return };
        let half_points = [entry.result as usize, 2 - entry.result as usize];
        // In the other game of the pair, the colours were the other way round.
        let earlier = self.unpaired.remove(&scheduled.pair).map(|black| [2 - black, black]);
        if earlier.is_none() {
            self.unpaired.insert(scheduled.pair, half_points[0]);
        }
        self.games += 1;
        for side in 0..2 {
            let row = &mut self.rows[scheduled.engines[side]];
            row.against[scheduled.engines[1 - side]][half_points[side]] += 1;
            let cpu_micros = (entry.cpu_seconds[side] * 1e6).round() as u64;
            row.cpu_micros = row.cpu_micros.saturating_add(cpu_micros);
            if let Some(earlier) = earlier {
                row.pairs.0[earlier[side] + half_points[side]] += 1;
            }
            match (half_points[side], entry.reason) {
                (0, Termination::Time) => row.time_losses += 1,
                (0, Termination::Illegal) => row.illegal_moves += 1,
                (0, Termination::Crash) => row.crashes += 1,
                _ => {}
            }
        }
    }

    /// Whether the SPRT has ended the match.
    pub(crate) fn is_decided(&self) -> bool {
        self.accepted().is_some()
    }

    /// A shard decides nothing: stopping on a part of the results would bias the whole.
    pub(super) fn accepted(&self) -> Option<Hypothesis> {
        self.plan.sprt.filter(|_| !self.plan.is_sharded())?.accepted(self.rows[0].pairs)
    }
}

impl EngineScore {
    /// Its losses, draws and wins.
    pub(super) fn results(&self) -> [u64; 3] {
        std::array::from_fn(|result| self.against.iter().map(|results| results[result]).sum())
    }

    pub(super) fn percent(&self) -> f64 {
        let [losses, draws, wins] = self.results();
        (100 * wins + 50 * draws) as f64 / (losses + draws + wins).max(1) as f64
    }

    pub(super) fn cpu_seconds(&self) -> f64 {
        self.cpu_micros as f64 / 1e6
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::arena::result::Winner::{Black, Draw, White};

    #[test]
    fn games_are_paired_in_any_order_and_forfeits_count_against_the_loser() {
        let plan = Tournament::between("abc", 4);
        let results =
            [(1, Black), (2, White), (3, Black), (4, Black), (5, Draw), (6, Black), (7, White)];
        let mut entries = results.map(|(number, result)| GameResult::of(&plan, number, result, ""));
        entries[1].reason = Termination::Crash;
        let rows = Standings::new(&plan, &entries).rows;
        let pairs: Vec<_> = rows.iter().map(|row| row.pairs.0).collect();
        assert_eq!(pairs, [[0, 0, 1, 0, 1], [1, 1, 0, 0, 0], [0, 0, 1, 1, 0]]);
        assert_eq!(rows[0].against, [[0, 0, 0], [1, 0, 2], [1, 0, 1]]);
        assert_eq!((rows[0].crashes, rows[1].crashes, rows[0].cpu_micros), (0, 1, 1_750_000));
        entries.reverse();
        assert_eq!(Standings::new(&plan, &entries).rows, rows);
    }
}
