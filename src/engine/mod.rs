//! Where the game's type is erased. Everything below this module is generic over the game, and
//! everything above it sees a [`Variant`], a [`Game`] and an [`Engine`].

mod analysis;
mod evaluation;
mod game;
#[cfg(test)]
mod tests;
mod variant;

pub(crate) use analysis::{Analysis, ReportedScore};
pub(crate) use evaluation::{Engine, Evaluation, Playable, read_weights};
pub(crate) use game::{Game, Status};
pub(crate) use variant::{ForGame, Variant, default_tablebase_folder};
