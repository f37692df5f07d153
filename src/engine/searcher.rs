//! A game joined to an evaluation.

use std::any::Any;
use std::path::Path;
use std::sync::Arc;

use super::analysis::{Analysis, describe};
use super::game::Game;
use super::playable::{BadWeights, Evaluation, Playable};
use crate::game::{Goal, Record};
use crate::search::Request;

/// A game that can be searched.
pub(crate) trait Engine {
    fn game(&self) -> &dyn Game;

    fn game_mut(&mut self) -> &mut dyn Game;

    fn duplicate(&self) -> Box<dyn Engine>;

    /// Reads weights, which must be for this game and goal.
    fn load_weights(&self, path: &Path) -> Result<LoadedWeights, BadWeights>;

    fn use_classic(&mut self);

    /// Evaluates with `loaded` if they are for this game and goal, or else with the built-in ones.
    fn use_trained(&mut self, loaded: Option<&LoadedWeights>);

    /// Searches the present position, and calls `progress` after each depth.
    /// There is no analysis if the game is over.
    fn search(&self, request: &Request, progress: &mut dyn FnMut(&Analysis)) -> Option<Analysis>;
}

/// The contents of a weights file, for whichever game.
#[derive(Clone)]
pub(crate) struct LoadedWeights {
    goal: Goal,
    evaluation: Arc<dyn Any + Send + Sync>,
}

#[derive(Clone)]
pub(super) struct Searcher<P: Playable> {
    record: Record<P>,
    evaluation: Evaluation<P>,
}

impl<P: Playable> Searcher<P> {
    pub(super) fn new(goal: Goal) -> Self {
        Self { record: Record::new(P::START, goal), evaluation: Evaluation::classic(goal) }
    }
}

impl<P: Playable> Engine for Searcher<P> {
    fn game(&self) -> &dyn Game {
        &self.record
    }

    fn game_mut(&mut self) -> &mut dyn Game {
        &mut self.record
    }

    fn duplicate(&self) -> Box<dyn Engine> {
        Box::new(self.clone())
    }

    fn load_weights(&self, path: &Path) -> Result<LoadedWeights, BadWeights> {
        let goal = self.record.goal();
        Ok(LoadedWeights { goal, evaluation: Arc::new(Evaluation::<P>::from_file(goal, path)?) })
    }

    fn use_classic(&mut self) {
        self.evaluation = Evaluation::classic(self.record.goal());
    }

    fn use_trained(&mut self, loaded: Option<&LoadedWeights>) {
        let goal = self.record.goal();
        let fitting = loaded.filter(|loaded| loaded.goal == goal);
        let fitting = fitting.and_then(|loaded| loaded.evaluation.downcast_ref().cloned());
        self.evaluation = fitting.unwrap_or_else(|| Evaluation::builtin(goal));
    }

    fn search(&self, request: &Request, progress: &mut dyn FnMut(&Analysis)) -> Option<Analysis> {
        let (root, game) = (self.record.position(), (self.record.line(), self.record.goal()));
        let progress = &mut |report| progress(&describe(root, &report));
        Some(describe(root, &self.evaluation.search(game, request, progress)?))
    }
}
