//! `negaply tables`: building and checking the endgame tables of the draughts games.

use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use clap::Subcommand;
use indicatif::{DecimalBytes, HumanDuration, ProgressBar};
use serde_json::json;

use super::progress::{Commentary, progress_bar, warn};
use super::values::thread_count;
use crate::draughts::{BadTablebase, Check, Statistics, TablebaseFolder};
use crate::engine::{Variant, default_tablebase_folder};
use crate::platform::signals::catch_interrupts;
use crate::platform::text::{alternatives, joined};
use crate::platform::threads::{cores, pool};

#[derive(clap::Args)]
#[command(about = format!("Build or verify the endgame tables of {} draughts", alternatives(games())))]
#[command(after_help = "Examples:
  negaply tables build --game checkers --pieces 5
  negaply tables verify --game checkers")]
pub(super) struct Arguments {
    #[command(subcommand)]
    task: Task,
}

#[derive(Subcommand)]
enum Task {
    /// Build the slices that are missing or damaged; after an interruption, run it again
    #[command(after_help = "Example:\n  negaply tables build --game international --pieces 4")]
    Build {
        #[arg(long, help = pieces_help(), value_name = "N")]
        pieces: u32,
        #[command(flatten)]
        flags: TableFlags,
    },
    /// Check every file, and every entry against its successors
    #[command(after_help = "Example:\n  negaply tables verify --game checkers --dir tables")]
    Verify {
        /// Check the tables up to so many pieces [default: the most that the folder has]
        #[arg(long, value_name = "N")]
        pieces: Option<u32>,
        /// Check only about so many entries, picked at random; the files are still read whole
        #[arg(long, value_name = "N")]
        sample: Option<u64>,
        #[command(flatten)]
        flags: TableFlags,
    },
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Work {
    Build,
    /// Of every entry, or of a sample of so many.
    Verify(Option<u64>),
}

/// About what one thread builds in a second, and what a byte of the files holds.
const ENTRIES_A_SECOND: u64 = 5_000_000;
const ENTRIES_A_BYTE: u64 = 28;

#[derive(clap::Args)]
struct TableFlags {
    #[arg(long, help = alternatives(games()))]
    game: Variant,
    /// The folder of the tables [default: the user's cache folder, where the engine looks]
    #[arg(long, value_name = "DIR")]
    dir: Option<PathBuf>,
    /// The threads to work on [default: one for each core]
    #[arg(long, value_name = "N", value_parser = thread_count())]
    threads: Option<u16>,
    /// Write one JSON object for each slice, and for the total of each number of pieces
    #[arg(long)]
    json: bool,
}

/// Those that have a tablebase.
fn games() -> impl Iterator<Item = Variant> {
    Variant::ALL.into_iter().filter(|game| game.spec().tablebase.is_some())
}

fn pieces_help() -> String {
    let limit =
        |game: Variant| Some(format!("{} in {game}", game.tablebase(Path::new(""))?.limit()));
    format!("The pieces of both sides together: up to {}", joined(games().filter_map(limit), ", "))
}

pub(super) fn run(arguments: &Arguments) -> Result<()> {
    let (flags, pieces, work) = match &arguments.task {
        Task::Build { pieces, flags } => (flags, Some(*pieces), Work::Build),
        Task::Verify { pieces, sample, flags } => (flags, *pieces, Work::Verify(*sample)),
    };
    let builds = work == Work::Build;
    let folder = flags.dir.clone().or_else(default_tablebase_folder);
    let folder = folder.context("there is no home folder to keep tables in: give --dir")?;
    let (game, name) = (flags.game, folder.display());
    let mut tables = game
        .tablebase(&folder)
        .with_context(|| format!("{game} has no tables: only {} have", joined(games(), ", ")))?;
    let pieces = pieces.or_else(|| tables.pieces_on_disk());
    let pieces = pieces.with_context(|| format!("{name} has no tables of {game}"))?;
    let limit = tables.limit();
    ensure!((2..=limit).contains(&pieces), "{game} tables have from 2 to {limit} pieces");
    if builds {
        std::fs::create_dir_all(&folder).with_context(|| format!("cannot make {name}"))?;
    }

    let mut faults = tables.load_all(pieces, Check::Whole);
    faults.retain(|fault| !builds || !matches!(fault, BadTablebase::Missing(_)));
    faults.iter().for_each(warn);
    let mut log = Commentary::default();
    let threads = flags.threads.map_or_else(cores, usize::from);
    if builds {
        tables.drop_old_slices();
        if !flags.json {
            log.say(&ProgressBar::hidden(), &estimate(&*tables, pieces, threads));
        }
    }
    let work = || flags.process_slices(&mut *tables, pieces, work, &mut log);
    let wrong = pool(threads)?.install(work)?;
    ensure!(
        builds || wrong + faults.len() == 0,
        "the tables are not sound: delete any that are named above, and run tables build"
    );
    if !flags.json {
        let state = if builds { "complete" } else { "sound" };
        let line = format!("the {game} tables of up to {pieces} pieces in {name} are {state}");
        log.say(&ProgressBar::hidden(), &line);
    }
    log.finish()
}

fn estimate(tables: &dyn TablebaseFolder, pieces: u32, threads: usize) -> String {
    let mut missing = tables.materials(pieces);
    missing.retain(|&material| tables.statistics(material).is_none());
    let entries: u64 = missing.iter().map(|&material| tables.size(material)).sum();
    let seconds = entries.div_ceil(ENTRIES_A_SECOND * threads.min(cores()) as u64);
    let (time, disk) =
        (HumanDuration(Duration::from_secs(seconds)), DecimalBytes(entries / ENTRIES_A_BYTE));
    format!("{} slices to build, in about {time} and {disk} of disk", missing.len())
}

impl TableFlags {
    /// Builds or verifies each slice, and returns how many of them hold a wrong entry.
    fn process_slices(
        &self,
        tables: &mut dyn TablebaseFolder,
        pieces: u32,
        work: Work,
        log: &mut Commentary,
    ) -> Result<usize> {
        let (all, interrupted) = (tables.materials(pieces), catch_interrupts()?);
        let entries = all.iter().map(|&material| tables.size(material)).sum();
        let bar = progress_bar(entries)?;
        let progress = &|positions| {
            bar.inc(positions);
            !interrupted.load(Relaxed)
        };
        if !self.json {
            let header =
                ["pieces", "slice", "positions", "wins", "draws", "losses", "longest", "cursed"];
            log.say(&bar, &row(header));
        }
        let (mut done, mut wrong) = (0, 0);
        for class in all.chunk_by(|a, b| a.pieces() == b.pieces()) {
            let mut total = Statistics::default();
            for &material in class {
                bar.set_message(material.to_string());
                let share = tables.size(material) as f64 / entries as f64;
                let part = |sample: u64| (sample as f64 * share).ceil() as usize;
                if work == Work::Build {
                    tables.provide(material, progress)?;
                } else if let Work::Verify(sample) = work
                    && let Err(fault) = tables.verify(material, sample.map(part), progress)
                {
                    ensure!(!matches!(fault, BadTablebase::Interrupted), "interrupted");
                    ensure!(matches!(fault, BadTablebase::Inconsistent(..)), fault);
                    bar.suspend(|| warn(fault));
                    wrong += 1;
                }
                if let Some(statistics) = tables.statistics(material) {
                    let line = self.line(material.pieces(), &material.to_string(), statistics);
                    log.say(&bar, &line);
                    total.add(statistics);
                }
                done += tables.size(material);
                bar.set_position(done.max(bar.position()));
            }
            log.say(&bar, &self.line(class[0].pieces(), "all", total));
        }
        bar.finish_and_clear();
        Ok(wrong)
    }

    fn line(&self, pieces: u32, slice: &str, statistics: Statistics) -> String {
        let (Statistics { wins, draws, losses, cursed, longest }, positions) =
            (statistics, statistics.positions());
        let object = json!({
            "pieces": pieces, "slice": slice, "positions": positions, "wins": wins,
            "draws": draws, "losses": losses, "longest": longest, "cursed": cursed,
        });
        let cells: [&dyn Display; 8] =
            [&pieces, &slice, &positions, &wins, &draws, &losses, &longest, &cursed];
        if self.json { object.to_string() } else { row(cells) }
    }
}

fn row(
    [pieces, slice, positions, wins, draws, losses, longest, cursed]: [impl Display; 8],
) -> String {
    format!(
        "{pieces:>6}  {slice:11} {positions:>11} {wins:>11} {draws:>11} {losses:>11} {longest:>7} \
         {cursed:>9}"
    )
}
