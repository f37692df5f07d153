//! What a match consists of, and the order of its games.

use std::fmt::Display;
use std::str::FromStr;

use anyhow::{Result, bail, ensure};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::Value;

use super::rating::Sprt;
use super::spec::EngineSpec;
use crate::engine::Variant;
use crate::game::Goal;
use crate::platform::shard::Shard;

const MAX_GAMES: u64 = 100_000_000;
const MAX_ENGINES: usize = 256;

/// It is also the first line of a journal.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Tournament {
    #[serde(serialize_with = "show", deserialize_with = "parse")]
    pub(crate) game: Variant,
    pub(crate) losing: bool,
    pub(crate) engines: Vec<EngineSpec>,
    /// Whether only the first engine meets the others.
    pub(crate) gauntlet: bool,
    /// The fingerprint of the openings, if they are from a file.
    pub(crate) openings: Option<String>,
    pub(crate) seed: u64,
    #[serde(serialize_with = "show", deserialize_with = "parse")]
    pub(crate) shard: Shard,
    /// For each pairing.
    pub(crate) games: u64,
    pub(crate) sprt: Option<Sprt>,
    /// Whether each pairing gets its own generated openings, as in a journal of version 1.
    #[serde(skip)]
    pub(crate) has_separate_openings: bool,
}

/// One game of the schedule. It does not depend on how many games there are, or on the shard.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct ScheduledGame {
    /// From 1.
    pub(super) number: u64,
    /// From 0. The two games of a pair have the same engines and the same opening.
    pub(super) pair: u64,
    /// From 0. A round has one pair for each pairing.
    pub(super) round: u64,
    /// From 0: which of the generated openings it has.
    pub(super) opening: u64,
    /// The engine that has Black and the one that has White, by their places in the plan.
    pub(super) engines: [usize; 2],
}

impl Tournament {
    pub(crate) fn check(&self) -> Result<()> {
        ensure!(self.engines.len() >= 2, "a match needs at least two engines");
        ensure!(self.engines.len() <= MAX_ENGINES, "a match has at most {MAX_ENGINES} engines");
        self.sprt.map_or(Ok(()), Sprt::check)?;
        ensure!(self.sprt.is_none() || self.engines.len() == 2, "an SPRT compares two engines");
        let total = self.games.saturating_mul(self.pairings().count() as u64);
        ensure!((1..=MAX_GAMES).contains(&total), "a match has from 1 to {MAX_GAMES} games");
        Ok(())
    }

    pub(super) fn goal(&self) -> Goal {
        Goal::losing_if(self.losing)
    }

    pub(crate) fn is_sharded(&self) -> bool {
        !(self.shard.holds(0) && self.shard.holds(1))
    }

    /// The games of this shard.
    pub(crate) fn length(&self) -> u64 {
        self.numbers().count() as u64
    }

    /// The numbers of this shard's games, in the order of play. A shard holds whole pairs.
    pub(super) fn numbers(&self) -> impl Iterator<Item = u64> + Send + use<> {
        let (pairings, games, shard) = (self.pairings().count() as u64, self.games, self.shard);
        let pairs = (0..games.div_ceil(2) * pairings).filter(move |&pair| shard.holds(pair));
        pairs.flat_map(move |pair| {
            let legs = (games - pair / pairings * 2).min(2);
            (1..=legs).map(move |leg| pair * 2 + leg)
        })
    }

    pub(super) fn scheduled(&self, number: u64) -> Option<ScheduledGame> {
        let (pair, pairings) = (number.checked_sub(1)? / 2, self.pairings().count() as u64);
        let [first, second] = self.pairings().nth(pair.checked_rem(pairings)? as usize)?;
        let engines = if number % 2 == 1 { [first, second] } else { [second, first] };
        let round = pair / pairings;
        let opening = if self.has_separate_openings { pair } else { round };
        Some(ScheduledGame { number, pair, round, opening, engines })
    }

    fn pairings(&self) -> impl Iterator<Item = [usize; 2]> {
        let engines = self.engines.len();
        let hosts = if self.gauntlet { 1 } else { engines };
        (0..hosts).flat_map(move |host| (host + 1..engines).map(move |guest| [host, guest]))
    }

    /// Fails unless both plans give a game of the same number the same engines and opening.
    pub(crate) fn require_same_match(&self, other: &Self) -> Result<()> {
        let differs = self.has_separate_openings != other.has_separate_openings
            && self.openings.is_none()
            && self.engines.len() > 2;
        ensure!(!differs, "it has other openings, as its journal has another version");
        let comparable =
            Self { shard: self.shard, games: self.games, sprt: self.sprt, ..other.clone() };
        let [own, other] = [self, &comparable].map(serde_json::to_value);
        let (Value::Object(own), other) = (own?, other?) else { return Ok(()) };
        match own.iter().find(|&(key, value)| *value != other[key]) {
            Some((key, value)) => bail!("it has {key} {value}, and not {}", other[key]),
            None => Ok(()),
        }
    }
}

fn show<S: Serializer>(value: &impl Display, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(value)
}

fn parse<'a, D: Deserializer<'a>, T: FromStr<Err: Display>>(source: D) -> Result<T, D::Error> {
    String::deserialize(source)?.parse().map_err(serde::de::Error::custom)
}

#[cfg(test)]
impl Tournament {
    /// An Othello match between engines with these one-letter names.
    pub(super) fn between(names: &str, games: u64) -> Self {
        Self {
            game: Variant::Othello,
            losing: false,
            engines: names.chars().map(|name| format!("name={name}").parse().unwrap()).collect(),
            gauntlet: false,
            openings: None,
            seed: 1,
            shard: "1/1".parse().unwrap(),
            games,
            sprt: None,
            has_separate_openings: false,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::platform::text::joined;

    fn schedule(plan: &Tournament) -> String {
        let names = |game: ScheduledGame| joined(game.engines.map(|it| &plan.engines[it].name), "");
        joined(plan.numbers().map(|number| names(plan.scheduled(number).unwrap())), " ")
    }

    #[test]
    fn every_pairing_gets_its_games_with_alternating_colours() {
        let plan = Tournament::between("abc", 3);
        assert_eq!(schedule(&plan), "ab ba ac ca bc cb ab ac bc");
        assert_eq!(schedule(&Tournament { gauntlet: true, ..plan }), "ab ba ac ca ab ac");
    }

    #[test]
    fn shards_hold_whole_pairs() {
        let shard = |text: &str| Tournament {
            shard: text.parse().unwrap(),
            ..Tournament::between("ab", 7)
        };
        assert_eq!(joined(shard("1/2").numbers(), " "), "1 2 5 6");
        assert_eq!(joined(shard("2/2").numbers(), " "), "3 4 7");
        assert_eq!(["1/1", "1/2", "2/2"].map(|text| shard(text).is_sharded()), [false, true, true]);
    }

    #[test]
    fn the_difference_between_two_matches_is_named() {
        let plan = Tournament::between("ab", 2);
        assert!(plan.require_same_match(&Tournament::between("ab", 100)).is_ok());
        let error = plan.require_same_match(&Tournament { seed: 7, ..plan.clone() }).unwrap_err();
        assert_eq!(error.to_string(), "it has seed 1, and not 7");
    }
}
