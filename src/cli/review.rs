//! `negaply review`: where games went wrong.

use std::io::Write;
use std::path::PathBuf;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use anyhow::{Result, ensure};
use clap::value_parser;
use indicatif::ProgressBar;
use serde_json::json;

use super::annotated_file::AnnotatedFile;
use super::batch;
use super::input::{GameInput, Progress};
use super::progress::progress_bar;
use super::values::{depth, mebibytes, thread_count, time};
use crate::engine::{ReportedScore, Variant};
use crate::formats::records::GameRecord;
use crate::platform::files;
use crate::platform::signals::{catch_interrupts, exit_with_reader};
use crate::platform::threads::cores;
use crate::player::Player;
use crate::review::page::{Page, RUNNERS_UP};
use crate::review::{self, Effort, Review, ReviewedMove, Standings};
use crate::search::{Depth, Interrupt};

/// Score each move of a game or of a whole tournament, and show the mistakes
///
/// Ctrl-C keeps what is finished. With --all, a bad game is named and the status is then 1.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  negaply review game.pgn
  negaply review games.pdn --number 12 --level 18 --html review.html
  negaply review tournament.pgn --all --time 0.2 --out annotated.pgn")]
pub(super) struct Arguments {
    /// A game file in any format that convert reads; - is stdin
    #[arg(value_name = "FILE")]
    file: PathBuf,
    /// Which game of the file
    #[arg(long, default_value_t = 1, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    number: u64,
    /// Review every game, and sum up each player
    #[arg(long, conflicts_with = "number")]
    all: bool,
    /// The depth in plies; Othello is solved from about twice as many empty squares, up to 21 at
    /// depth 18 [default without --time: 16, or 14 in draughts]
    #[arg(long, value_name = "N", value_parser = depth())]
    level: Option<Depth>,
    /// The most time for each move
    #[arg(long, value_name = "SECONDS", value_parser = time)]
    time: Option<Duration>,
    /// The game of every record that does not name its own
    #[arg(long)]
    game: Option<Variant>,
    /// The threads of each search [default: 1]; with --all, the games at once [default: one for
    /// each core]
    #[arg(long, value_name = "N", value_parser = thread_count())]
    threads: Option<u16>,
    /// The size of the transposition table; with --all, each thread has one
    #[arg(long, default_value_t = 64, value_name = "MIB", value_parser = mebibytes())]
    hash: u32,
    /// Also write a page on which to step through the games
    #[arg(long, value_name = "OUT")]
    html: Option<PathBuf>,
    /// Also write the games with comments, marks and better lines: .pgn or .sgf, or .pdn for
    /// draughts. It may be FILE itself
    #[arg(long, value_name = "OUT")]
    out: Option<PathBuf>,
    /// Write one JSON object for each ply instead of the table
    #[arg(long)]
    json: bool,
}

pub(super) fn run(arguments: &Arguments) -> Result<()> {
    let mut output = Output::open(arguments)?;
    let runners_up = if arguments.html.is_some() { RUNNERS_UP } else { 0 };
    let effort = Effort { depth: arguments.level, time: arguments.time, runners_up };
    let progress = if arguments.all { Progress::Games } else { Progress::Bytes };
    let input = GameInput::open(&arguments.file, arguments.game, progress)?;
    // Until now, Ctrl-C had to end a wait for stdin.
    let interrupted = catch_interrupts()?;
    let interrupt = &|| interrupted.load(Relaxed);
    let read = if arguments.all {
        review_all(input, effort, interrupt, &mut output)
    } else {
        let record = input.only(arguments.number)?;
        output.games.iter().try_for_each(|file| file.require(record.variant()))?;
        let mut player = batch::player(arguments.threads.map_or(1, usize::from), arguments.hash)?;
        let bar = progress_bar(record.game.plies() as u64)?;
        let review = Review::of(record, effort, &mut player, interrupt, &|| bar.inc(1))?;
        bar.finish_and_clear();
        output.add(arguments.number, &review, &bar).map(Ok)
    }?;
    output.finish()?;
    ensure!(!interrupt(), "interrupted: what was finished is kept");
    read
}

