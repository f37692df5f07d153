//! The samples file: a header that describes the run, then one checksummed block for each game.

use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::marker::PhantomData;
use std::path::{Path, PathBuf};

use thiserror::Error;

use crate::engine::Variant;
use crate::game::header::{BadFile, Header, Kind};
use crate::game::{Color, Goal, Packing, Setup};
use crate::platform::files;
use crate::search::Score;

pub(super) const KIND: Kind = Kind { name: "samples", version: 1 };

/// A block starts with the game's number, its result, its count of samples and a checksum of those.
const BLOCK_HEAD: usize = 8 + 2 + 2 + 4;

// The flags of a sample.
const WHITE_TO_MOVE: u8 = 1;
const BEFORE_RANDOM_MOVE: u8 = 2;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct SampledGame<P> {
    pub(super) number: u64,
    /// For Black.
    pub(super) result: Score,
    pub(super) samples: Vec<Sample<P>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Sample<P> {
    pub(super) position: P,
    /// What the search found, for the side to move.
    pub(super) score: Score,
    /// Whether a random move came before the next sample, so that what follows says nothing.
    pub(super) before_random_move: bool,
}

#[derive(Debug, Error)]
#[error("cannot use the samples {}: {cause}", .path.display())]
pub(crate) struct BadSamples {
    pub(super) path: PathBuf,
    pub(super) cause: BadFile,
}

impl BadSamples {
    pub(super) fn naming<E: Into<BadFile>>(path: &Path) -> impl Fn(E) -> Self {
        move |cause| Self { path: path.into(), cause: cause.into() }
    }
}

impl<P: Packing> SampledGame<P> {
    const SAMPLE_BYTES: usize = P::SETS * P::SET_BYTES + 2 + 1;

    pub(super) fn encode(&self) -> Vec<u8> {
        let mut block = self.number.to_le_bytes().to_vec();
        block.extend((self.result.get() as i16).to_le_bytes());
        block.extend((self.samples.len() as u16).to_le_bytes());
        seal(&mut block, 0);
        for Sample { position, score, before_random_move } in &self.samples {
            for set in &position.setup().sets()[..P::SETS] {
                block.extend(&set.to_le_bytes()[..P::SET_BYTES]);
            }
            block.extend((score.get() as i16).to_le_bytes());
            let is_white = position.turn() == Color::White;
            block.push(
                (u8::from(is_white) * WHITE_TO_MOVE)
                    | (u8::from(*before_random_move) * BEFORE_RANDOM_MOVE),
            );
        }
        seal(&mut block, BLOCK_HEAD);
        block
    }

    /// The count has its own checksum, so that a damaged one is never taken for a cut file.
    fn decode(input: &mut impl BufRead) -> Result<(Self, usize), BadFile> {
        let head = read_sealed(input, BLOCK_HEAD - 4)?;
        let count = little_endian(&head[10..]) as usize;
        let body = read_sealed(input, count * Self::SAMPLE_BYTES)?;
        let samples = body.chunks_exact(Self::SAMPLE_BYTES).map(decode_sample);
        let game = Self {
            number: little_endian(&head[..8]),
            result: score(&head[8..10]),
            samples: samples.collect::<Option<_>>().ok_or(BadFile::Damaged)?,
        };
        Ok((game, BLOCK_HEAD + body.len() + 4))
    }
}

fn decode_sample<P: Packing>(bytes: &[u8]) -> Option<Sample<P>> {
    let (packed, labels) = bytes.split_at(P::SETS * P::SET_BYTES);
    let mut sets = [0; 3];
    for (set, bytes) in sets.iter_mut().zip(packed.chunks_exact(P::SET_BYTES)) {
        *set = little_endian(bytes);
    }
    let turn = if labels[2] & WHITE_TO_MOVE == 0 { Color::Black } else { Color::White };
    let position = P::from_setup(Setup::from_sets(sets, turn))?;
    Some(Sample {
        position,
        score: score(&labels[..2]),
        before_random_move: labels[2] & BEFORE_RANDOM_MOVE != 0,
    })
}

fn little_endian(bytes: &[u8]) -> u64 {
    bytes.iter().rev().fold(0, |value, &byte| value << 8 | u64::from(byte))
}

fn score(bytes: &[u8]) -> Score {
    Score::new((little_endian(bytes) as i16).into())
}

/// Appends the checksum of what stands in `block` from `start` on.
fn seal(block: &mut Vec<u8>, start: usize) {
    block.extend(crc32fast::hash(&block[start..]).to_le_bytes());
}

fn read_sealed(input: &mut impl BufRead, length: usize) -> Result<Vec<u8>, BadFile> {
    let (mut bytes, mut checksum) = (vec![0; length], [0; 4]);
    input.read_exact(&mut bytes)?;
    input.read_exact(&mut checksum)?;
    if crc32fast::hash(&bytes) == u32::from_le_bytes(checksum) {
        return Ok(bytes);
    }
    // A power cut can leave zeros in place of the last writes.
    let is_blank = checksum == [0; 4] && input.bytes().all(|byte| matches!(byte, Ok(0)));
    Err(if is_blank { BadFile::Cut } else { BadFile::Damaged })
}

/// The header alone, which tells what game the rest must be read as.
pub(crate) fn describe(path: &Path) -> Result<(Variant, Header), BadSamples> {
    let named = BadSamples::naming::<BadFile>(path);
    let file = files::open(path).map_err(BadSamples::naming(path))?;
    let header = Header::read(KIND, &mut BufReader::new(file)).map_err(&named)?;
    Ok((header.game.parse().map_err(|_| named(BadFile::Damaged))?, header))
}

/// Whether a file is one of samples, even if this version cannot use it.
pub(crate) fn holds_samples(path: &Path) -> bool {
    let cause = describe(path).err().map(|bad| bad.cause);
    !matches!(cause, Some(BadFile::Foreign(_) | BadFile::Unreadable(_)))
}

/// Up to `count` positions of ordinary games, each from another one. `is_wanted` is also told how
/// many were taken before.
pub(crate) fn positions<P: Packing>(
    path: &Path,
    count: usize,
    is_wanted: impl Fn(usize, &P) -> bool,
) -> Result<Vec<P>, BadSamples> {
    let (mut reader, mut taken) = (Reader::<P>::open(path)?, Vec::new());
    reader.header.expect(P::NAME, Goal::Win).map_err(BadSamples::naming(path))?;
    while taken.len() < count
        && let Some(game) = reader.next_game()?
    {
        let mut positions = game.samples.into_iter().map(|sample| sample.position);
        taken.extend(positions.find(|position| is_wanted(taken.len(), position)));
    }
    Ok(taken)
}

/// The games of a file, one after another.
pub(super) struct Reader<P> {
    path: PathBuf,
    input: BufReader<File>,
    pub(super) header: Header,
    /// Where the last whole block ends.
    pub(super) offset: u64,
    game: PhantomData<P>,
}

impl<P: Packing> Reader<P> {
    pub(super) fn open(path: &Path) -> Result<Self, BadSamples> {
        Self::of(path, files::open(path).map_err(BadSamples::naming(path))?)
    }

    pub(super) fn of(path: &Path, file: File) -> Result<Self, BadSamples> {
        let mut input = BufReader::new(file);
        let header = Header::read(KIND, &mut input).map_err(BadSamples::naming(path))?;
        let offset = header.to_string().len() as u64;
        Ok(Self { path: path.into(), input, header, offset, game: PhantomData })
    }

    pub(super) fn next_game(&mut self) -> Result<Option<SampledGame<P>>, BadSamples> {
        if self.input.fill_buf().map_err(BadSamples::naming(&self.path))?.is_empty() {
            return Ok(None);
        }
        let (game, length) =
            SampledGame::decode(&mut self.input).map_err(BadSamples::naming(&self.path))?;
        self.offset += length as u64;
        Ok(Some(game))
    }

    /// The game that starts at `offset`, as an earlier reading of the file found.
    pub(super) fn game_at(&mut self, offset: u64) -> Result<SampledGame<P>, BadSamples> {
        let gap = offset as i64 - self.offset as i64;
        self.input.seek_relative(gap).map_err(BadSamples::naming(&self.path))?;
        self.offset = offset;
        self.next_game()?.ok_or(BadFile::Cut).map_err(BadSamples::naming(&self.path))
    }

    /// Refuses a file from another run than the one that `wanted` describes.
    pub(super) fn expect_run(&self, wanted: &Header) -> Result<(), BadSamples> {
        let named = BadSamples::naming(&self.path);
        self.header.expect(&wanted.game, wanted.goal).map_err(&named)?;
        if self.header.details == wanted.details {
            return Ok(());
        }
        let found = format!("the run {}", self.header.details);
        Err(named(BadFile::Mismatch { found, wanted: wanted.details.clone() }))
    }
}
