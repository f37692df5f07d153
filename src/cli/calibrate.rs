//! `negaply calibrate`: the figures that steer the Othello search, from samples.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::{ValueEnum, value_parser};

use super::progress::progress_bar;
use super::train::{check_out, open_weights, save_weights};
use crate::engine::{Evaluation, with_evaluator};
use crate::eval::Weights;
use crate::game::Goal;
use crate::game::random::generator;
use crate::othello::Board;
use crate::othello::calibration::{Deviations, Rankings};
use crate::platform::text::joined;
use crate::search::{Shared, Solvable, Stopwatch, TranspositionTable};
use crate::train::positions;

/// Fit the figures that tune the Othello search to a set of weights
#[derive(clap::Args)]
#[command(after_help = "Examples:
  negaply calibrate deviations a.samples --weights mine.weights --out mine.weights
  negaply calibrate ranking a.samples --weights mine.weights --out mine.weights")]
pub(super) struct Arguments {
    #[arg(value_name = "SUBJECT")]
    figures: Figures,
    /// Othello samples from `selfplay`, to take positions from
    samples: PathBuf,
    /// How many positions to measure, each from another game
    #[arg(long, default_value_t = 2000, value_name = "N", value_parser = value_parser!(u32).range(10..))]
    positions: u32,
    /// The weights to calibrate, a file or builtin
    #[arg(long, default_value = "builtin", value_name = "WEIGHTS")]
    weights: PathBuf,
    /// Write the weights with the new figures to this file
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Figures {
    /// How far deep searches land from shallow ones, for ProbCut
    Deviations,
    /// The order in which the solver tries moves
    Ranking,
}

pub(super) fn run(arguments: &Arguments) -> Result<()> {
    arguments.out.as_deref().map_or(Ok(()), check_out)?;
    let mut network = open_weights::<Board>(Goal::Win, &arguments.weights)?;
    let weights = Weights { network: network.clone(), checksum: 0 };
    let evaluation = &Evaluation::<Board>::of(weights, Goal::Win);
    let boards = arguments.boards()?;
    let mut tt = TranspositionTable::new(8)?;
    let (mut deviations, mut rankings) = (Deviations::default(), Rankings::default());
    let (bar, random) = (progress_bar(boards.len() as u64)?, &mut generator(Some(1)));
    for board in bar.wrap_iter(boards.into_iter()) {
        tt.clear();
        let clock = &Stopwatch::start(&|| false);
        let shared = Shared::new(&tt, clock);
        with_evaluator!(evaluation, |cpu, evaluator| match arguments.figures {
            Figures::Deviations => deviations.measure(cpu, board, evaluator, shared),
            Figures::Ranking => rankings.measure(cpu, board, evaluator, shared, random),
        });
    }
    bar.finish_and_clear();
    let (lists, decimals) = match arguments.figures {
        Figures::Deviations => (deviations.fitted(), 4),
        Figures::Ranking => (rankings.fitted(), 0),
    };
    let rows = lists.iter().map(|(_, figures)| format!("{figures:.decimals$?}"));
    writeln!(io::stdout(), "({})", joined(rows, ",\n "))?;
    network.calibration.extend(lists.into_iter().map(|(name, figures)| (name.into(), figures)));
    arguments.out.as_ref().map_or(Ok(()), |out| save_weights::<Board>(Goal::Win, &network, out))
}

impl Arguments {
    fn boards(&self) -> Result<Vec<Board>> {
        let empties = |taken: usize| match self.figures {
            Figures::Deviations => 10 + taken as i32 % 44,
            Figures::Ranking => Rankings::EMPTIES,
        };
        let is_wanted = |taken, board: &Board| board.plies_to_end() == Some(empties(taken));
        let boards = positions(&self.samples, self.positions as usize, is_wanted)?;
        let (name, found) = (self.samples.display(), boards.len());
        ensure!(found == self.positions as usize, "{name} has games for only {found} positions");
        Ok(boards)
    }
}
