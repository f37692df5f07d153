//! `negaply selfplay`: games of the engine against itself, as samples to train on.

use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::atomic::Ordering::Relaxed;

use anyhow::{Context, Result, ensure};
use clap::value_parser;
use serde_json::json;

use super::progress::progress_bar;
use super::values::{depth, thread_count};
use crate::engine::{Evaluation, Playable, Variant, for_game};
use crate::game::Goal;
use crate::platform::shard::Shard;
use crate::platform::signals::catch_interrupts;
use crate::platform::threads::pool;
use crate::search::{Depth, Interrupt, Limits};
use crate::train::{SamplesFile, SelfPlay, describe, merge};

const DEFAULT_NODES: u64 = 2000;
/// Games are written in order, so each thread plays this many before the file catches up.
const BATCH: usize = 16;

/// Play games against itself, and save their positions as samples for `train`
#[derive(clap::Args)]
#[command(after_help = "Examples:
  negaply selfplay --game checkers --games 10000 --seed 1 --out a.samples
  negaply selfplay --game othello --games 50000 --shard 2/4 --resume --out part2.samples
  negaply selfplay --merge part1.samples part2.samples --out all.samples")]
#[expect(clippy::struct_excessive_bools, reason = "they are flags")]
pub(super) struct Arguments {
    #[arg(long, required_unless_present = "merge", help = Variant::names())]
    game: Option<Variant>,
    /// Play to lose
    #[arg(long)]
    losing: bool,
    /// The games of the whole run, over all shards
    #[arg(long, required_unless_present = "merge", value_name = "N")]
    games: Option<u64>,
    /// The samples file to write
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Decides the games; runs with different seeds have different games
    #[arg(long, default_value_t = 1, value_name = "N")]
    seed: u64,
    /// The nodes for each move [default: 2000, unless --level is given]
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    nodes: Option<u64>,
    /// The depth for each move
    #[arg(long, value_name = "N", value_parser = depth())]
    level: Option<Depth>,
    /// In Othello, solve exactly from this many empty squares
    #[arg(long, default_value_t = 13, value_name = "N", value_parser = value_parser!(i32).range(0..=30))]
    solve: Depth,
    /// Play with these weights, not the built-in ones
    #[arg(long, value_name = "FILE")]
    weights: Option<PathBuf>,
    /// Play with the classic evaluation, to start from nothing
    #[arg(long, conflicts_with = "weights")]
    classic: bool,
    /// Play only this part of the games
    #[arg(long, default_value = "1/1", value_name = "I/N")]
    shard: Shard,
    /// The games to play at once; they come out the same
    #[arg(long, default_value_t = 1, value_name = "N", value_parser = thread_count())]
    threads: u16,
    /// Play the games that the file still lacks
    #[arg(long)]
    resume: bool,
    /// Play nothing, but join the shards of a run
    #[arg(long, num_args = 1.., value_name = "FILE", conflicts_with_all = [
        "game", "losing", "games", "seed", "nodes", "level", "solve", "weights", "classic", "shard",
        "threads", "resume",
    ])]
    merge: Vec<PathBuf>,
    /// Write the summary as JSON
    #[arg(long)]
    json: bool,
}

pub(super) fn run(arguments: &Arguments) -> Result<()> {
    let Arguments { merge: shards, out, resume, .. } = arguments;
    let name = out.display();
    if let Some(first) = shards.first() {
        let (variant, header) = describe(first)?;
        ensure!(!out.exists(), "{name} exists: merge into a new file");
        return Ok(arguments.summarize(for_game!(variant, |P| merge::<P>(&header, shards, out))?)?);
    }
    ensure!(*resume || !out.exists(), "{name} exists: give --resume to add to it");
    for_game!(arguments.game.context("--game is missing")?, |P| arguments.play::<P>())
}

impl Arguments {
    fn play<P: Playable>(&self) -> Result<()> {
        let interrupted = catch_interrupts()?;
        let interrupt = &|| interrupted.load(Relaxed);
        let run = self.self_play::<P>(interrupt)?;
        let pool = pool(self.threads.into())?;
        let mut store = SamplesFile::open::<P>(&self.out, &run.header())?;

        let games = self.games.unwrap_or(0);
        let bar = progress_bar(self.shard.share_of(games))?.with_position(store.games());
        bar.reset_eta();
        let mut numbers = (0..games).filter(|&number| self.shard.holds(number));
        while !interrupt() {
            let missing = numbers.by_ref().filter(|&number| !store.has(number));
            let batch: Vec<u64> = missing.take(BATCH * usize::from(self.threads)).collect();
            if batch.is_empty() {
                break;
            }
            for game in pool.install(|| run.play_all(batch))? {
                store.add(&game)?;
            }
            bar.set_position(store.games());
            bar.set_message(format!("{} samples", store.samples));
        }
        bar.finish_and_clear();
        self.summarize((store.games(), store.samples))?;
        ensure!(!interrupt(), "interrupted: give --resume to go on");
        Ok(())
    }

    fn self_play<'a, P: Playable>(&self, interrupt: Interrupt<'a>) -> Result<SelfPlay<'a, P>> {
        let goal = Goal::losing_if(self.losing);
        let evaluation = match &self.weights {
            Some(path) => Evaluation::from_file(goal, path)?,
            None if self.classic => Evaluation::classic(goal).into(),
            None => Evaluation::builtin(goal),
        };
        let nodes = self.nodes.or(self.level.is_none().then_some(DEFAULT_NODES));
        let limits = Limits { depth: self.level, nodes, ..Limits::default() };
        Ok(SelfPlay { goal, seed: self.seed, evaluation, limits, solve: self.solve, interrupt })
    }

    fn summarize(&self, (games, samples): (u64, u64)) -> io::Result<()> {
        if self.json {
            writeln!(io::stdout(), "{}", json!({"games": games, "samples": samples}))
        } else {
            writeln!(io::stdout(), "{}: {games} games, {samples} samples", self.out.display())
        }
    }
}
