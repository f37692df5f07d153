//! The search with the trained evaluation, against oracles that prune nothing.

use std::collections::HashMap;

use proptest::prelude::*;
use rand::seq::IndexedRandom;

use super::rules::Rules;
use super::trained::{MARGINS, Trained};
use super::{Board, Checkers, International};
use crate::eval::{Features, Weights};
use crate::game::random::generator;
use crate::game::testing::{reachable, seeded};
use crate::game::{Goal, Position};
use crate::platform::cpu::Portable;
use crate::search::testing::{assert_equals_negamax, run};
use crate::search::{Depth, Limits, Margin, Margins, Score};

const CHECKERS: &[u8] = include_bytes!("data/checkers.weights");
const INTERNATIONAL: &[u8] = include_bytes!("data/international.weights");

/// No score clears this margin, so each rule is asked at every node and never applies.
const NEVER: Margin = Margin { base: 100_000, per_ply: 0 };
const OFF: Margins = Margins {
    threat_extension: None,
    reverse_futility: NEVER,
    futility: NEVER,
    probcut_high: NEVER,
    probcut_low: NEVER,
    iir_min_depth: Depth::MAX,
    singular_min_depth: Depth::MAX,
    ..MARGINS
};

/// Each rule prunes wherever it can.
const ZERO: Margin = Margin { base: 0, per_ply: 0 };
const RECKLESS: Margins = Margins {
    reverse_futility: ZERO,
    futility: ZERO,
    probcut_high: ZERO,
    probcut_low: ZERO,
    singular_min_depth: 4,
    ..MARGINS
};

fn with_margins<R: Rules>(file: &[u8], margins: Margins) -> Trained<R> {
    let network = Weights::read::<Board<R>>(Goal::Win, file).unwrap().network;
    let mut trained = Board::trained(network, Goal::Win);
    trained.margins = margins;
    trained
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn without_margins_checkers_equals_negamax(board in reachable::<Board<Checkers>>(90)) {
        assert_equals_negamax(board, Goal::Win, with_margins(CHECKERS, OFF), 6);
    }

    #[test]
    fn without_margins_international_equals_negamax(board in reachable::<Board<International>>(120)) {
        assert_equals_negamax(board, Goal::Win, with_margins(INTERNATIONAL, OFF), 5);
    }
}

type Known = HashMap<(u64, i32), bool>;

/// Whether the game is won in `plies`: by the mover if they are odd, and else by the opponent.
fn is_won_in<R: Rules>(board: &Board<R>, plies: i32, known: &mut Known) -> bool {
    let key = (board.key().0, plies);
    if let Some(&is_won) = known.get(&key) {
        return is_won;
    }
    let mut moves = board.moves().into_iter();
    let wins = |mv| plies > 0 && is_won_in(&board.after(Portable, mv), plies - 1, known);
    let is_won = if plies % 2 == 1 { moves.any(wins) } else { moves.all(wins) };
    *known.entry(key).or_insert(is_won)
}

/// Searches the late positions of random games, and checks each win or loss that is claimed.
fn assert_no_false_win<R: Rules>(file: &[u8], max_plies: i32) {
    let (random, known, mut claims) = (&mut generator(Some(1)), &mut Known::new(), 0);
    let evaluators = [MARGINS, RECKLESS].map(|margins| with_margins::<R>(file, margins));
    for _ in 0..40 {
        let next = |board: &Board<R>| Some(board.after(Portable, *board.moves().choose(random)?));
        let game: Vec<_> = std::iter::successors(Some(Board::START), next).take(300).collect();
        for &board in game.iter().rev().skip(1).step_by(3).take(8) {
            for evaluator in &evaluators {
                let score = run(board, Goal::Win, evaluator, Limits::to_depth(7)).best.score;
                if let Some(plies) = score.plies_to_end().filter(|&plies| plies <= max_plies) {
                    assert_eq!(plies % 2 == 1, score > Score::DRAW, "{board}");
                    assert!(is_won_in(&board, plies, known), "{board} is no {score:?}");
                    claims += 1;
                }
            }
        }
    }
    assert!(claims > 100, "only {claims} wins were claimed");
}

#[test]
fn no_margin_makes_the_search_claim_a_false_win() {
    assert_no_false_win::<Checkers>(CHECKERS, 13);
    assert_no_false_win::<International>(INTERNATIONAL, 9);
}
