//! `negaply solve`: the proven result of each position in a file.

use std::io::{self, Write};
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use indicatif::ProgressBar;
use serde_json::{Value, json};

use super::progress::progress_bar;
use super::values::{mebibytes, thread_count, time};
use super::{batch, input};
use crate::engine::{Analysis, ReportedScore, Variant};
use crate::formats::obf;
use crate::game::{Action, Goal};
use crate::platform::lines::{Line, file_lines};
use crate::platform::signals::exit_with_reader;
use crate::platform::text::joined;
use crate::player::Player;
use crate::search::{Aim, Limits, MAX_DEPTH, Score, TimeBudget};

/// How many moves of the best play a row of the table shows.
const SHOWN_PLIES: usize = 10;

/// Find the exact result of each Othello position in an OBF file, or of each FEN in a list
///
/// The scores that the file lists are checked. A line that is wrong or cannot be read is named on
/// stderr, the others are solved, and the status is 1.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  negaply solve problems.obf --threads 4 --hash 1024
  negaply solve endings.fen --game checkers --time 10
  echo '--XXXXX---XOOX--OOXXOXOOOOXOXOOOOOXXOXOOOOXOXXOO--OOOX---OOOOO-- X' | negaply solve - --json")]
#[expect(clippy::struct_excessive_bools, reason = "they are the flags of a command line")]
pub(super) struct Arguments {
    /// One position a line; - is stdin
    file: PathBuf,
    /// The threads that work on each position
    #[arg(long, default_value_t = 1, value_name = "N", value_parser = thread_count())]
    threads: u16,
    /// The size of the transposition table
    #[arg(long, default_value_t = 64, value_name = "MIB", value_parser = mebibytes())]
    hash: u32,
    /// Score and check every move, not only the best
    #[arg(long)]
    all: bool,
    /// Prove only who wins, which is quicker
    #[arg(long, conflicts_with = "all")]
    wld: bool,
    /// The most time for each position
    #[arg(long, value_name = "SECONDS", value_parser = time)]
    time: Option<Duration>,
    #[arg(long, help = Variant::names(), default_value = "othello")]
    game: Variant,
    /// Solve for playing to lose
    #[arg(long)]
    losing: bool,
    /// Write one JSON object for each position
    #[arg(long)]
    json: bool,
}

pub(super) fn run(arguments: &Arguments) -> Result<()> {
    ensure!(!arguments.all || !arguments.game.is_draughts(), "--all is only for Othello");
    let (name, lines) = arguments.read()?;
    let mut run = SolveRun::new(arguments)?;
    exit_with_reader()?;
    if !arguments.json {
        let size = if arguments.game.is_draughts() { "pieces" } else { "empty" };
        let header =
            format!(" line {size:>6}  score         nodes   seconds  M nodes/s  best play");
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
        let check = |it: Solution| it.check(&run.player.game().legal(), arguments.has_margins());
        if let Err(cause) = solution.and_then(check) {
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
        Ok((input::name_of(&self.file), file_lines(input::open(&self.file)?)))
    }

    /// The number of positions, unless reading would use them up.
    fn count(&self) -> Option<u64> {
        let is_file = self.file.is_file() && !input::is_stdin(&self.file);
        let (_, lines) = is_file.then(|| self.read())?.ok()?;
        Some(lines.map_while(Result::ok).filter(|line| !obf::is_remark(&line.text)).count() as u64)
    }

    /// Whether a result is a margin in discs, and not only a win, a draw or a loss.
    fn has_margins(&self) -> bool {
        !self.wld && !self.game.is_draughts()
    }

    fn limits(&self) -> Limits {
        let aim = match self {
            _ if self.game.is_draughts() => Aim::Proof,
            Self { wld: true, .. } => Aim::Wld,
            Self { all, .. } => Aim::MultiPv(if *all { usize::MAX } else { 1 }),
        };
        Limits { aim, time: self.time.map(TimeBudget::fixed), ..Limits::to_depth(MAX_DEPTH) }
    }
}

struct SolveRun<'a> {
    arguments: &'a Arguments,
    player: Player,
    bar: ProgressBar,
    /// Of all positions so far.
    nodes: u64,
    time: Duration,
}

struct Solution {
    /// There is none if the game is over.
    analysis: Option<Analysis>,
    score: ReportedScore,
    /// Whether the time was enough.
    exact: bool,
    listed: Vec<(Action, f64)>,
}

impl<'a> SolveRun<'a> {
    fn new(arguments: &'a Arguments) -> Result<Self> {
        let mut player = batch::player(arguments.threads.into(), arguments.hash)?;
        player.new_game(arguments.game, Goal::losing_if(arguments.losing));
        player.warm_up();
        let bar = arguments.count().map_or(Ok(ProgressBar::hidden()), progress_bar)?;
        Ok(Self { arguments, player, bar, nodes: 0, time: Duration::ZERO })
    }

