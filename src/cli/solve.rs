//! `negaply solve`: the exact result of each Othello position in a file.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use clap::value_parser;
use indicatif::ProgressBar;
use serde_json::json;

use super::progress::progress_bar;
use super::values::thread_count;
use crate::engine::{Analysis, Game, Variant};
use crate::formats::obf;
use crate::game::{Action, Goal};
use crate::platform::lines::{Line, file_lines};
use crate::platform::signals::exit_with_reader;
use crate::platform::text::joined;
use crate::search::{Limits, Shared, Stopwatch, ThreadPool, TranspositionTable};

/// How many moves of the best play a row of the table shows.
const SHOWN_PLIES: usize = 10;

/// Find the exact result of each Othello position in an OBF file
///
/// The scores that the file lists are checked. A line that is wrong or cannot be read is named on
/// stderr, the others are solved, and the status is 1.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  negaply solve problems.obf --threads 4 --hash 1024
  echo '--XXXXX---XOOX--OOXXOXOOOOXOXOOOOOXXOXOOOOXOXXOO--OOOX---OOOOO-- X' | negaply solve - --json")]
pub(super) struct Arguments {
    /// One position a line; - is stdin
    file: PathBuf,
    /// The threads that work on each position
    #[arg(long, default_value_t = 1, value_name = "N", value_parser = thread_count())]
    threads: u16,
    /// The size of the transposition table
    #[arg(long, default_value_t = 64, value_name = "MIB", value_parser = value_parser!(u32).range(1..))]
    hash: u32,
    /// Score and check every move, not only the best
    #[arg(long)]
    all: bool,
    /// Solve for playing to lose
    #[arg(long)]
    losing: bool,
    /// Write one JSON object for each position
    #[arg(long)]
    json: bool,
}

pub(super) fn run(arguments: &Arguments) -> Result<()> {
    let (name, lines) = arguments.read()?;
    let mut run = SolveRun::new(arguments)?;
    exit_with_reader()?;
    if !arguments.json {
        let header = " line  empty  score         nodes   seconds  M nodes/s  best play";
        run.bar.suspend(|| writeln!(io::stdout(), "{header}"))?;
    }
    let (mut problems, mut failures) = (0, 0);
    for (number, line) in (1_u64..).zip(lines) {
        let line = line.with_context(|| format!("cannot read {name}"))?;
        if obf::is_remark(&line.text) {
            continue;
        }
        problems += 1;
        let solution = run.solve(&line);
        solution.as_ref().map_or(Ok(()), |solution| run.show(number, solution))?;
        if let Err(cause) = solution.and_then(|solution| solution.check(&run.game.legal())) {
            failures += 1;
            run.bar.suspend(|| _ = writeln!(io::stderr(), "line {number} of {name}: {cause:#}"));
        }
        run.bar.inc(1);
    }
    run.bar.finish_and_clear();
    ensure!(problems > 0, "{name} holds no position");
    if !arguments.json {
        writeln!(io::stdout(), "total{:14}{}", "", figures(run.nodes, run.time))?;
    }
    ensure!(failures == 0, "{failures} of the {problems} lines of {name} failed");
    Ok(())
}

impl Arguments {
    fn read(&self) -> Result<(String, impl Iterator<Item = io::Result<Line>>)> {
        let name = self.file.display().to_string();
        let (name, input): (_, Box<dyn Read>) = if name == "-" {
            ("stdin".into(), Box::new(io::stdin()))
        } else {
            let file = File::open(&self.file).with_context(|| format!("cannot read {name}"))?;
            (name, Box::new(file))
        };
        Ok((name, file_lines(input)))
    }

    /// The number of positions, unless reading would use them up.
    fn count(&self) -> Option<u64> {
        let (_, lines) = self.file.is_file().then(|| self.read())?.ok()?;
        Some(lines.map_while(Result::ok).filter(|line| !obf::is_remark(&line.text)).count() as u64)
    }
}

struct SolveRun<'a> {
    arguments: &'a Arguments,
    game: Box<dyn Game>,

    tt: TranspositionTable,
    pool: ThreadPool,
    bar: ProgressBar,
    /// Of all positions so far.
    nodes: u64,
    time: Duration,
}

struct Solution {
    /// There is none if the game is over.
    analysis: Option<Analysis>,
    score: i32,
    listed: Vec<(Action, f64)>,
}

