//! `negaply review`: where a game went wrong.

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::value_parser;
use serde_json::json;

use super::progress::{progress_bar, warn};
use super::values::{depth, thread_count};
use crate::engine::{ReportedScore, Variant};
use crate::formats::records;
use crate::platform::files;
use crate::platform::signals::exit_with_reader;
use crate::player::{Level, Player};
use crate::review::{self, Review, ReviewedMove};
use crate::search::Depth;

/// Score each move of a game, and show the mistakes
#[derive(clap::Args)]
#[command(after_help = "Examples:
  negaply review game.pgn
  negaply review games.pdn --number 12 --level 18 --html review.html")]
pub(super) struct Arguments {
    /// A game file in any format that convert reads
    #[arg(value_name = "FILE")]
    file: PathBuf,
    /// Which game of the file
    #[arg(long, default_value_t = 1, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    number: u64,
    /// The depth in plies; Othello is solved from about twice as many empty squares, up to 21 at
    /// depth 18 [default: 16, or 14 in draughts]
    #[arg(long, value_name = "N", value_parser = depth())]
    level: Option<Depth>,
    /// The threads of each search
    #[arg(long, default_value_t = 1, value_name = "N", value_parser = thread_count())]
    threads: u16,
    /// Also write a page with the graph and a diagram of each mistake
    #[arg(long, value_name = "OUT")]
    html: Option<PathBuf>,
    /// Write one JSON object for each ply instead of the table
    #[arg(long)]
    json: bool,
}

pub(super) fn run(arguments: &Arguments) -> Result<()> {
    let record = records::load(&arguments.file, arguments.number, Variant::Othello)?;
    record.tags.remarks.iter().for_each(warn);
    let cannot_write = |path: &PathBuf| format!("cannot write {}", path.display());
    if let Some(path) = &arguments.html {
        ensure!(!files::is_same(path, &arguments.file), "--html needs a file of its own");
        records::refuse_game_file(path)?;
        files::check_writable(path, b"<!DOCTYPE").with_context(|| cannot_write(path))?;
    } else {
        exit_with_reader()?;
    }
    let depth = arguments.level.unwrap_or(record.variant().spec().review.depth);
    let mut player = Player::new()?;
    let is_draughts = record.variant().is_draughts();
    player.level = if is_draughts { Level::Plies(depth) } else { Level::graded(depth) };
    player.set_option("threads", &arguments.threads.to_string())?;

    let bar = progress_bar(record.game.plies() as u64)?;
    let review = Review::of(record, &mut player, &|| bar.inc(1))?;
    bar.finish_and_clear();
    if let Some(path) = &arguments.html {
        files::save(path, [review::page(&review).as_bytes()])
            .with_context(|| cannot_write(path))?;
    }
    let lines = if arguments.json {
        review.plies.iter().map(object).collect()
    } else {
        review::table(&review)
    };
    let mut out = anstream::stdout();
    Ok(lines.iter().try_for_each(|line| writeln!(out, "{line}"))?)
}

fn object(ply: &ReviewedMove) -> String {
    let object = json!({
        "ply": ply.number, "played": ply.played.to_string(), "best": ply.best.to_string(),
        "score": ply.score.number(ReportedScore::WIN), "loss": ply.loss, "color": ply.color.to_string(),
        "best_score": ply.best_score.number(ReportedScore::WIN), "exact": ply.exact,
    });
    object.to_string()
}
