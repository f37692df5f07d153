//! Where the game's type is erased. Everything below this module is generic over the game, and
//! everything above it sees a [`Variant`], a [`Game`] and an [`Engine`].

mod analysis;
pub(crate) mod catalogue;
mod evaluation;
mod game;
mod search;
mod skills;
mod spec;
#[cfg(test)]
mod tests;
mod variant;

pub(crate) use analysis::{Analysis, AnalysisLine, ReportedScore};
pub(crate) use catalogue::{Variant, for_game};
pub(crate) use evaluation::{Evaluation, Playable, read_weights, with_evaluator};
pub(crate) use game::{Game, Status};
pub(crate) use search::Engine;
pub(crate) use spec::{BenchSuite, OpeningRecipe};
pub(crate) use variant::default_tablebase_folder;
