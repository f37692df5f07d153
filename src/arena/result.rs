//! A finished game, as the journal holds it.

use std::fmt;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use super::tournament::Tournament;
use crate::formats::records::{Decision, GameRecord, Tags};
use crate::game::{Action, ByColor, Color};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct GameResult {
    pub(super) number: u64,
    pub(super) black: String,
    pub(super) white: String,
    pub(super) result: Winner,
    pub(super) reason: Termination,
    /// The reason in words.
    pub(super) detail: String,
    /// The first position as text, if it was set up.
    pub(super) position: Option<String>,
    /// With the opening and with passes.
    pub(super) moves: String,
    pub(super) opening_plies: usize,
    /// The seconds for each ply after the opening.
    pub(super) times: Vec<f64>,
    /// Black's, then White's.
    pub(super) cpu_seconds: [f64; 2],
    #[serde(default)]
    pub(super) date: String,
}

/// The numbers are Black's half points.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Winner {
    Black = 2,
    White = 0,
    #[default]
    Draw = 1,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Termination {
    #[default]
    Rules,
    Resignation,
    Time,
    Illegal,
    Crash,
}

impl GameResult {
    /// Fails unless this can be a game of `plan`.
    pub(super) fn check(&self, plan: &Tournament) -> Result<()> {
        let scheduled = plan.scheduled(self.number).context("games are numbered from 1")?;
        let names = scheduled.engines.map(|index| &plan.engines[index].name);
        ensure!(names == [&self.black, &self.white], "game {} has other players", self.number);
        let in_pairing = 2 * scheduled.round + (self.number - 1) % 2;
        ensure!(in_pairing < plan.games, "the match has no game {}", self.number);
        self.record(plan).map(drop)
    }

    pub(super) fn record(&self, plan: &Tournament) -> Result<GameRecord> {
        let mut game = plan.game.game(plan.goal());
        if let Some(position) = &self.position {
            game.set_board(position)?;
        }
        game.play(None, &Action::read_all(&self.moves)?)?;
        let result = match self.result {
            Winner::Black => Decision::Win(Color::Black),
            Winner::White => Decision::Win(Color::White),
            Winner::Draw => Decision::Draw,
        };
        let tags = Tags {
            names: ByColor { black: self.black.clone(), white: self.white.clone() },
            round: self.number.to_string(),
            date: self.date.clone(),
            result: Some(result),
            ..Tags::default()
        };
        Ok(GameRecord { game, tags })
    }
}

impl fmt::Display for GameResult {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { number, black, white, detail, .. } = self;
        write!(f, "game {number}: {black} (black) - {white} (white): ")?;
        match self.result {
            Winner::Black => write!(f, "{black} wins ({detail})"),
            Winner::White => write!(f, "{white} wins ({detail})"),
            Winner::Draw => write!(f, "draw ({detail})"),
        }
    }
}

#[cfg(test)]
impl GameResult {
    pub(super) fn of(plan: &Tournament, number: u64, result: Winner, moves: &str) -> Self {
        let engines = plan.scheduled(number).unwrap().engines;
        let [black, white] = engines.map(|index| plan.engines[index].name.clone());
        let (moves, cpu_seconds) = (moves.into(), [0.25, 0.5]);
        Self { number, black, white, result, moves, cpu_seconds, ..Self::default() }
    }
}
