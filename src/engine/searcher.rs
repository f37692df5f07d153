//! A game joined to an evaluation.

use std::any::Any;
use std::path::Path;
use std::sync::Arc;

use super::analysis::{Analysis, describe};
use super::game::Game;
use super::playable::{BadWeights, Evaluation, Playable};
use super::tables::LoadedTables;
use crate::game::{GameState, Goal};
use crate::search::{Algorithm, LearntScores, Request, Score, Subject};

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

    /// The score for the side to move, if the game ends here.
    fn final_score(&self) -> Score;

    /// Tells the evaluation in use from any other.
    fn evaluation_checksum(&self) -> u32;

    /// Searches the present position, and calls `progress` after each depth.
    /// There is no analysis if the game is over.
    fn search_with(
        &self,
        means: Means,
        request: &Request,
        progress: &mut dyn FnMut(&Analysis),
    ) -> Option<Analysis>;

    fn search(&self, request: &Request, progress: &mut dyn FnMut(&Analysis)) -> Option<Analysis> {
        self.search_with(Means::default(), request, progress)
    }
}

/// What a search has besides the evaluation.
#[derive(Clone, Copy, Default)]
pub(crate) struct Means<'a> {
    /// One of the textbook's in place of the full search. It uses neither tables nor notes.
    pub(crate) algorithm: Option<Algorithm>,
    pub(crate) tables: Option<&'a LoadedTables>,
    pub(crate) notes: Option<&'a LearntScores>,
}

/// The contents of a weights file, for whichever game.
#[derive(Clone)]
pub(crate) struct LoadedWeights {
    goal: Goal,
    evaluation: Arc<dyn Any + Send + Sync>,
}

#[derive(Clone)]
pub(super) struct Searcher<P: Playable> {
    record: GameState<P>,
    evaluation: Evaluation<P>,
}

impl<P: Playable> Searcher<P> {
    pub(super) fn new(goal: Goal) -> Self {
        Self { record: GameState::new(P::START, goal), evaluation: Evaluation::classic(goal) }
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

    fn final_score(&self) -> Score {
        self.record.position().final_score(self.record.goal())
    }

    fn evaluation_checksum(&self) -> u32 {
        self.evaluation.checksum()
    }

    fn search_with(
        &self,
        Means { algorithm, tables, notes }: Means,
        request: &Request,
        progress: &mut dyn FnMut(&Analysis),
    ) -> Option<Analysis> {
        let (root, line, goal) = (self.record.position(), self.record.line(), self.record.goal());
        let endings = tables.filter(|_| goal == Goal::Win).and_then(LoadedTables::endings);
        let subject = Subject { line, goal, endings, notes };
        let progress = &mut |report| progress(&describe(root, &report));
        let report = match algorithm {
            Some(algorithm) => self.evaluation.search_by(algorithm, subject, request, progress),
            None => self.evaluation.search(subject, request, progress),
        };
        Some(describe(root, &report?))
    }
}
