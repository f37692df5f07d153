//! `negaply convert`: the games of one file in the format of another.

use std::path::PathBuf;
use std::sync::atomic::Ordering::Relaxed;

use anyhow::{Context, Result, ensure};
use serde_json::json;

use super::input::{GameInput, Progress};
use super::progress::{print_either, warn};
use crate::engine::Variant;
use crate::formats::records::{Format, LeftOut, back_up_collection};
use crate::platform::files;
use crate::platform::files::AtomicFile;
use crate::platform::signals::catch_interrupts;

/// Write every game of a file in another format
///
/// The format of IN is told from its content: transcripts, board strings, OBF, FEN, GGF, SGF, PGN,
/// PDN, WTHOR or Othello Quest's JSON. A bad game is named and left out, and the status is then 1.
/// If OUT held several games, they are kept as OUT.bak.
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  negaply convert WTH_2025.wtb games.pgn\n  negaply convert games.pdn games.txt"
)]
pub(super) struct Arguments {
    /// The file to read
    #[arg(value_name = "IN")]
    input: PathBuf,
    /// The file to write: .txt; .ggf, .sgf or .pgn for Othello; .pdn for draughts
    #[arg(value_name = "OUT")]
    out: PathBuf,
    /// The game of every record that does not name its own
    #[arg(long)]
    game: Option<Variant>,
    /// Write the summary as JSON
    #[arg(long)]
    json: bool,
}

pub(super) fn run(Arguments { input, out, game, json }: &Arguments) -> Result<()> {
    let cannot_write = || format!("cannot write {}", out.display());
    let format = Format::of(out).with_context(cannot_write)?;
    ensure!(!files::is_same(input, out), "OUT needs a file of its own, or bad games would be lost");
    // Catching Ctrl-C lets the unfinished file be removed, but a read from a pipe could block it.
    let interrupted = input.is_file().then(catch_interrupts).transpose()?;
    let mut file = AtomicFile::new(out).with_context(cannot_write)?;
    let mut games = GameInput::open(input, *game, Progress::Bytes)?.with_bare_numbers();
    let (mut left_out, mut good) = (LeftOut::default(), 0_u64);
    while let Some((number, record)) = games.next()? {
        ensure!(!interrupted.is_some_and(|flag| flag.load(Relaxed)), "interrupted");
        match format.text(&record) {
            Ok(text) => {
                left_out.add(format, &record);
                file.write(text.as_bytes()).with_context(cannot_write)?;
                good += 1;
            }
            Err(refusal) => games.refuse(number, &refusal),
        }
    }
    let (bad, were_all_written) = (games.bad, games.finish());
    ensure!(good > 0, "{} has no game that could be written", input.display());
    back_up_collection(out).with_context(cannot_write)?.inspect(|remark| warn(remark));
    file.keep().with_context(cannot_write)?;
    left_out.remark().inspect(|remark| warn(remark));
    let text = format!("{}: {good} game{}", out.display(), if good == 1 { "" } else { "s" });
    let written = print_either(*json, &json!({"games": good, "bad_games": bad}), text);
    were_all_written.and(written)
}
