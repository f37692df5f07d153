//! Writing samples files: adding games as they are played, and merging the shards of a run.

use std::collections::HashSet;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};

use super::samples::{BadSamples, Reader, SampledGame};
use crate::game::Packing;
use crate::game::header::{BadFile, Header};
use crate::platform::files::{self, AtomicFile};

/// A samples file that is being added to.
pub(crate) struct SamplesFile {
    path: PathBuf,
    file: File,
    numbers: HashSet<u64>,
    pub(crate) samples: u64,
}

impl SamplesFile {
    /// Opens the file of the run that `header` describes, and starts it if it is new. The half of a
    /// game that a killed process left at its end is dropped.
    pub(crate) fn open<P: Packing>(path: &Path, header: &Header) -> Result<Self, BadSamples> {
        let named = BadSamples::naming::<io::Error>(path);
        if !path.exists() {
            files::save(path, [header.to_string().as_bytes()]).map_err(&named)?;
        }
        // Windows lets only the handle that holds the lock read, and none that appends cut.
        files::require_regular(path).map_err(&named)?;
        let file = File::options().read(true).write(true).open(path).map_err(&named)?;
        if let Err(std::fs::TryLockError::WouldBlock) = file.try_lock() {
            return Err(named(io::Error::other("another process is writing to it")));
        }
        let mut reader = Reader::<P>::of(path, file.try_clone().map_err(&named)?)?;
        reader.expect_run(header)?;
        let mut store = Self { path: path.into(), file, numbers: HashSet::new(), samples: 0 };
        loop {
            match reader.next_game() {
                Ok(Some(game)) => store.count(&game),
                Ok(None) | Err(BadSamples { cause: BadFile::Cut, .. }) => break,
                Err(error) => return Err(error),
            }
        }
        store.file.set_len(reader.offset).map_err(&named)?;
        store.file.seek(SeekFrom::End(0)).map_err(named)?;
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
        let mut start = reader.offset;
        while let Some(SampledGame { number, samples, .. }) = reader.next_game()? {
            let bytes = std::mem::replace(&mut start, reader.offset)..reader.offset;
            blocks.push(Block { number, samples: samples.len() as u64, path, bytes });
        }
    }
    blocks.sort_by_key(|block| block.number);
    blocks.dedup_by_key(|block| block.number);

    let named = BadSamples::naming::<io::Error>(out);
    let mut file = AtomicFile::new(out).map_err(&named)?;
    file.write(header.to_string().as_bytes()).map_err(&named)?;
    for block in &blocks {
        file.write(&block.read().map_err(BadSamples::naming(block.path))?).map_err(&named)?;
    }
    file.keep().map_err(named)?;
    Ok((blocks.len() as u64, blocks.iter().map(|block| block.samples).sum()))
}

/// Where a game stands in a shard. The games themselves might not fit in memory.
struct Block<'a> {
    number: u64,
    samples: u64,
    path: &'a Path,
    bytes: Range<u64>,
}

impl Block<'_> {
    fn read(&self) -> io::Result<Vec<u8>> {
        let (mut file, Range { start, end }) = (File::open(self.path)?, &self.bytes);
        let mut bytes = vec![0; (end - start) as usize];
        file.seek(SeekFrom::Start(*start))?;
        file.read_exact(&mut bytes).map(|()| bytes)
    }
}
