//! Going through a file of games.

use std::fs::File;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::progress::{progress_bar, warn};
use crate::engine::Variant;
use crate::formats::records::{Collection, GameRecord};
use crate::search::Interrupt;

/// Hands each legal game of a file to `take`, names those that are bad or that it refuses, and
/// counts both kinds. An outer error of `take` ends the reading.
pub(super) fn each_game(
    path: &Path,
    assumed: Option<Variant>,
    interrupt: Interrupt,
    mut take: impl FnMut(&GameRecord) -> Result<Result<()>>,
) -> Result<(u64, u64)> {
    let cannot_read = || format!("cannot read {}", path.display());
    let file = File::open(path).with_context(cannot_read)?;
    let bar = progress_bar(file.metadata().map_or(0, |it| it.len()))?;
    let mut games =
        Collection::open(bar.wrap_read(file), path).with_context(cannot_read)?.assuming(assumed);
    let (mut good, mut bad) = (0, 0);
    while let Some(game) = games.next_game().with_context(cannot_read)? {
        ensure!(!interrupt(), "interrupted");
        let taken = match game {
            Ok(record) => {
                for remark in &record.tags.remarks {
                    bar.suspend(|| warn(format_args!("game {}: {remark}", games.count)));
                }
                take(&record)?
            }
            Err(cause) => Err(cause),
        };
        if let Err(cause) = taken {
            bar.suspend(|| warn(format_args!("game {}: {cause:#}", games.count)));
            bad += 1;
        } else {
            good += 1;
        }
    }
    bar.finish_and_clear();
    if let Some(remark) = games.passed_over() {
        warn(format_args!("{}: {remark}", path.display()));
    }
    Ok((good, bad))
}
