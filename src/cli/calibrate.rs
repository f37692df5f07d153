//! `negaply calibrate`: the figures that steer the Othello search, from samples.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Result, bail, ensure};
use clap::{ValueEnum, value_parser};

use super::progress::progress_bar;
use crate::engine::Evaluation;
use crate::game::Goal;
use crate::game::random::generator;
use crate::othello::Board;
use crate::othello::calibration::{Deviations, Rankings};
use crate::search::{Shared, Solvable, Stopwatch, TranspositionTable, TtLayout};
use crate::train::positions;

/// Fit figures that a build embeds for its Othello search, after its weights have changed
#[derive(clap::Args)]
#[command(after_help = "Examples:
  negaply calibrate deviations a.samples > new && mv new src/othello/data/deviations.in
  negaply calibrate ranking a.samples > new && mv new src/othello/data/ranking.in")]
pub(super) struct Arguments {
    subject: Subject,
    /// Othello samples from `selfplay`, to take positions from
    samples: PathBuf,
    /// How many positions to measure, each from another game
    #[arg(long, default_value_t = 2000, value_name = "N", value_parser = value_parser!(u32).range(10..))]
    positions: u32,
}

#[derive(Clone, Copy, ValueEnum)]
enum Subject {
    /// How far deep searches land from shallow ones, for ProbCut
    Deviations,
    /// The order in which the solver tries moves
    Ranking,
}

pub(super) fn run(arguments: &Arguments) -> Result<()> {
    let Evaluation::<Board>::Trained { evaluator, .. } = &*Evaluation::builtin(Goal::Win) else {
        bail!("this build has no Othello weights");
    };
    let boards = arguments.boards()?;
    // A ranking is judged by trees that no earlier move has left in the tt.
    let mut tt = TranspositionTable::new(
        8,
        match arguments.subject {
            Subject::Deviations => TtLayout::HalfForSolver,
            Subject::Ranking => TtLayout::SearchOnly,
        },
    )?;
    let (mut deviations, mut rankings) = (Deviations::default(), Rankings::default());
    let (bar, random) = (progress_bar(boards.len() as u64)?, &mut generator(Some(1)));
    for board in bar.wrap_iter(boards.into_iter()) {
        tt.clear();
        let clock = &Stopwatch::start(&|| false);
        let shared = Shared::new(&tt, clock);
        match arguments.subject {
            Subject::Deviations => deviations.measure(board, evaluator, shared),
            Subject::Ranking => rankings.measure(board, evaluator, shared, random),
        }
    }
    bar.finish_and_clear();
    let text = match arguments.subject {
        Subject::Deviations => deviations.fitted(),
        Subject::Ranking => rankings.fitted(),
    };
    Ok(write!(io::stdout(), "{text}")?)
}

impl Arguments {
    fn boards(&self) -> Result<Vec<Board>> {
        let empties = |taken: usize| match self.subject {
            Subject::Deviations => 10 + taken as i32 % 44,
            Subject::Ranking => Rankings::EMPTIES,
        };
        let is_wanted = |taken, board: &Board| board.plies_to_end() == Some(empties(taken));
        let boards = positions(&self.samples, self.positions as usize, is_wanted)?;
        let (name, found) = (self.samples.display(), boards.len());
        ensure!(found == self.positions as usize, "{name} has games for only {found} positions");
        Ok(boards)
    }
}
