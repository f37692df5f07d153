//! Everything that a game must bring, and the choice between its two evaluations.

use std::io::BufReader;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use thiserror::Error;

use crate::eval::{Features, Weights};
use crate::game::header::BadFile;
use crate::game::{Goal, Notation, Packing};
use crate::platform::cpu::dispatch;
use crate::platform::files;
use crate::search::{Algorithm, Evaluator, Report, Request, Subject, search};

pub(crate) trait Playable: Notation + Features + Packing {
    type Classic: Evaluator<Self> + Copy + Send;

    fn classic(goal: Goal) -> Self::Classic;

    /// The weights that the build embeds.
    fn builtin(goal: Goal) -> &'static Builtin<Self>;
}

/// An embedded weights file. It is opened on first use, so that starting stays cheap.
pub(crate) struct Builtin<P: Playable> {
    pub(crate) file: &'static [u8],
    opened: OnceLock<Evaluation<P>>,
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
    Trained { evaluator: Arc<P::Trained>, checksum: u32 },
}

// Deriving this would ask that the weights behind the `Arc` can be cloned too.
impl<P: Playable> Clone for Evaluation<P> {
    fn clone(&self) -> Self {
        match *self {
            Self::Classic(evaluator) => Self::Classic(evaluator),
            Self::Trained { ref evaluator, checksum } => {
                Self::Trained { evaluator: evaluator.clone(), checksum }
            }
        }
    }
}

impl<P: Playable> Evaluation<P> {
    pub(crate) fn classic(goal: Goal) -> Self {
        Self::Classic(P::classic(goal))
    }

    /// The classic evaluation stands in for embedded weights that are not sound, as while a new
    /// pattern set is being trained.
    pub(crate) fn builtin(goal: Goal) -> Self {
        let Builtin { file, opened } = P::builtin(goal);
        let trained = |weights| Self::trained(weights, goal);
        let open = || Weights::read::<P>(goal, *file).map_or(Self::classic(goal), trained);
        opened.get_or_init(open).clone()
    }

    pub(crate) fn from_file(goal: Goal, path: &Path) -> Result<Self, BadWeights> {
        Ok(Self::trained(read_weights::<P>(goal, path)?, goal))
    }

    fn trained(Weights { network, checksum }: Weights, goal: Goal) -> Self {
        Self::Trained { evaluator: Arc::new(P::trained(network, goal)), checksum }
    }

    /// Tells one evaluation from another. The classic one has 0.
    pub(crate) fn checksum(&self) -> u32 {
        match *self {
            Self::Classic(_) => 0,
            Self::Trained { checksum, .. } => checksum,
        }
    }

    pub(crate) fn search(
        &self,
        subject: Subject<P>,
        request: &Request,
        progress: &mut dyn FnMut(Report<P::Move>),
    ) -> Option<Report<P::Move>> {
        dispatch!(|cpu| match self {
            Self::Classic(evaluator) => search(cpu, subject, evaluator, request, progress),
            Self::Trained { evaluator, .. } =>
                search(cpu, subject, &**evaluator, request, progress),
        })
    }

    pub(super) fn search_by(
        &self,
        algorithm: Algorithm,
        subject: Subject<P>,
        request: &Request,
        progress: &mut dyn FnMut(Report<P::Move>),
    ) -> Option<Report<P::Move>> {
        match self {
            Self::Classic(evaluator) => algorithm.search(subject, evaluator, request, progress),
            Self::Trained { evaluator, .. } => {
                algorithm.search(subject, &**evaluator, request, progress)
            }
        }
    }
}
