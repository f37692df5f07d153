//! A game joined to an evaluation.

use super::analysis::{Analysis, describe};
use super::game::Game;
use crate::cpu::dispatch;
use crate::game::{Goal, Notation, Record};
use crate::search::{Evaluator, Policy, Request, search};

/// A game that can be searched.
pub(crate) trait Engine {
    fn game(&self) -> &dyn Game;

    fn game_mut(&mut self) -> &mut dyn Game;

    fn duplicate(&self) -> Box<dyn Engine>;

    /// Searches the present position, and calls `progress` after each depth.
    /// There is no analysis if the game is over.
    fn search(&self, request: &Request, progress: &mut dyn FnMut(&Analysis)) -> Option<Analysis>;
}

#[derive(Clone)]
pub(super) struct Searcher<P: Notation, E> {
    record: Record<P>,
    classic: E,
}

impl<P: Notation + Policy, E: Evaluator<P> + Clone + 'static> Searcher<P, E> {
    pub(super) fn boxed(goal: Goal, classic: E) -> Box<dyn Engine> {
        Box::new(Self { record: Record::new(P::START, goal), classic })
    }
}

impl<P: Notation + Policy, E: Evaluator<P> + Clone + 'static> Engine for Searcher<P, E> {
    fn game(&self) -> &dyn Game {
        &self.record
    }

    fn game_mut(&mut self) -> &mut dyn Game {
        &mut self.record
    }

    fn duplicate(&self) -> Box<dyn Engine> {
        Box::new(self.clone())
    }

    fn search(&self, request: &Request, progress: &mut dyn FnMut(&Analysis)) -> Option<Analysis> {
        let (root, game) = (self.record.position(), (self.record.line(), self.record.goal()));
        let progress = &mut |report| progress(&describe(root, &report));
        let report = dispatch!(|cpu| search(cpu, game, &self.classic, request, progress))?;
        Some(describe(root, &report))
    }
}
