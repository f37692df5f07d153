//! The games that the user has finished, in a SQLite file in the user's data folder.

use std::path::PathBuf;

use anyhow::{Context, Result};
use rusqlite::Connection;
use serde::Serialize;

use crate::formats::records::{Decision, GameRecord, today};
use crate::game::Color;
use crate::platform::database::{IfAbsent, Schema};
use crate::platform::files;
use crate::platform::text::joined;

const SCHEMA: Schema = Schema {
    name: "score history",
    application_id: *b"NGPS",
    version: 1,
    tables: "CREATE TABLE games (
        id INTEGER PRIMARY KEY,
        date TEXT NOT NULL,
        game TEXT NOT NULL,
        level TEXT NOT NULL,
        color TEXT NOT NULL,
        result TEXT NOT NULL,
        margin INTEGER,
        plies INTEGER NOT NULL,
        helped INTEGER NOT NULL,
        position TEXT,
        moves TEXT NOT NULL
    )",
};

/// The best win is one without help; then that by the most discs, or else the quickest.
const STANDINGS: &str = "
    SELECT game, level, COUNT(*), SUM(result = 'win'), SUM(result = 'draw'), SUM(result = 'loss'),
        (SELECT id FROM games AS own
         WHERE (own.game, own.level, own.result) = (games.game, games.level, 'win')
         ORDER BY helped, margin DESC, plies, id LIMIT 1)
    FROM games GROUP BY game, level ORDER BY game, MIN(id)";

pub(crate) struct History {
    path: PathBuf,
}

/// The user's record in one game at one level.
#[derive(Serialize)]
pub(crate) struct Standing {
    pub(crate) game: String,
    pub(crate) level: String,
    pub(crate) games: u32,
    pub(crate) wins: u32,
    pub(crate) draws: u32,
    pub(crate) losses: u32,
    pub(crate) best: Option<Win>,
}

#[derive(Serialize)]
pub(crate) struct Win {
    pub(crate) date: String,
    /// In discs, where a game of Othello was played to its end.
    pub(crate) margin: Option<i32>,
    pub(crate) plies: u32,
    /// Whether a hint was asked for, a move taken back, the level changed or the game loaded.
    pub(crate) helped: bool,
}

impl History {
    pub(crate) fn of_user() -> Result<Self> {
        let folders = files::user_folders().context("there is no home folder to keep scores in")?;
        Ok(Self { path: folders.data_dir().join("scores.db") })
    }

    /// Adds a decided game as `color` saw it.
    pub(super) fn add(
        &self,
        record: &GameRecord,
        level: &str,
        color: Color,
        helped: bool,
    ) -> Result<()> {
        let game = &record.game;
        let result = match record.decision() {
            Some(Decision::Win(winner)) if winner == color => "win",
            Some(Decision::Win(_)) => "loss",
            _ => "draw",
        };
        let margin =
            game.final_margin().map(|lead| if game.turn() == color { lead } else { -lead });
        let (title, moves) = (game.title(), game.history());
        let (plies, start) = (
            moves.len() as u32,
            game.custom_start().map(|start| game.variant().write_position(start)),
        );
        let row = (
            today(),
            title,
            level,
            color.to_string(),
            result,
            margin,
            plies,
            helped,
            start,
            joined(moves, " "),
        );
        let add =
            || {
                self.path.parent().map_or(Ok(()), std::fs::create_dir_all)?;
                let database = SCHEMA.open(&self.path, IfAbsent::Create)?;
                anyhow::Ok(database.execute(
                    "INSERT INTO games VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                    row,
                )?)
            };
        add().map(drop).with_context(|| format!("cannot keep the score in {}", self.path.display()))
    }

    pub(crate) fn standings(&self) -> Result<Vec<Standing>> {
        if !self.path.exists() {
            return Ok(Vec::new());
        }
        let standings =
            SCHEMA.open(&self.path, IfAbsent::Fail).and_then(|database| read(&database));
        standings.with_context(|| format!("cannot read the scores in {}", self.path.display()))
    }
}

fn read(database: &Connection) -> Result<Vec<Standing>> {
    let win = |id: i64| {
        database.query_row(
            "SELECT date, margin, plies, helped FROM games WHERE id = ?",
            [id],
            |row| {
                Ok(Win {
                    date: row.get(0)?,
                    margin: row.get(1)?,
                    plies: row.get(2)?,
                    helped: row.get(3)?,
                })
            },
        )
    };
    let mut query = database.prepare(STANDINGS)?;
    let standings = query.query_map([], |row| {
        Ok(Standing {
            game: row.get(0)?,
            level: row.get(1)?,
            games: row.get(2)?,
            wins: row.get(3)?,
            draws: row.get(4)?,
            losses: row.get(5)?,
            best: row.get::<_, Option<i64>>(6)?.map(win).transpose()?,
        })
    })?;
    Ok(standings.collect::<Result<_, _>>()?)
}