/// The inner error is that some games were bad.
fn review_all(
    mut input: GameInput,
    effort: Effort,
    interrupt: Interrupt,
    output: &mut Output,
) -> Result<Result<()>> {
    let (Arguments { threads, hash, .. }, bar) = (output.arguments, input.bar.clone());
    let players = (0..threads.map_or_else(cores, usize::from)).map(|_| batch::player(1, *hash));
    let next = || if interrupt() { Ok(None) } else { input.next() };
    let work = |player: &mut Player, (number, record): (u64, GameRecord)| {
        Ok((number, Review::of(record, effort, player, interrupt, &|| bar.tick())?))
    };
    batch::in_order(players.collect::<Result<_>>()?, next, work, |(number, review)| {
        bar.inc(1);
        output.add(number, &review, &bar)
    })?;
    Ok(input.finish())
}

struct Output<'a> {
    arguments: &'a Arguments,
    page: Option<Page>,
    games: Option<AnnotatedFile>,
    standings: Standings,
    has_review: bool,
    /// A failure of stdout, which must not cost the files.
    printed: Result<()>,
}

impl<'a> Output<'a> {
    fn open(arguments: &'a Arguments) -> Result<Self> {
        let Arguments { file, html, out, .. } = arguments;
        let is_taken = |html| std::iter::once(file).chain(out).any(|it| files::is_same(it, html));
        ensure!(!html.as_deref().is_some_and(is_taken), "--html needs a file of its own");
        if html.is_none() && out.is_none() {
            exit_with_reader()?;
        }
        Ok(Self {
            arguments,
            page: html.as_deref().map(Page::begin).transpose()?,
            games: out
                .as_deref()
                .map(|out| AnnotatedFile::begin(out, file, arguments.game))
                .transpose()?,
            standings: Standings::default(),
            has_review: false,
            printed: Ok(()),
        })
    }

    fn add(&mut self, number: u64, review: &Review, bar: &ProgressBar) -> Result<()> {
        if review.plies.is_empty() && review.missing() > 0 {
            return Ok(());
        }
        self.has_review = true;
        self.standings.add(review);
        self.page.iter_mut().try_for_each(|page| page.add(number, review))?;
        if let Some(file) = &mut self.games {
            bar.suspend(|| file.add(number, &review::annotated(review)))?;
        }
        let Arguments { all, json, .. } = *self.arguments;
        let lines = match (json, all) {
            (true, _) => {
                review.plies.iter().map(|ply| object(all.then_some(number), ply)).collect()
            }
            (false, true) => review::overview(number, review),
            (false, false) => review::table(review),
        };
        bar.suspend(|| self.print(&lines));
        if self.page.is_none() && self.games.is_none() {
            return std::mem::replace(&mut self.printed, Ok(()));
        }
        Ok(())
    }

    fn print(&mut self, lines: &[String]) {
        if self.printed.is_ok() {
            let mut out = anstream::stdout().lock();
            self.printed = lines.iter().try_for_each(|line| Ok(writeln!(out, "{line}")?));
        }
    }

    /// Without a review, the files stay as they were.
    fn finish(mut self) -> Result<()> {
        if !self.has_review {
            return Ok(());
        }
        if self.arguments.all && !self.arguments.json {
            self.print(&self.standings.table());
        }
        self.page.map_or(Ok(()), |page| page.keep(&self.standings))?;
        self.games.map_or(Ok(()), AnnotatedFile::keep)?;
        self.printed
    }
}

fn object(game: Option<u64>, ply: &ReviewedMove) -> String {
    let mut object = json!({
        "ply": ply.number, "played": ply.played.to_string(), "best": ply.best.to_string(),
        "score": ply.score.number(ReportedScore::WIN), "loss": ply.loss, "color": ply.color.to_string(),
        "best_score": ply.best_score.number(ReportedScore::WIN), "exact": ply.exact,
    });
    if let Some(game) = game {
        object["game"] = game.into();
    }
    object.to_string()
}
