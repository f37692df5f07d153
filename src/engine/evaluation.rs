//! A game's evaluation: the trained one, or else the classic one.

use std::io::BufReader;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use thiserror::Error;

use crate::eval::{Features, Weights};
use crate::game::header::BadFile;
use crate::game::{Goal, Notation, Packing};
use crate::platform::cpu::Cpu;
use crate::platform::files;
use crate::search::{Depth, Evaluator, Params, Score, Sigmas, Solvable};

/// Everything that a game must bring. The catalogue implements it for each of its rows.
pub(crate) trait Playable: Notation + Packing + Features + Solvable {
    /// The embedded weights file, and its evaluation. That is made on first use, so that starting
    /// stays cheap.
    fn builtin(goal: Goal) -> (&'static [u8], &'static OnceLock<Arc<Evaluation<Self>>>);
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

pub(crate) struct Evaluation<P: Playable> {
    pub(super) goal: Goal,
    /// Without it, the classic evaluation is used.
    pub(crate) trained: Option<P::Trained>,
    /// Tells one evaluation from another. The classic one has 0.
    pub(crate) checksum: u32,
}

impl<P: Playable> Evaluation<P> {
    pub(crate) fn classic(goal: Goal) -> Self {
        Self { goal, trained: None, checksum: 0 }
    }

    pub(crate) fn of(Weights { network, checksum }: Weights, goal: Goal) -> Self {
        Self { goal, trained: Some(P::trained(network, goal)), checksum }
    }

    /// The classic evaluation stands in where a game has no weights.
    pub(crate) fn builtin(goal: Goal) -> Arc<Self> {
        let (file, opened) = P::builtin(goal);
        let open = || {
            Weights::read_built_in::<P>(file).map_or(Self::classic(goal), |it| Self::of(it, goal))
        };
        opened.get_or_init(|| open().into()).clone()
    }

    pub(crate) fn from_file(goal: Goal, path: &Path) -> Result<Arc<Self>, BadWeights> {
        Ok(Self::of(read_weights::<P>(goal, path)?, goal).into())
    }
}

/// Evaluates an expression with the fastest CPU token and evaluator for an [`Evaluation`]. To keep
/// the build short it is compiled twice: for trained weights with SIMD, and for everything else.
macro_rules! with_evaluator {
    ($evaluation:expr, |$cpu:ident, $evaluator:ident| $body:expr) => {
        match ($crate::platform::cpu::Simd::in_use(), &$evaluation.trained) {
            (Some($cpu), Some($evaluator)) => $body,
            _ => {
                let ($cpu, $evaluator) = ($crate::platform::cpu::Portable, $evaluation);
                $body
            }
        }
    };
}
pub(crate) use with_evaluator;

impl<P: Playable> Evaluator<P> for Evaluation<P> {
    type State = Option<<P::Trained as Evaluator<P>>::State>;

    fn state(&self, cpu: impl Cpu, position: &P) -> Self::State {
        Some(self.trained.as_ref()?.state(cpu, position))
    }

    fn update(&self, cpu: impl Cpu, state: &Self::State, before: &P, after: &P) -> Self::State {
        Some(self.trained.as_ref()?.update(cpu, state.as_ref()?, before, after))
    }

    fn evaluate(&self, cpu: impl Cpu, position: &P, state: &Self::State) -> Score {
        match (&self.trained, state) {
            (Some(trained), Some(state)) => trained.evaluate(cpu, position, state),
            _ => position.classic_eval(self.goal),
        }
    }

    fn params(&self) -> Params {
        self.trained.as_ref().map_or(P::CLASSIC_PARAMS, Evaluator::params)
    }

    fn has_margins(&self) -> bool {
        self.trained.as_ref().is_some_and(Evaluator::has_margins)
    }

    fn sigmas(&self, position: &P, depth: Depth) -> Option<Sigmas> {
        self.trained.as_ref()?.sigmas(position, depth)
    }

    fn calibration(&self, name: &str) -> Option<&[f64]> {
        self.trained.as_ref()?.calibration(name)
    }
}
