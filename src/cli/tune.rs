//! `negaply tune`: the parameters of the search, by SPSA.

use std::path::PathBuf;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use anyhow::{Result, ensure};
use clap::value_parser;
use rayon::prelude::*;

use super::progress::{Commentary, progress_bar};
use super::train::{check_out, open_weights, save_weights};
use super::values::{thread_count, time};
use crate::engine::{Engine, Evaluation, Playable, Variant, for_game};
use crate::eval::Weights;
use crate::game::Goal;
use crate::game::random::generator_for;
use crate::platform::signals::catch_interrupts;
use crate::platform::threads::pool;
use crate::search::{Interrupt, Limits, Params, TimeBudget};
use crate::train::{Duel, Spsa};

/// Tune the search's margins and reductions to a set of weights, by SPSA over games against itself
#[derive(clap::Args)]
#[command(after_help = "Example:
  negaply tune --game checkers --pairs 5000 --time 2ms --weights mine.weights --out tuned.weights")]
pub(super) struct Arguments {
    #[arg(long, help = Variant::names())]
    game: Variant,
    /// Play to lose
    #[arg(long)]
    losing: bool,
    /// The weights to tune, a file or builtin
    #[arg(long, default_value = "builtin", value_name = "WEIGHTS")]
    weights: PathBuf,
    /// Write the weights with the new parameters to this file, also after Ctrl-C
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// The pairs of games to play
    #[arg(long, default_value_t = 5000, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    pairs: u64,
    /// The time for each move
    #[arg(long, default_value = "2ms", value_name = "TIME", value_parser = time)]
    time: Duration,
    /// The nodes for each move, in place of a time; the result is then repeatable
    #[arg(long, conflicts_with = "time", value_name = "N", value_parser = value_parser!(u64).range(1..))]
    nodes: Option<u64>,
    /// Decides the openings and the trials
    #[arg(long, default_value_t = 1, value_name = "N")]
    seed: u64,
    /// The pairs to play at once
    #[arg(long, default_value_t = 1, value_name = "N", value_parser = thread_count())]
    threads: u16,
}

pub(super) fn run(arguments: &Arguments) -> Result<()> {
    check_out(&arguments.out)?;
    for_game!(arguments.game, |P| arguments.tune::<P>(Goal::losing_if(arguments.losing)))
}

impl Arguments {
    fn tune<P: Playable>(&self, goal: Goal) -> Result<()> {
        let mut network = open_weights::<P>(goal, &self.weights)?;
        let engine = Evaluation::<P>::of(Weights { network: network.clone(), checksum: 0 }, goal);
        let interrupted = catch_interrupts()?;
        let interrupt = &|| interrupted.load(Relaxed);
        let tuned = self.play(&engine, P::TUNING_STEPS, goal, interrupt)?;

        let (bar, mut commentary) = (indicatif::ProgressBar::hidden(), Commentary::default());
        let rows = engine.params().values().into_iter().zip(tuned.values()).zip(Params::NAMES);
        for (((old, new), &name), step) in rows.zip(P::TUNING_STEPS.values()) {
            if step > 0 {
                network.calibration.insert(name.into(), vec![new.into()]);
                commentary.say(&bar, &format!("{name:20} {old:4} {new:4}"));
            }
        }
        save_weights::<P>(goal, &network, &self.out)?;
        ensure!(!interrupt(), "interrupted: the values so far are in {}", self.out.display());
        commentary.finish()
    }

    fn play(
        &self,
        engine: &dyn Engine,
        steps: Params,
        goal: Goal,
        interrupt: Interrupt,
    ) -> Result<Params> {
        let time = self.nodes.is_none().then_some(TimeBudget::fixed(self.time));
        let limits = Limits { nodes: self.nodes, time, ..Limits::default() };
        let duel = Duel { variant: self.game, goal, limits, interrupt };
        let mut spsa = Spsa::new(engine.params(), steps, self.pairs);
        let (pool, bar) = (pool(self.threads.into())?, progress_bar(self.pairs)?);
        for first in (0..self.pairs).step_by(self.threads.into()) {
            let play = |number| {
                let random = &mut generator_for(self.seed, number);
                let trial = spsa.trial(random);
                let sides = trial.sides.each_ref().map(|params| (engine, params));
                duel.play_pair(sides, random).map(|result| (trial, result))
            };
            let numbers = first..self.pairs.min(first.saturating_add(self.threads.into()));
            let results: Vec<_> =
                pool.install(|| numbers.into_par_iter().map(play).collect::<Result<_, _>>())?;
            if interrupt() {
                break;
            }
            for (trial, result) in results {
                spsa.update(&trial, result);
                bar.inc(1);
            }
        }
        bar.finish_and_clear();
        Ok(spsa.params())
    }
}