impl<'a> SolveRun<'a> {
    fn new(arguments: &'a Arguments) -> Result<Self> {
        let game = Variant::Othello.game(Goal::losing_if(arguments.losing));
        let mut tt =
            TranspositionTable::new(arguments.hash as usize, Variant::Othello.tt_layout())?;
        tt.make_resident();
        let bar = arguments.count().map_or(Ok(ProgressBar::hidden()), progress_bar)?;
        let pool = ThreadPool::new(arguments.threads)?;
        Ok(Self { arguments, game, tt, pool, bar, nodes: 0, time: Duration::ZERO })
    }

    fn solve(&mut self, line: &Line) -> Result<Solution> {
        self.game.set_board(line.whole()?)?;
        let listed = obf::listed_scores(&line.text)?;
        self.tt.clear();
        let limits = Limits::default().multi_pv(if self.arguments.all { usize::MAX } else { 1 });
        let (engine, clock) =
            (Variant::Othello.engine(self.game.goal()), &Stopwatch::start(&|| false));
        let shared = Shared { pool: &self.pool, ..Shared::new(&self.tt, clock) };
        let analysis =
            engine.search(&*self.game, limits, shared, &mut |Analysis { best, .. }| {
                self.bar.set_message(format!("depth {}: {} {}", best.depth, best.mv, best.score));
            });
        let solved = analysis.as_ref().map(|analysis| analysis.best.score.discs() as i32);
        let score = solved.or(self.game.final_margin()).unwrap_or(0);
        Ok(Solution { analysis, score, listed })
    }

    fn show(&mut self, number: u64, solution: &Solution) -> io::Result<()> {
        let (analysis, score) = (solution.analysis.as_ref(), solution.score);
        let (nodes, time) = analysis.map_or((0, Duration::ZERO), |it| (it.nodes, it.time));
        (self.nodes, self.time) = (self.nodes + nodes, self.time + time);
        let best = analysis.map(|analysis| &analysis.best);
        let play = best.into_iter().flat_map(|best| best.pv.iter());
        let moves = solution.scores().filter(|_| self.arguments.all);
        let text = if self.arguments.json {
            let mut row = json!({
                "move": best.map(|best| best.mv.to_string()), "score": score, "nodes": nodes,
                "seconds": time.as_secs_f64(), "line": number, "pv": joined(play, " "),
            });
            for (mv, score) in moves {
                row["moves"][mv.to_string()] = score.into();
            }
            row.to_string()
        } else {
            let empty = 64 - self.game.pieces();
            let play = joined(play.take(SHOWN_PLIES), " ");
            let row = format!("{number:5}  {empty:5}  {score:+5}{}  {play}", figures(nodes, time));
            let others = moves.skip(1).map(|(mv, score)| format!("\n{score:+19}{:37}{mv}", ""));
            row + &joined(others, "")
        };
        self.bar.suspend(|| writeln!(io::stdout(), "{text}"))
    }
}

impl Solution {
    fn scores(&self) -> impl Iterator<Item = (&Action, i32)> {
        let lines = self.analysis.iter().flat_map(Analysis::lines);
        lines.map(|line| (&line.mv, line.score.discs() as i32))
    }

    /// Checks the listed scores against the moves that were solved, and against the best.
    fn check(&self, legal: &[Action]) -> Result<()> {
        let differs = |listed: f64, solved: i32| (listed - f64::from(solved)).abs() > 0.5;
        for (mv, listed) in &self.listed {
            let is_legal = legal.contains(mv) || *mv == Action::Pass;
            ensure!(is_legal, "{mv} is listed, but is not legal");
            if let Some((_, solved)) = self.scores().find(|&(solved, _)| solved == mv)
                && differs(*listed, solved)
            {
                bail!("{mv} is listed with {listed:+}, but its score is {solved:+}");
            }
        }
        match self.listed.iter().map(|&(_, score)| score).max_by(f64::total_cmp) {
            Some(best) if differs(best, self.score) => {
                bail!("the best listed score is {best:+}, but the result is {:+}", self.score)
            }
            _ => Ok(()),
        }
    }
}

fn figures(nodes: u64, time: Duration) -> String {
    let seconds = time.as_secs_f64();
    format!("{nodes:14}{seconds:10.3}{:11.1}", nodes as f64 / seconds.max(1e-9) / 1e6)
}
