//! Searching a game in progress, whichever game it is.

use super::analysis::{Analysis, describe};
use super::evaluation::{Evaluation, Playable};
use super::game::Game;
use crate::search::{Limits, Shared};

/// The search and an evaluation of one game, whichever game that is.
pub(crate) trait Engine: Send + Sync {
    /// Tells one evaluation from another. The classic one has 0.
    fn checksum(&self) -> u32;

    /// Searches the position of `game`, which must be this engine's, and calls `progress` after each
    /// iteration. There is no analysis if the game is over.
    fn search(
        &self,
        game: &dyn Game,
        limits: Limits,
        shared: Shared,
        progress: &mut dyn FnMut(&Analysis),
    ) -> Option<Analysis>;
}

impl<P: Playable> Engine for Evaluation<P> {
    fn checksum(&self) -> u32 {
        match *self {
            Self::Classic(_) => 0,
            Self::Trained { checksum, .. } => checksum,
        }
    }

    fn search(
        &self,
        game: &dyn Game,
        limits: Limits,
        shared: Shared,
        progress: &mut dyn FnMut(&Analysis),
    ) -> Option<Analysis> {
        let line: Vec<P> = game.recent().into_iter().map(P::from_setup).collect::<Option<_>>()?;
        let root = line.last()?;
        let progress = &mut |report| progress(&describe(root, &report));
        Some(describe(root, &self.search_line((&line, game.goal()), limits, shared, progress)?))
    }
}
