//! Openings from a seed: random moves, kept if the position is new and about level.

use std::collections::HashSet;

use rand::seq::IndexedRandom;

use crate::engine::{Game, OpeningRecipe, ReportedScore, Status, Variant};
use crate::game::random::{Random, generator};
use crate::game::{Action, Goal, Setup};
use crate::search::{Limits, Shared, Stopwatch, TranspositionTable, TtTooLarge};

/// After this many rejections in a row, positions have become scarce, and openings grow by a ply.
const TRIES_FOR_A_LENGTH: usize = 200;

pub(in crate::arena) struct OpeningGenerator {
    variant: Variant,
    goal: Goal,
    recipe: OpeningRecipe,
    random: Random,
    tt: TranspositionTable,
    /// Every position that was judged, whether or not it was kept.
    seen: HashSet<Setup>,
}

impl OpeningGenerator {
    pub(super) fn new(variant: Variant, goal: Goal, seed: u64) -> Result<Self, TtTooLarge> {
        let (recipe, random) = (variant.spec().openings, generator(Some(seed)));
        let tt = TranspositionTable::new(1)?;
        Ok(Self { variant, goal, recipe, random, tt, seen: HashSet::new() })
    }

    pub(super) fn next_opening(&mut self) -> Vec<Action> {
        loop {
            if let Some(opening) = (0..TRIES_FOR_A_LENGTH).find_map(|_| self.attempt()) {
                return opening;
            }
            self.recipe.plies += 1;
        }
    }

    fn attempt(&mut self) -> Option<Vec<Action>> {
        let mut game = self.variant.game(self.goal);
        for ply in 0..self.recipe.plies {
            let mut legal = game.legal();
            if ply == 0 && self.recipe.is_symmetric {
                legal.truncate(1);
            }
            game.play_one(None, legal.choose(&mut self.random)?).ok()?;
        }
        let is_new =
            matches!(game.status(), Status::ToMove { .. }) && self.seen.insert(game.position());
        (is_new && self.is_level(&*game)).then(|| game.history())
    }

    fn is_level(&mut self, game: &dyn Game) -> bool {
        self.tt.clear();
        let (engine, clock) = (self.variant.classic_engine(self.goal), Stopwatch::start(&|| false));
        let (limits, shared) = (Limits::to_depth(self.recipe.depth), Shared::new(&self.tt, &clock));
        let score = engine.search(game, limits, shared, &mut |_| {}).map(|it| it.best.score);
        matches!(score, Some(ReportedScore::Lead(lead)) if lead.abs() <= self.recipe.lead)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn end_of(opening: &[Action], generator: &OpeningGenerator) -> Setup {
        let mut game = generator.variant.game(generator.goal);
        game.play(None, opening).unwrap();
        game.position()
    }

    #[test]
    fn openings_lead_to_distinct_positions_and_follow_the_seed() {
        for variant in Variant::ALL {
            for goal in [Goal::Win, Goal::Lose] {
                let ends = |seed, count| {
                    let mut generator = OpeningGenerator::new(variant, goal, seed).unwrap();
                    let end = |_| end_of(&generator.next_opening(), &generator);
                    (0..count).map(end).collect::<Vec<_>>()
                };
                let many = ends(1, 200);
                assert_eq!(many.iter().collect::<HashSet<_>>().len(), 200);
                assert_eq!(ends(1, 5), many[..5]);
                assert_ne!(ends(2, 5), many[..5]);
            }
        }
    }

    #[test]
    fn openings_grow_when_the_short_ones_are_used_up() {
        let mut generator = OpeningGenerator::new(Variant::Checkers, Goal::Win, 1).unwrap();
        generator.recipe.plies = 1;
        let lengths: Vec<_> = (0..8).map(|_| generator.next_opening().len()).collect();
        assert_eq!((lengths[0], lengths[7]), (1, 2));
    }

    #[test]
    fn a_man_down_is_not_level() {
        let mut generator = OpeningGenerator::new(Variant::Checkers, Goal::Win, 1).unwrap();
        let mut game = Variant::Checkers.game(Goal::Win);
        assert!(generator.is_level(&*game));
        game.set_board("B:W21-32:B2-12").unwrap();
        assert!(!generator.is_level(&*game));
    }
}
