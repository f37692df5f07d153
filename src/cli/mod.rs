//! The command line.

mod analyze;
mod annotated_file;
mod batch;
mod bench;
mod book;
mod calibrate;
mod convert;
mod dxp;
mod edax;
mod explore;
#[cfg(fuzzing)]
pub(crate) mod fuzz;
mod input;
mod matches;
mod play;
mod progress;
mod review;
mod scores;
mod selfplay;
mod serve;
mod setup;
mod solve;
mod tables;
mod train;
mod tune;
mod values;

use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use clap::{CommandFactory, Parser, Subcommand};
use clap_complete::Shell;

use crate::platform::memory::require_memory;

/// An engine for Othello, English checkers and eight more kinds of draughts.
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

const EXAMPLE: &str = r"Edax's flags work too, such as -gtp, -nboard, -xboard, -cassio, -edax, -q, -solve FILE, -l N,
-t TIME, -n N and -book-usage off. Under a name with edax in it, the program is Edax's console.

Example:
  printf 'newgame checkers\nlevel 10\nplay 11-15\ngenmove\n' | negaply";

#[derive(Subcommand)]
enum Task {
    Play(play::Arguments),
    Scores(scores::Arguments),
    Review(review::Arguments),
    Analyze(analyze::Arguments),
    Games(explore::Arguments),
    Convert(convert::Arguments),
    Solve(solve::Arguments),
    Match(Box<matches::Arguments>),
    Dxp(dxp::Arguments),
    Book(book::Arguments),
    Tables(tables::Arguments),
    Selfplay(selfplay::Arguments),
    Train(train::Arguments),
    Calibrate(calibrate::Arguments),
    Tune(tune::Arguments),
    Bench(bench::Arguments),
    /// Write the script that lets a shell complete this program's arguments
    #[command(after_help = "Example:\n  source <(negaply completions bash)")]
    Completions {
        shell: Shell,
    },
}

/// Runs the `negaply` program on the arguments and standard streams of this process.
#[must_use]
pub fn run() -> ExitCode {
    match perform() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) if reader_left(&error) => ExitCode::SUCCESS,
        Err(error) => {
            progress::warn(format_args!("{error:#}"));
            ExitCode::FAILURE
        }
    }
}

fn perform() -> Result<()> {
    crate::platform::signals::survive_size_limit()?;
    let (flags, others) = edax::Flags::extract(&Arguments::command(), std::env::args_os())?;
    let arguments = match Arguments::try_parse_from(others) {
        Ok(arguments) => arguments,
        Err(mistake) if mistake.use_stderr() => mistake.exit(),
        // clap's own exit would not tell that the help could not be written.
        Err(help) => return Ok(help.print()?),
    };
    ensure!(arguments.task.is_none() || !flags.are_given, "Edax's flags go with no subcommand");
    require_memory(0).context("there is too little memory to start")?;
    let setup = match &arguments.task {
        Some(Task::Dxp(arguments)) => &arguments.setup,
        _ => &arguments.serve.setup,
    };
    setup::start_log(setup.log.as_deref())?;
    match arguments.task {
        None => serve::run(&arguments.serve, &flags),
        Some(Task::Analyze(arguments)) => analyze::run(&arguments),
        Some(Task::Games(arguments)) => explore::run(&arguments),
        Some(Task::Bench(arguments)) => bench::run(&arguments),
        Some(Task::Calibrate(arguments)) => calibrate::run(&arguments),
        Some(Task::Book(arguments)) => book::run(&arguments),
        Some(Task::Completions { shell }) => write_completions(shell),
        Some(Task::Convert(arguments)) => convert::run(&arguments),
        Some(Task::Play(arguments)) => play::run(&arguments),
        Some(Task::Review(arguments)) => review::run(&arguments),
        Some(Task::Scores(arguments)) => scores::run(&arguments),
        Some(Task::Dxp(arguments)) => dxp::run(&arguments),
        Some(Task::Match(arguments)) => matches::run(&arguments),
        Some(Task::Selfplay(arguments)) => selfplay::run(&arguments),
        Some(Task::Solve(arguments)) => solve::run(&arguments),
        Some(Task::Tables(arguments)) => tables::run(&arguments),
        Some(Task::Train(arguments)) => train::run(&arguments),
        Some(Task::Tune(arguments)) => tune::run(&arguments),
    }
}

fn write_completions(shell: Shell) -> Result<()> {
    // The library would panic on a closed stdout.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "negaply", &mut script);
    Ok(io::stdout().write_all(&script)?)
}

/// A reader that has seen enough, such as `head`, is no failure.
fn reader_left(error: &anyhow::Error) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}
