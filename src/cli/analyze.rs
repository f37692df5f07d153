//! `negaply analyze`: a score for the last position of each game in a file.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, ensure};
use clap::value_parser;
use serde_json::{Value, json};

use super::batch;
use super::input::{GameInput, Progress};
use super::progress::print;
use super::values::{mebibytes, thread_count, time};
use crate::engine::{Analysis, AnalysisLine, ReportedScore, Variant};
use crate::formats::records::GameRecord;
use crate::platform::signals::exit_with_reader;
use crate::platform::text::joined;
use crate::platform::threads::cores;
use crate::player::{Level, Player};
use crate::search::{Depth, Limits, TimeBudget};

/// Up to this depth a search fills no more than a small TT, which stays in the processor's cache.
const SHALLOW: Depth = 10;
/// How many moves of the best play a row of the table shows.
const SHOWN_PLIES: usize = 8;

/// Score the last position of each game or line of a file, on every core
///
/// The results come in the order of the file, and none depends on the others. A bad game is named
/// on stderr, the others are scored, and the status is 1.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  negaply analyze positions.obf --level 12 --json
  negaply analyze games.pdn --time 0.5 --best 3")]
pub(super) struct Arguments {
    /// Positions or games in any format that convert reads; - is stdin
    file: PathBuf,
    /// The depth in plies; 8/16 also solves Othello from 16 empty squares, and edax18 is Edax's level
    #[arg(long, value_name = "N", required_unless_present = "time")]
    level: Option<Level>,
    /// The most time for each position
    #[arg(long, value_name = "SECONDS", value_parser = time)]
    time: Option<Duration>,
    /// How many of the best moves get a score
    #[arg(long, default_value_t = 1, value_name = "N", value_parser = value_parser!(u16).range(1..))]
    best: u16,
    /// The game of every record that does not name its own
    #[arg(long)]
    game: Option<Variant>,
    /// How many positions are searched at once [default: one for each core]
    #[arg(long, value_name = "N", value_parser = thread_count())]
    threads: Option<u16>,
    /// The size of each thread's transposition table [default: 64, or 2 up to level 10]
    #[arg(long, value_name = "MIB", value_parser = mebibytes())]
    hash: Option<u32>,
    /// Write one JSON object for each position
    #[arg(long)]
    json: bool,
}

pub(super) fn run(arguments: &Arguments) -> Result<()> {
    let level = arguments.level.unwrap_or(Level::Max);
    let has_end = level != Level::Max || arguments.time.is_some();
    ensure!(level.is_full_strength() && has_end, "the level must be a depth, such as 12");
    let is_shallow = matches!(
        level,
        Level::Plies(..=SHALLOW) | Level::Solving { depth: ..=SHALLOW, empties: ..=20 }
    );
    let hash = arguments.hash.unwrap_or(if is_shallow { 2 } else { 64 });
    let mut input = GameInput::open(&arguments.file, arguments.game, Progress::Games)?;
    let threads = arguments.threads.map_or_else(cores, usize::from);
    let players = (0..threads).map(|_| batch::player(1, hash)).collect::<Result<_>>()?;
    exit_with_reader()?;
    let bar = input.bar.clone();
    if !arguments.json {
        bar.suspend(|| print("number  move       score  depth        nodes  best play"))?;
    }
    let work =
        |player: &mut Player, (number, record)| arguments.analyze(player, level, number, record);
    batch::in_order(
        players,
        || input.next(),
        work,
        |text| {
            bar.inc(1);
            bar.suspend(|| print(text))
        },
    )?;
    input.finish()
}

impl Arguments {
    fn analyze(
        &self,
        player: &mut Player,
        level: Level,
        number: u64,
        record: GameRecord,
    ) -> Result<String> {
        player.load(record);
        let game = player.game();
        if game.legal().is_empty() {
            let score = ReportedScore::of(game.final_score(), true, game.variant().is_draughts());
            let object = json!({
                "number": number, "move": null, "score": score.number(ReportedScore::WIN),
                "exact": true, "depth": 0, "nodes": 0, "time": 0.0, "pv": "",
            });
            let row = format!("{number:6}  {:9}{:>7}  {}", "", score.to_string(), game.status());
            return Ok(if self.json { object.to_string() } else { row });
        }
        let (depth, confidence) = (level.depth_in(game), level.confidence_in(game));
        let limits = Limits {
            depth,
            confidence,
            time: self.time.map(TimeBudget::fixed),
            ..Limits::default()
        };
        let analysis = player.search(limits.multi_pv(self.best.into()), &|| false, &mut |_| {})?;
        Ok(if self.json {
            self.object(number, &analysis).to_string()
        } else {
            rows(number, &analysis)
        })
    }

    fn object(&self, number: u64, analysis: &Analysis) -> Value {
        let score = |line: &AnalysisLine| line.score.number(ReportedScore::WIN);
        let best = &analysis.best;
        let mut object = json!({
            "number": number, "move": best.mv.to_string(), "score": score(best), "exact": best.exact,
            "depth": best.depth, "nodes": analysis.nodes, "time": analysis.time.as_secs_f64(),
            "pv": joined(&best.pv, " "),
        });
        if let Some(confidence) = analysis.confidence {
            object["confidence"] = confidence.into();
        }
        if self.best > 1 {
            let line = |line: &AnalysisLine| json!({"move": line.mv.to_string(), "score": score(line), "exact": line.exact, "pv": joined(&line.pv, " ")});
            object["lines"] = analysis.lines().map(line).collect();
        }
        object
    }
}

fn rows(number: u64, analysis: &Analysis) -> String {
    let rows = analysis.lines().map(|AnalysisLine { mv, pv, score, exact, depth }| {
        let depth = match analysis.confidence {
            _ if *exact => "exact".into(),
            Some(confidence) => format!("{confidence}%"),
            None => depth.to_string(),
        };
        let (mv, score, play) =
            (mv.to_string(), score.to_string(), joined(pv.iter().take(SHOWN_PLIES), " "));
        format!("{number:6}  {mv:9}{score:>7}  {depth:>5} {:12}  {play}", analysis.nodes)
    });
    joined(rows, "\n")
}
