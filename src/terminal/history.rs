//! The games that the user has finished, in a SQLite file in the user's data folder.

use std::path::PathBuf;

use anyhow::{Context, Result};
use rusqlite::Connection;
use serde::Serialize;

use crate::formats::records::{Decision, GameRecord, today};
use crate::game::Color;
use crate::platform::database::{IfAbsent, Schema};
use crate::platform::folders;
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

/// Stands for the level of a game without the engine.
pub(super) const TWO_PEOPLE: &str = "two people";

/// The best win is one without help; then that by the most discs, or else the quickest.
const STANDINGS: &str = "
    SELECT game, level, COUNT(*), SUM(result = 'win'), SUM(result = 'draw'), SUM(result = 'loss'),
        (SELECT id FROM games AS own
         WHERE (own.game, own.level, own.result) = (games.game, games.level, 'win')
         ORDER BY helped, margin DESC, plies, id LIMIT 1)
    FROM games GROUP BY game, level ORDER BY game, MIN(id)";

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

/// One game, as the user saw it.
pub(super) struct Played {
    pub(super) level: String,
    pub(super) result: String,
    pub(super) helped: bool,
}

fn path() -> Result<PathBuf> {
    let folder = folders::data().context("there is no home folder to keep scores in")?;
    Ok(folder.join("scores.db"))
}

/// Adds a decided game as `color` saw it.
pub(super) fn add(record: &GameRecord, level: &str, color: Color, helped: bool) -> Result<()> {
    let (game, path) = (&record.game, path()?);
    let result = match record.decision() {
        Some(Decision::Win(winner)) if winner == color => "win",
        Some(Decision::Win(_)) => "loss",
        _ => "draw",
    };
    let margin = game.final_margin().map(|lead| if game.turn() == color { lead } else { -lead });
    let start = game.custom_start().map(|start| game.variant().write_position(start));
    let (color, plies, moves) =
        (color.to_string(), game.plies() as u32, joined(game.history(), " "));
    let row = (today(), game.title(), level, color, result, margin, plies, helped, start, moves);
    let add = || {
        path.parent().map_or(Ok(()), std::fs::create_dir_all)?;
        let insert = "INSERT INTO games VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)";
        anyhow::Ok(SCHEMA.open(&path, IfAbsent::Create)?.execute(insert, row)?)
    };
    add().map(drop).with_context(|| format!("cannot keep the score in {}", path.display()))
}

pub(crate) fn standings() -> Result<Vec<Standing>> {
    read(read_standings)
}

/// The last games with this title against the engine, the latest first.
pub(super) fn latest(title: &str) -> Result<Vec<Played>> {
    read(|database| {
        let sql = "SELECT level, result, helped FROM games WHERE game = ? AND level != ?
            ORDER BY id DESC LIMIT 20";
        let played = |row: &rusqlite::Row| {
            row.try_into().map(|(level, result, helped)| Played { level, result, helped })
        };
        Ok(database
            .prepare(sql)?
            .query_map([title, TWO_PEOPLE], played)?
            .collect::<Result<_, _>>()?)
    })
}

fn read<T>(rows: impl FnOnce(&Connection) -> Result<Vec<T>>) -> Result<Vec<T>> {
    let path = path()?;
    if !path.exists() {
        return Ok(Vec::new());
    }
    let rows = SCHEMA.open(&path, IfAbsent::Fail).and_then(|database| rows(&database));
    rows.with_context(|| format!("cannot read the scores in {}", path.display()))
}

fn read_standings(database: &Connection) -> Result<Vec<Standing>> {
    let win = |id: i64| {
        let query = "SELECT date, margin, plies, helped FROM games WHERE id = ?";
        let (date, margin, plies, helped) =
            database.query_row(query, [id], |row| row.try_into())?;
        anyhow::Ok(Win { date, margin, plies, helped })
    };
    let mut query = database.prepare(STANDINGS)?;
    let standings = query.query_and_then([], |row| {
        let (game, level, games, wins, draws, losses, best) = row.try_into()?;
        let best = Option::map(best, win).transpose()?;
        Ok(Standing { game, level, games, wins, draws, losses, best })
    })?;
    standings.collect()
}
