//! Where the game's type is erased. Everything below this module is generic over the game, and
//! everything above it sees a [`Variant`], a [`Game`] and an [`Engine`].

mod analysis;
mod game;
mod playable;
mod searcher;
mod tables;
#[cfg(test)]
mod tests;
mod variant;

pub(crate) use analysis::{Analysis, ReportedScore};
pub(crate) use game::{Game, Status};
pub(crate) use playable::{Evaluation, Playable, read_weights};
pub(crate) use searcher::{Engine, LoadedWeights, Means};
pub(crate) use tables::{LoadedTables, default_tables_folder};
pub(crate) use variant::{ForGame, Variant};
