//! The command line.

mod bench;
mod calibrate;
mod dxp;
mod edax;
mod matches;
mod selfplay;
mod serve;
mod setup;
mod solve;
mod terminal;
mod train;

use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::{Result, ensure};
use clap::{CommandFactory, Parser, Subcommand};

/// An engine for Othello, English checkers and international draughts.
///
/// Without a subcommand it reads commands on stdin and answers on stdout; the command `help` lists
/// them. A GUI's dialect is told from its first line.
#[derive(Parser)]
#[command(version, after_help = EXAMPLE, args_conflicts_with_subcommands = true)]
struct Arguments {
    #[command(subcommand)]
    task: Option<Task>,
    #[command(flatten)]
    serve: serve::Arguments,
}

const EXAMPLE: &str = r"Edax's flags work too: -gtp, -nboard, -xboard, -edax, -q, -l N, -n N, -solve FILE and more.

Example:
  printf 'newgame checkers\nlevel 10\nplay 11-15\ngenmove\n' | negaply";

#[derive(Subcommand)]
enum Task {
    Bench(bench::Arguments),
    Calibrate(calibrate::Arguments),
    Dxp(dxp::Arguments),
    Match(Box<matches::Arguments>),
    Selfplay(selfplay::Arguments),
    Solve(solve::Arguments),
    Train(train::Arguments),
}

/// Runs the `negaply` program on the arguments and standard streams of this process.
#[must_use]
pub fn run() -> ExitCode {
    match perform() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) if reader_left(&error) => ExitCode::SUCCESS,
        Err(error) => {
            // If stderr is closed too, the status is all that can be told.
            _ = writeln!(io::stderr(), "negaply: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn perform() -> Result<()> {
    let (flags, others) = edax::Flags::extract(&Arguments::command(), std::env::args_os())?;
    let arguments = Arguments::parse_from(others);
    ensure!(arguments.task.is_none() || !flags.are_given, "Edax's flags go with no subcommand");
    let setup = match &arguments.task {
        Some(Task::Dxp(arguments)) => &arguments.setup,
        _ => &arguments.serve.setup,
    };
    setup::start_log(setup.log.as_deref())?;
    match arguments.task {
        None => serve::run(&arguments.serve, &flags),
        Some(Task::Bench(arguments)) => bench::run(&arguments),
        Some(Task::Calibrate(arguments)) => calibrate::run(&arguments),
        Some(Task::Dxp(arguments)) => dxp::run(&arguments),
        Some(Task::Match(arguments)) => matches::run(&arguments),
        Some(Task::Selfplay(arguments)) => selfplay::run(&arguments),
        Some(Task::Solve(arguments)) => solve::run(&arguments),
        Some(Task::Train(arguments)) => train::run(&arguments),
    }
}

/// A reader that has seen enough, such as `head`, is no failure.
fn reader_left(error: &anyhow::Error) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}
