//! Searching a game in progress, whichever game it is.

use super::analysis::{Analysis, describe};
use super::evaluation::{Evaluation, Playable, with_evaluator};
use super::game::Game;
use crate::search::{Evaluator, Limits, Params, Report, Root, Shared, search, textbook_search};

/// The search and an evaluation of one game, whichever game that is.
pub(crate) trait Engine: Send + Sync {
    /// Tells one evaluation from another. The classic one has 0.
    fn checksum(&self) -> u32;

    fn params(&self) -> Params;

    /// Searches the position of `game`, which must have this engine's rules and goal, and
    /// calls `progress` after each iteration. There is no analysis if the game is over.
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
        self.checksum
    }

    fn params(&self) -> Params {
        Evaluator::params(self)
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
        Some(describe(root, &self.search_line(&line, limits, shared, progress)?))
    }
}

impl<P: Playable> Evaluation<P> {
    /// Searches the last position of `line`.
    pub(crate) fn search_line(
        &self,
        line: &[P],
        limits: Limits,
        shared: Shared,
        progress: &mut dyn FnMut(Report<P::Move>),
    ) -> Option<Report<P::Move>> {
        if let Some(algorithm) = limits.algorithm {
            let root = &Root::new(line, self.goal, self)?;
            return textbook_search(algorithm, root, limits, shared.clock, progress);
        }
        with_evaluator!(self, |cpu, evaluator| {
            let mut root = Root::new(line, self.goal, evaluator)?;
            if limits.may_repeat_once {
                root.allow_one_repetition();
            }
            search(cpu, &root, limits, shared, progress)
        })
    }
}
