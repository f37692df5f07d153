//! A game's two evaluations, and searching with either.

use std::io::BufReader;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use thiserror::Error;

use crate::eval::{Features, Weights};
use crate::game::header::BadFile;
use crate::game::{Goal, Notation, Packing};
use crate::platform::cpu::{Portable, dispatch};
use crate::platform::files;
use crate::search::{Evaluator, Limits, Report, Root, Shared, Solvable, search, textbook_search};

/// Everything that a game must bring.
pub(crate) trait Playable: Notation + Packing + Features + Solvable {
    type Classic: Evaluator<Self> + Send;

    fn classic(goal: Goal) -> Self::Classic;

    /// The weights that the build embeds.
    fn builtin(goal: Goal) -> &'static Builtin<Self>;
}

/// Work that is generic over the game, for `Variant::apply`.
pub(crate) trait ForGame {
    type Output;

    fn run<P: Playable>(self) -> Self::Output;
}

/// An embedded weights file. It is opened on first use, so that starting stays cheap.
pub(crate) struct Builtin<P: Playable> {
    pub(crate) file: &'static [u8],
    opened: OnceLock<Arc<Evaluation<P>>>,
}

impl<P: Playable> Builtin<P> {
    pub(super) const fn new(file: &'static [u8]) -> Self {
        Self { file, opened: OnceLock::new() }
    }
}

#[derive(Debug, Error)]
#[error("cannot use the weights {}: {cause}", .path.display())]
pub(crate) struct BadWeights {
    path: PathBuf,
    cause: BadFile,
}

pub(crate) fn read_weights<P: Playable>(goal: Goal, path: &Path) -> Result<Weights, BadWeights> {
    let read = || Weights::read::<P>(goal, BufReader::new(files::open(path)?));
    read().map_err(|cause| BadWeights { path: path.into(), cause })
}

pub(crate) enum Evaluation<P: Playable> {
    Classic(P::Classic),
    Trained { evaluator: P::Trained, checksum: u32 },
}

impl<P: Playable> Evaluation<P> {
    pub(crate) fn classic(goal: Goal) -> Arc<Self> {
        Arc::new(Self::Classic(P::classic(goal)))
    }

    /// The classic evaluation stands in where a game has no weights.
    pub(crate) fn builtin(goal: Goal) -> Arc<Self> {
        let Builtin { file, opened } = P::builtin(goal);
        let trained = |weights| Self::trained(weights, goal);
        let open = || Weights::read::<P>(goal, *file).map_or(Self::classic(goal), trained);
        opened.get_or_init(open).clone()
    }

    pub(crate) fn from_file(goal: Goal, path: &Path) -> Result<Arc<Self>, BadWeights> {
        Ok(Self::trained(read_weights::<P>(goal, path)?, goal))
    }

    fn trained(Weights { network, checksum }: Weights, goal: Goal) -> Arc<Self> {
        Arc::new(Self::Trained { evaluator: P::trained(network, goal), checksum })
    }

    /// Searches the last position of `line`. To keep the build short, only the full search with the
    /// trained evaluation is compiled for each CPU path.
    pub(crate) fn search_line(
        &self,
        (line, goal): (&[P], Goal),
        limits: Limits,
        shared: Shared,
        progress: &mut dyn FnMut(Report<P::Move>),
    ) -> Option<Report<P::Move>> {
        match (self, limits.algorithm) {
            (Self::Trained { evaluator, .. }, None) => {
                let root = &Root::new(line, goal, evaluator)?;
                dispatch!(|cpu| search(cpu, root, limits, shared, progress))
            }
            (Self::Classic(evaluator), None) => {
                search(Portable, &Root::new(line, goal, evaluator)?, limits, shared, progress)
            }
            (Self::Trained { evaluator, .. }, Some(algorithm)) => {
                let root = &Root::new(line, goal, evaluator)?;
                textbook_search(algorithm, root, limits, shared.clock, progress)
            }
            (Self::Classic(evaluator), Some(algorithm)) => {
                let root = &Root::new(line, goal, evaluator)?;
                textbook_search(algorithm, root, limits, shared.clock, progress)
            }
        }
    }
}
