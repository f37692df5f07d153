//! `negaply train`: weights from samples.

use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use clap::value_parser;
use rayon::ThreadPool;
use serde_json::json;

use super::progress::{Commentary, progress_bar};
use super::values::{between, thread_count};
use crate::engine::{Playable, for_game, read_weights};
use crate::eval::{LANES, Network, Shape, Weights};
use crate::formats::records::refuse_game_file;
use crate::game::Goal;
use crate::platform::files;
use crate::platform::memory::require_memory;
use crate::platform::threads::{cores, pool};
use crate::train::{Corpus, Fit, Settings, describe, holds_samples};

/// Fit a weights file to the samples of `selfplay`
///
/// The game is told from the samples. The errors are root mean squares: in discs for Othello, and
/// in points of a game for draughts.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  negaply train a.samples b.samples --out mine.weights")]
pub(super) struct Arguments {
    /// Samples files, all of one game
    #[arg(required = true, value_name = "SAMPLES")]
    samples: Vec<PathBuf>,
    /// The weights file to write, for `set weights`
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Refine these weights, a file or builtin, instead of starting from nothing
    #[arg(long, value_name = "WEIGHTS")]
    from: Option<PathBuf>,
    /// The numbers in each embedding; other widths than 16 are evaluated more slowly
    /// [default: 16, or as --from has]
    #[arg(long, value_name = "N", value_parser = layer)]
    width: Option<usize>,
    /// The hidden units of each phase's head; more than 32 are evaluated more slowly
    /// [default: 16 in Othello and 32 in draughts, or as --from has]
    #[arg(long, value_name = "N", value_parser = layer)]
    hidden: Option<usize>,
    /// The passes over the samples
    #[arg(long, default_value_t = 3, value_name = "N", value_parser = value_parser!(u32).range(1..=10_000))]
    epochs: u32,
    /// How far labels look ahead: 0 for the search's score, 1 for the game's result
    #[arg(long, default_value_t = 0.6, value_name = "X", value_parser = between(0.0, 1.0))]
    lambda: f32,
    /// The pull of weights towards their start; raise it if validation lags far behind training
    /// [default: 10, or 5 with --from]
    #[arg(long, value_name = "X", value_parser = between(0.0, 1e4))]
    ridge: Option<f32>,
    /// The size of the first steps [default: 0.2, or 0.1 with --from]
    #[arg(long, value_name = "X", value_parser = between(1e-6, 1.0))]
    rate: Option<f32>,
    /// Decides the order of the samples
    #[arg(long, default_value_t = 1, value_name = "N")]
    seed: u64,
    /// The threads to work on; the weights come out the same [default: one for each core]
    #[arg(long, value_name = "N", value_parser = thread_count())]
    threads: Option<u16>,
    /// Write one JSON object for each epoch
    #[arg(long)]
    json: bool,
}

fn layer(text: &str) -> Result<usize, String> {
    let size = text.parse().ok().filter(|&size| Shape::is_layer(size));
    size.ok_or(format!("it takes a multiple of {LANES}, up to {}", Shape::MAX_LAYER))
}

pub(super) fn run(arguments: &Arguments) -> Result<()> {
    let first = arguments.samples.first().context("no samples were given")?;
    let (variant, header) = describe(first)?;
    check_out(&arguments.out)?;
    for_game!(variant, |P| train::<P>(arguments, header.goal))
}

fn train<P: Playable>(arguments: &Arguments, goal: Goal) -> Result<()> {
    let Arguments { epochs, rate, ridge, seed, width, hidden, .. } = *arguments;
    let start = arguments.from.as_deref().map(|name| open_weights::<P>(goal, name)).transpose()?;
    let (usual_rate, usual_ridge) = if start.is_some() { (0.1, 5.0) } else { (0.2, 10.0) };
    let (rate, ridge) = (rate.unwrap_or(usual_rate), ridge.unwrap_or(usual_ridge));
    let old = start
        .as_ref()
        .map_or(Shape { hidden: P::HIDDEN, ..Shape::smallest(P::PHASES) }, |it| it.shape);
    let shape =
        Shape { width: width.unwrap_or(old.width), hidden: hidden.unwrap_or(old.hidden), ..old };
    ensure!(
        shape.width >= old.width && shape.hidden >= old.hidden,
        "these weights have a width of {} and {} hidden units, which can only grow",
        old.width,
        old.hidden
    );
    let pool = pool(arguments.threads.map_or_else(cores, usize::from))?;
    let bar = progress_bar(arguments.samples.len() as u64)?.with_message("reading");
    let corpus = Corpus::open::<P>(&arguments.samples, goal, arguments.lambda, &|| bar.inc(1))?;
    bar.finish_and_clear();
    ensure!(corpus.sizes().0 > 0, "there are no samples to train on");
    require_memory(Fit::bytes(P::feature_count(), shape) + corpus.bytes_at_once())
        .context("there is too little memory to train")?;
    let mut fit = Fit::new::<P>(&corpus, Settings { shape, epochs, rate, ridge, seed }, start);
    let commentary = run_epochs(arguments, &mut fit, corpus.sizes(), &pool)?;
    save_weights::<P>(goal, &fit.network(), &arguments.out)?;
    commentary.finish()
}

fn run_epochs(
    arguments: &Arguments,
    fit: &mut Fit,
    (training, validation): (u64, u64),
    pool: &ThreadPool,
) -> Result<Commentary> {
    let (epochs, bar) = (arguments.epochs, progress_bar(u64::from(arguments.epochs) * training)?);
    let mut commentary = Commentary::default();
    for epoch in 1..=epochs {
        let started = Instant::now();
        let error = pool.install(|| fit.epoch(&|seen| bar.set_position(seen)))?;
        let seconds = started.elapsed().as_secs_f64();
        let held_out = pool.install(|| fit.validate())?;
        let line = if arguments.json {
            let row = json!({
                "epoch": epoch, "training_samples": training, "validation_samples": validation,
                "training_error": error, "validation_error": held_out, "seconds": seconds,
            });
            row.to_string()
        } else {
            let held_out = held_out.map_or("none".into(), |error| format!("{error:.4}"));
            let speed = training as f64 / seconds;
            format!(
                "epoch {epoch}: training error {error:.4} on {training} samples, \
                     validation {held_out} on {validation}, {speed:.0} samples/s"
            )
        };
        commentary.say(&bar, &line);
    }
    bar.finish_and_clear();
    Ok(commentary)
}

/// `name` is a file, or `builtin`.
pub(super) fn open_weights<P: Playable>(goal: Goal, name: &Path) -> Result<Network> {
    if name == Path::new("builtin") {
        return Ok(Weights::read_built_in::<P>(P::builtin(goal).0)?.network);
    }
    Ok(read_weights::<P>(goal, name)?.network)
}

/// Finds a wrong path before the hours of work, and not after them.
pub(super) fn check_out(path: &Path) -> Result<()> {
    let out = path.display();
    ensure!(!holds_samples(path), "{out} holds samples, which --out would destroy");
    refuse_game_file(path)?;
    files::check_writable(path, b"negaply weights ").with_context(|| format!("cannot write {out}"))
}

pub(super) fn save_weights<P: Playable>(goal: Goal, network: &Network, path: &Path) -> Result<()> {
    files::save(path, [&Weights::encode::<P>(goal, network)[..]])
        .with_context(|| format!("cannot write {}", path.display()))
}
