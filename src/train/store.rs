//! Writing samples files: adding games as they are played, and merging the shards of a run.

use std::collections::HashSet;
use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::samples::{BadSamples, Reader, SampledGame};
use crate::files;
use crate::game::Packing;
use crate::weights::{BadFile, Header};

/// A samples file that is being added to.
pub(crate) struct Store {
    path: PathBuf,
    file: File,
    numbers: HashSet<u64>,
    pub(crate) samples: u64,
}

impl Store {
    /// Opens the file of the run that `header` describes, and starts it if it is new. The half of a
    /// game that a killed process left at its end is dropped.
    pub(crate) fn open<P: Packing>(path: &Path, header: &Header) -> Result<Self, BadSamples> {
        let named = BadSamples::naming::<io::Error>(path);
        if !path.exists() {
            files::save(path, [header.to_string().as_bytes()]).map_err(&named)?;
        }
        let mut reader = Reader::<P>::open(path)?;
        reader.expect_run(header)?;
        let file = File::options().append(true).open(path).map_err(&named)?;
        if let Err(std::fs::TryLockError::WouldBlock) = file.try_lock() {
            return Err(named(io::Error::other("another process is writing to it")));
        }
        let mut store = Self { path: path.into(), file, numbers: HashSet::new(), samples: 0 };
        loop {
            match reader.next_game() {
                Ok(Some(game)) => store.count(&game),
                Ok(None) | Err(BadSamples { cause: BadFile::Cut, .. }) => break,
                Err(error) => return Err(error),
            }
        }
        store.file.set_len(reader.offset).map_err(named)?;
        Ok(store)
    }

    pub(crate) fn games(&self) -> u64 {
        self.numbers.len() as u64
    }

    pub(crate) fn has(&self, number: u64) -> bool {
        self.numbers.contains(&number)
    }

    pub(crate) fn add<P: Packing>(&mut self, game: &SampledGame<P>) -> Result<(), BadSamples> {
        self.file.write_all(&game.encode()).map_err(BadSamples::naming(&self.path))?;
        self.count(game);
        Ok(())
    }

    fn count<P>(&mut self, game: &SampledGame<P>) {
        self.numbers.insert(game.number);
        self.samples += game.samples.len() as u64;
    }
}

/// Writes the games of `shards` to `out` in the order of their numbers, each once, as one run would
/// have. Returns the counts of games and samples.
pub(crate) fn merge<P: Packing>(
    header: &Header,
    shards: &[PathBuf],
    out: &Path,
) -> Result<(u64, u64), BadSamples> {
    let mut blocks = Vec::new();
    for path in shards {
        let mut reader = Reader::<P>::open(path)?;
        reader.expect_run(header)?;
        while let Some(game) = reader.next_game()? {
            blocks.push((game.number, game.samples.len() as u64, game.encode()));
        }
    }
    blocks.sort_by_key(|&(number, ..)| number);
    blocks.dedup_by_key(|&mut (number, ..)| number);

    let header = header.to_string();
    let parts =
        std::iter::once(header.as_bytes()).chain(blocks.iter().map(|(.., block)| &block[..]));
    files::save(out, parts).map_err(BadSamples::naming(out))?;
    Ok((blocks.len() as u64, blocks.iter().map(|(_, samples, _)| samples).sum()))
}
