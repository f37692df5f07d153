//! Finding a position in games, in any orientation, and how it was played on.

use std::collections::HashMap;

use crate::engine::{Game, Variant};
use crate::formats::records::{Decision, GameRecord};
use crate::game::{Action, Color, Setup};

pub(crate) struct Explorer {
    pub(crate) variant: Variant,
    pub(crate) turn: Color,
    /// The position under every symmetry.
    images: Vec<Setup>,
    /// The place in `moves` of the move to each position that can follow.
    successors: HashMap<Setup, usize>,
    /// In the orientation that was asked for. Moves that are equal by symmetry count as the first.
    moves: Vec<(Action, Results)>,
}

/// For the side to move in the position.
#[derive(Clone, Copy, Default)]
pub(crate) struct Results {
    pub(crate) games: u64,
    pub(crate) wins: u64,
    pub(crate) draws: u64,
    pub(crate) losses: u64,
}

impl Results {
    /// The share of the points in percent, if any game has a result.
    pub(crate) fn score(self) -> Option<f64> {
        let decided = self.wins + self.draws + self.losses;
        (decided > 0).then(|| 50.0 * (2 * self.wins + self.draws) as f64 / decided as f64)
    }
}

/// Where a game first has the position.
pub(crate) struct Visit<'a> {
    pub(crate) plies: usize,
    pub(crate) next: Option<&'a Action>,
}

impl Explorer {
    /// For the present position of `game`.
    pub(crate) fn of(game: &dyn Game) -> Self {
        let (mut successors, mut moves) = (HashMap::new(), Vec::new());
        for action in game.legal() {
            let mut after = game.duplicate();
            if after.play_one(None, &action).is_ok() && !successors.contains_key(&after.position())
            {
                successors.extend(after.images().into_iter().map(|image| (image, moves.len())));
                moves.push((action, Results::default()));
            }
        }
        Self {
            variant: game.variant(),
            turn: game.turn(),
            images: game.images(),
            successors,
            moves,
        }
    }

    /// Counts the game's next move, if it has the position.
    pub(crate) fn visit(&mut self, record: &GameRecord) -> Option<Visit<'_>> {
        let count = |it: &Setup| (it.pieces.black | it.pieces.white).count_ones();
        let (positions, pieces) = (record.game.positions(), count(self.images.first()?));
        let plies =
            positions.iter().position(|it| count(it) == pieces && self.images.contains(it))?;
        let Some(&index) = positions.get(plies + 1).and_then(|next| self.successors.get(next))
        else {
            return Some(Visit { plies, next: None });
        };
        let (action, results) = &mut self.moves[index];
        results.games += 1;
        match record.decision() {
            Some(Decision::Win(winner)) if winner == positions[plies].turn => results.wins += 1,
            Some(Decision::Win(_)) => results.losses += 1,
            Some(Decision::Draw) => results.draws += 1,
            None => {}
        }
        Some(Visit { plies, next: Some(action) })
    }

    /// Those that were played, the most frequent first.
    pub(crate) fn next_moves(&self) -> Vec<&(Action, Results)> {
        let mut played: Vec<_> =
            self.moves.iter().filter(|(_, results)| results.games > 0).collect();
        played.sort_by_key(|(_, results)| std::cmp::Reverse(results.games));
        played
    }
}
