//! `negaply convert`: the games of one file in the format of another.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde_json::json;

use super::terminal::{progress_bar, warn};
use crate::files::{self, Draft};
use crate::records::{Collection, Format, Sheet};

/// Write every game of a file in another format
///
/// The format of IN is told from its content: transcripts, board strings, OBF, FEN, GGF, SGF, PGN,
/// PDN, WTHOR or Othello Quest's JSON. A bad game is named and left out, and the status is then 1.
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
    /// Write the summary as JSON
    #[arg(long)]
    json: bool,
}

pub(super) fn run(Arguments { input, out, json }: &Arguments) -> Result<()> {
    let cannot_write = || format!("cannot write {}", out.display());
    let format = Format::of(out).with_context(cannot_write)?;
    ensure!(!files::is_same(input, out), "OUT needs a file of its own, or bad games would be lost");
    let mut draft = Draft::new(out).with_context(cannot_write)?;
    let (good, bad) = each_game(input, |sheet| match format.text(sheet) {
        Ok(text) => draft.write(text.as_bytes()).map(Ok).with_context(cannot_write),
        Err(refusal) => Ok(Err(refusal)),
    })?;
    ensure!(good > 0, "{} has no game that could be written", input.display());
    draft.keep().with_context(cannot_write)?;
    if *json {
        writeln!(io::stdout(), "{}", json!({"games": good, "bad_games": bad}))?;
    } else {
        writeln!(
            io::stdout(),
            "{}: {good} game{}",
            out.display(),
            if good == 1 { "" } else { "s" }
        )?;
    }
    ensure!(bad == 0, "the games named above were left out");
    Ok(())
}

/// Hands each legal game of a file to `take`, names those that are bad or that it refuses, and
/// counts both kinds. An outer error of `take` ends the reading.
pub(super) fn each_game(
    path: &Path,
    mut take: impl FnMut(&Sheet) -> Result<Result<()>>,
) -> Result<(u64, u64)> {
    let cannot_read = || format!("cannot read {}", path.display());
    let file = File::open(path).with_context(cannot_read)?;
    let bar = progress_bar(file.metadata().map_or(0, |it| it.len()))?;
    let mut games = Collection::open(bar.wrap_read(file), path).with_context(cannot_read)?;
    let (mut good, mut bad) = (0, 0);
    while let Some(game) = games.next_game().with_context(cannot_read)? {
        let taken = match game {
            Ok(sheet) => take(&sheet)?,
            Err(cause) => Err(cause),
        };
        if let Err(cause) = taken {
            bar.suspend(|| warn(format_args!("game {}: {cause:#}", games.number())));
            bad += 1;
        } else {
            good += 1;
        }
    }
    bar.finish_and_clear();
    Ok((good, bad))
}