    fn solve(&mut self, line: &Line) -> Result<Solution> {
        let is_draughts = self.arguments.game.is_draughts();
        self.player.set_board(line.whole()?)?;
        let listed = if is_draughts { Vec::new() } else { obf::listed_scores(&line.text)? };
        if self.player.game().legal().is_empty() {
            let score = ReportedScore::of(self.player.game().final_score(), true, is_draughts);
            return Ok(Solution { analysis: None, score, exact: true, listed });
        }
        self.player.forget_searches();
        let progress = &mut |Analysis { best, .. }: &Analysis| {
            self.bar.set_message(format!("depth {}: {} {}", best.depth, best.mv, best.score));
        };
        let analysis = self.player.search(self.arguments.limits(), &|| false, progress)?;
        let (score, exact) = (analysis.best.score, analysis.lines().all(|line| line.exact));
        Ok(Solution { analysis: Some(analysis), score, exact, listed })
    }

    fn show(&mut self, number: u64, solution: &Solution) -> io::Result<()> {
        let (nodes, time) = solution.effort();
        (self.nodes, self.time) = (self.nodes + nodes, self.time + time);
        let text = if self.arguments.json {
            self.object(number, solution).to_string()
        } else {
            self.rows(number, solution)
        };
        self.bar.suspend(|| writeln!(io::stdout(), "{text}"))
    }

    fn object(&self, number: u64, solution: &Solution) -> Value {
        let (analysis, (nodes, time)) = (solution.analysis.as_ref(), solution.effort());
        let best = analysis.map(|analysis| &analysis.best);
        let discs = |score: f64| if solution.exact { json!(score as i32) } else { json!(score) };
        let mut row = json!({"move": best.map(|best| best.mv.to_string())});
        if self.arguments.has_margins() {
            row["score"] = discs(solution.score.discs());
        }
        row["nodes"] = nodes.into();
        row["seconds"] = time.as_secs_f64().into();
        row["line"] = number.into();
        row["pv"] = joined(best.into_iter().flat_map(|best| &best.pv), " ").into();
        row["result"] = solution.result().into();
        if let Some(confidence) = analysis.and_then(|analysis| analysis.confidence) {
            row["confidence"] = confidence.into();
        }
        for (mv, score) in solution.scores().filter(|_| self.arguments.all) {
            row["moves"][mv.to_string()] = discs(score);
        }
        row
    }

    fn rows(&self, number: u64, solution: &Solution) -> String {
        let (analysis, (nodes, time)) = (solution.analysis.as_ref(), solution.effort());
        let (game, doubt) = (self.player.game(), if solution.exact { "" } else { "?" });
        let discs = |score: f64| format!("{:+}{doubt}", score.round() as i32);
        let score = if self.arguments.has_margins() {
            discs(solution.score.discs())
        } else {
            solution.result().unwrap_or(doubt).into()
        };
        let size = if game.variant().is_draughts() { game.pieces() } else { 64 - game.pieces() };
        let play = joined(analysis.iter().flat_map(|it| &it.best.pv).take(SHOWN_PLIES), " ");
        let sureness = analysis
            .and_then(|it| it.confidence)
            .map_or(String::new(), |it| format!(" ({it}% sure)"));
        let row =
            format!("{number:5} {size:6}  {score:>5}{}  {play}{sureness}", figures(nodes, time));
        let others = solution
            .scores()
            .skip(1)
            .map(|(mv, score)| format!("\n{:>19}{:37}{mv}", discs(score), ""));
        row + &joined(others, "")
    }
}

impl Solution {
    fn effort(&self) -> (u64, Duration) {
        self.analysis.as_ref().map_or((0, Duration::ZERO), |it| (it.nodes, it.time))
    }

    fn result(&self) -> Option<&'static str> {
        self.exact.then(|| result_of(self.score.score()))
    }

    fn scores(&self) -> impl Iterator<Item = (&Action, f64)> {
        self.analysis.iter().flat_map(Analysis::lines).map(|line| (&line.mv, line.score.discs()))
    }

    /// Checks the listed scores against the moves that were solved, and against the best.
    fn check(&self, legal: &[Action], has_margins: bool) -> Result<()> {
        let told = |discs: f64| match discs.round() {
            discs if has_margins => format!("{:+}", discs as i32),
            discs => format!("a {}", result_of(Score::new(discs as i32))),
        };
        let differs = |listed: f64, solved: f64| self.exact && told(listed) != told(solved);
        for (mv, listed) in &self.listed {
            let is_legal = legal.contains(mv) || *mv == Action::Pass;
            ensure!(is_legal, "{mv} is listed, but is not legal");
            if let Some((_, solved)) = self.scores().find(|&(solved, _)| solved == mv)
                && differs(*listed, solved)
            {
                bail!("{mv} is listed with {listed:+}, but its score is {}", told(solved));
            }
        }
        match self.listed.iter().map(|&(_, score)| score).max_by(f64::total_cmp) {
            Some(best) if differs(best, self.score.discs()) => {
                bail!(
                    "the best listed score is {best:+}, but the result is {}",
                    told(self.score.discs())
                )
            }
            _ => Ok(()),
        }
    }
}

fn result_of(score: Score) -> &'static str {
    ["loss", "draw", "win"][(score.get().signum() + 1) as usize]
}

fn figures(nodes: u64, time: Duration) -> String {
    let seconds = time.as_secs_f64();
    format!("{nodes:14}{seconds:10.3}{:11.1}", nodes as f64 / seconds.max(1e-9) / 1e6)
}
