//! The search with the trained evaluation, against oracles that prune nothing.

use std::collections::HashMap;

use proptest::prelude::*;
use rand::seq::IndexedRandom;

use super::params::PARAMS;
use super::rules::Rules;
use super::trained::Trained;
use super::{Board, Checkers, International};
use crate::eval::{Features, Weights};
use crate::game::random::generator;
use crate::game::testing::{reachable, seeded};
use crate::game::{Goal, Position};
use crate::platform::cpu::Portable;
use crate::search::testing::{assert_equals_negamax, run};
use crate::search::{Depth, Limits, Params, Score};

const CHECKERS: &[u8] = include_bytes!("data/checkers.weights");
const INTERNATIONAL: &[u8] = include_bytes!("data/international.weights");

/// No score clears this margin, so each rule is asked at every node and never applies.
const NEVER: i32 = 100_000;
const OFF: Params = Params {
    threat_extension: 0,
    reverse_futility: NEVER,
    futility: NEVER,
    late_moves: NEVER,
    probcut_high: NEVER,
    probcut_low: NEVER,
    iir_depth: Depth::MAX,
    singular_depth: Depth::MAX,
    ..PARAMS
};

/// Each rule prunes wherever it can.
const RECKLESS: Params = Params {
    futility_depth: 3,
    probcut_depth: 40,
    lmr_base: Params::MAX,
    correction_rate: Params::MAX,
    correction_weight: Params::MAX,
    ..Params::ZERO
};

fn with_margins<R: Rules>(file: &[u8], params: Params) -> Trained<R> {
    let network = Weights::read::<Board<R>>(Goal::Win, file).unwrap().network;
    let mut trained = Board::trained(network, Goal::Win);
    trained.params = params;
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
    let evaluators = [PARAMS, RECKLESS].map(|margins| with_margins::<R>(file, margins));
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

#[test]
fn the_least_and_the_greatest_parameters_overflow_nothing() {
    for params in [Params::ZERO, PARAMS.map(|_, _| Params::MAX)] {
        let evaluator = with_margins::<Checkers>(CHECKERS, params);
        let best = run(Board::START, Goal::Win, &evaluator, Limits::to_depth(7)).best;
        assert_eq!((best.depth, best.exact), (7, false));
    }
}
