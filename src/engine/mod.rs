//! Where the game's type is erased. Everything below this module is generic over the game, and
//! everything above it sees a [`Variant`], a [`Game`] and an [`Engine`].

mod analysis;
mod catalogue;
mod evaluation;
mod game;
mod search;
mod spec;
#[cfg(test)]
mod tests;
mod variant;

pub(crate) use analysis::{Analysis, AnalysisLine, ReportedScore};
pub(crate) use catalogue::Variant;
pub(crate) use evaluation::{Evaluation, ForGame, Playable, read_weights};
pub(crate) use game::{Game, Status};
pub(crate) use search::Engine;
pub(crate) use spec::{BenchSuite, GameSpec, OpeningRecipe};
pub(crate) use variant::default_tablebase_folder;
