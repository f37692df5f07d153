//! The samples files of a fit. Only the place of each game is held, and the games are read as needed.

use std::io;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::examples::{Example, Input, list_features, read_examples};
use super::samples::{BadSamples, Reader};
use crate::engine::Playable;
use crate::game::{Goal, Key};

/// One game in this many is kept for validation. Positions of one game resemble each other, so a
/// split by position would flatter the fit.
const VALIDATION_SHARE: u64 = 20;
/// So many games are read at a time, and their examples shuffled together.
pub(super) const GAMES_AT_ONCE: usize = 1 << 15;
/// One thread reads so many games in a row.
const GAMES_A_TASK: usize = 1 << 10;

/// Where a game is stored.
#[derive(Clone, Copy)]
pub(super) struct StoredGame {
    /// Stands for the run and the game's number.
    id: u64,
    offset: u64,
    file: u32,
    samples: u32,
}

type ReadExamples = fn(&Path, &[u64], f32) -> Result<Vec<Vec<Example>>, BadSamples>;

pub(crate) struct Corpus {
    files: Vec<PathBuf>,
    goal: Goal,
    lambda: f32,
    pub(super) training: Vec<StoredGame>,
    pub(super) validation: Vec<StoredGame>,
    read_examples: ReadExamples,
    pub(super) list_features: fn(&Example, Goal, usize, &mut Input),
}

impl Corpus {
    /// Reads and checks each file. The result does not depend on how the games are spread over them.
    pub(crate) fn open<P: Playable>(
        files: &[PathBuf],
        goal: Goal,
        lambda: f32,
        progress: &dyn Fn(),
    ) -> Result<Self, BadSamples> {
        let mut sets = [Vec::new(), Vec::new()];
        for (file, path) in (0..).zip(files) {
            let mut reader = Reader::<P>::open(path)?;
            reader.header.expect(P::NAME, goal).map_err(BadSamples::naming(path))?;
            let run = Key::of::<0>(crc32fast::hash(reader.header.details.as_bytes()).into());
            while let (offset, Some(game)) = (reader.offset, reader.next_game()?) {
                let Key(id) = Key::of::<1>(run.0 ^ game.number);
                let set = &mut sets[usize::from(id.is_multiple_of(VALIDATION_SHARE))];
                set.try_reserve(1).map_err(io::Error::from).map_err(BadSamples::naming(path))?;
                set.push(StoredGame { id, offset, file, samples: game.samples.len() as u32 });
            }
            progress();
        }
        let [training, validation] = sets.map(without_repeats);
        Ok(Self {
            files: files.into(),
            goal,
            lambda,
            training,
            validation,
            read_examples: read_examples::<P>,
            list_features: list_features::<P>,
        })
    }

    pub(super) fn goal(&self) -> Goal {
        self.goal
    }

    /// The samples for training and for validation.
    pub(crate) fn sizes(&self) -> (u64, u64) {
        (samples(&self.training), samples(&self.validation))
    }

    /// About the most memory that the examples take at one time.
    pub(crate) fn bytes_at_once(&self) -> usize {
        let games = self.training.len().max(1) as u64;
        let held = samples(&self.training) * games.min(GAMES_AT_ONCE as u64) / games;
        3 * held as usize * size_of::<Example>()
    }

    /// The examples of `games`, in an order that depends only on which games they are.
    pub(super) fn read(&self, games: &[StoredGame]) -> Result<Vec<Example>, BadSamples> {
        let mut games = games.to_vec();
        games.sort_unstable_by_key(|game| (game.file, game.offset));
        let tasks: Vec<_> = games
            .chunk_by(|a, b| a.file == b.file)
            .flat_map(|it| it.chunks(GAMES_A_TASK))
            .collect();
        let read = |games: &[StoredGame]| {
            let offsets: Vec<_> = games.iter().map(|game| game.offset).collect();
            (self.read_examples)(&self.files[games[0].file as usize], &offsets, self.lambda)
        };
        let examples: Vec<_> = tasks.into_par_iter().map(read).collect::<Result<_, _>>()?;
        let mut by_game: Vec<_> = games.iter().zip(examples.into_iter().flatten()).collect();
        by_game.sort_unstable_by_key(|(game, _)| game.id);
        let mut all = Vec::with_capacity(samples(&games) as usize);
        all.extend(by_game.into_iter().flat_map(|(_, examples)| examples));
        Ok(all)
    }
}

fn without_repeats(mut games: Vec<StoredGame>) -> Vec<StoredGame> {
    games.sort_unstable_by_key(|game| game.id);
    games.dedup_by_key(|game| game.id);
    games
}

fn samples(games: &[StoredGame]) -> u64 {
    games.iter().map(|game| u64::from(game.samples)).sum()
}
