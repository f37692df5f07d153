//! The search, run on the real games.

use std::collections::HashSet;
use std::time::Duration;

use proptest::prelude::*;

use super::analysis::ReportedScore;
use super::catalogue::{Checkers, International, Othello};
use super::{Analysis, Evaluation, Game, Variant};
use crate::game::testing::{reachable, seeded};
use crate::game::{Action, ByColor, Goal, Position};
use crate::platform::cpu::Portable;
use crate::platform::text::joined;
use crate::search::testing::{FakeClock, assert_equals_negamax, full_width_scores, negamax, run};
use crate::search::{
    Aim, Limits, MAX_DEPTH, Policy, Score, Shared, Solvable, ThreadPool, TimeBudget,
    TranspositionTable,
};

const ENDING: &str = "--XXXXX---XOOX--OOXXOXOOOOXOXOOOOOXXOXOOOOXOXXOO--OOOX---OOOOO-- X";

fn goals() -> impl Strategy<Value = Goal> {
    prop_oneof![Just(Goal::Win), Just(Goal::Lose)]
}

/// An Othello position with at most `empties` empty squares, unless the game ends early.
fn othello_ending(empties: u32) -> impl Strategy<Value = Othello> {
    any::<[prop::sample::Index; 64]>().prop_map(move |choices| {
        choices.iter().fold(Othello::START, |board, choice| {
            let next = board.after(Portable, *choice.get(&board.moves()));
            let is_late = board.pieces() + empties >= 64;
            if is_late || next.moves().is_empty() { board } else { next }
        })
    })
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn othello_equals_negamax(board in reachable::<Othello>(64), goal in goals()) {
        assert_equals_negamax(board, goal, Evaluation::classic(goal), 4);
    }

    #[test]
    fn checkers_equals_negamax(board in reachable::<Checkers>(90), goal in goals()) {
        assert_equals_negamax(board, goal, Evaluation::classic(goal), 6);
    }

    #[test]
    fn international_equals_negamax(board in reachable::<International>(120), goal in goals()) {
        assert_equals_negamax(board, goal, Evaluation::classic(goal), 4);
    }

    #[test]
    fn othello_endings_are_exact(board in othello_ending(10), goal in goals()) {
        prop_assume!(board.pieces() >= 54);
        let classic = Evaluation::classic(goal);
        let best = run(board, goal, &classic, proof()).best;
        prop_assert!(best.exact);
        prop_assert_eq!(best.score, negamax(&board, goal, &classic, MAX_DEPTH));
        let after = board.after(Portable, best.mv);
        prop_assert_eq!(best.score, -negamax(&after, goal, &classic, MAX_DEPTH));
    }
}

proptest! {
    #![proptest_config(seeded(24))]

    /// The enhanced stability cut-off acts only far from a draw, and counts other discs for each goal.
    #[test]
    fn lopsided_endings_are_exact(board in othello_ending(14), goal in goals()) {
        let lines = run(board, goal, &Evaluation::classic(goal), proof().multi_pv(2));
        let scores: Vec<_> = lines.lines().map(|line| line.score).collect();
        prop_assume!(board.pieces() == 50 && scores[0].get().abs() > 24 * Score::UNIT);
        prop_assert_eq!(scores, full_width_scores(board, goal, Evaluation::classic(goal), (22, 2)));
    }
}

proptest! {
    #![proptest_config(seeded(6))]

    /// The general search has no part in the solver, and with the classic evaluation it prunes
    /// nothing. Here the solver follows selective iterations, on a TT that is far too small.
    #[test]
    fn the_solver_agrees_with_the_general_search(board in othello_ending(16), threads in 1..4_u16) {
        let (goal, empties) = (Goal::Win, board.plies_to_end().unwrap());
        prop_assume!(empties == 16);
        let (tt, clock) = (&tt(1), &FakeClock::default());
        let shared = Shared { pool: &ThreadPool::new(threads).unwrap(), ..Shared::new(tt, clock) };
        let report = Evaluation::builtin(goal).search_line(&[board], Limits::default().multi_pv(2), shared, &mut drop).unwrap();
        let expected = full_width_scores(board, goal, Evaluation::classic(goal), (empties + 8, 2));
        prop_assert_eq!(report.lines().map(|line| line.score).collect::<Vec<_>>(), expected);

        let end = report.best.pv.iter().fold(board, |board, &mv| board.after(Portable, mv));
        if end.moves().is_empty() {
            let sign = if end.turn() == board.turn() { 1 } else { -1 };
            prop_assert_eq!(sign * end.final_score(goal).get(), report.best.score.get());
        }
    }
}

fn tt(mebibytes: usize) -> TranspositionTable {
    TranspositionTable::new(mebibytes).unwrap()
}

fn proof() -> Limits {
    Limits { aim: Aim::Proof, ..Limits::default() }
}

fn game(variant: Variant, position: &str, moves: &str) -> Box<dyn Game> {
    let mut game = variant.game(Goal::Win);
    game.set_board(position).unwrap();
    game.play(None, &Action::read_all(moves).unwrap()).unwrap();
    game
}

fn search(game: &dyn Game, limits: Limits, threads: u16) -> Analysis {
    let (tt, clock) = (&tt(8), &FakeClock::default());
    let shared = Shared { pool: &ThreadPool::new(threads).unwrap(), ..Shared::new(tt, clock) };
    game.variant().engine(Goal::Win).search(game, limits, shared, &mut |_| {}).unwrap()
}

fn solve(variant: Variant, position: &str, moves: &str) -> String {
    let best = search(&*game(variant, position, moves), proof(), 1).best;
    assert!(best.exact, "{position}");
    best.score.to_string()
}

#[test]
fn each_row_of_the_catalogue_is_complete_and_fits_its_rules() {
    for variant in Variant::ALL {
        let (spec, ByColor { black, white }) = (variant.spec(), variant.start().pieces);
        assert_eq!(variant.name().parse::<Variant>().unwrap(), variant);
        assert!(!spec.rules.is_empty(), "{variant}");
        let same_type = Variant::ALL.iter().filter(|it| it.spec().game_type == spec.game_type);
        assert_eq!(same_type.count(), 1, "{variant}");
        // Men start on the last square.
        let squares = (black | white).ilog2() as usize + 1;
        assert!(!variant.is_draughts() || 2 * squares == variant.board_size().pow(2), "{variant}");
        for (goal, weights) in [Goal::Win, Goal::Lose].into_iter().zip(spec.weights) {
            assert_eq!(variant.engine(goal).checksum() == 0, weights.is_empty(), "{variant}");
        }
    }
}

#[test]
fn draughts_results_are_proven() {
    assert_eq!(solve(Variant::Checkers, "B:WK32:BK1,K2", ""), "win");
    assert_eq!(solve(Variant::Checkers, "W:WK32:BK1,K2", ""), "loss");
    assert_eq!(solve(Variant::Checkers, "B:WK32:BK1", ""), "draw");
    assert_eq!(solve(Variant::International, "W:WK47,K50:BK5", ""), "draw");
}

#[test]
fn a_win_that_the_draw_limit_cuts_off_is_a_draw() {
    let (mut game, mut seen) = (game(Variant::Checkers, "B:WK32:BK1,K2", ""), HashSet::new());
    // The kings wander in their own halves, through new positions only.
    let keeps_apart = |action: &Action| matches!(action, Action::Travel { route, .. } if !(13..=20).contains(&route[1]));
    while game.plies() < 76 {
        let moved = game.legal().into_iter().filter(keeps_apart).any(|action| {
            game.play(None, &[action]).unwrap();
            let is_new = seen.insert(game.board_text());
            game.undo(usize::from(!is_new)).unwrap();
            is_new
        });
        if !moved {
            game.undo(1).unwrap();
        }
    }
    let (position, moves) = (game.board_text(), joined(game.history(), " "));
    assert_eq!(solve(Variant::Checkers, &position, ""), "win");
    assert_eq!(solve(Variant::Checkers, "B:WK32:BK1,K2", &moves), "draw");
}

#[test]
fn a_node_limit_is_met_exactly_and_leaves_a_legal_line() {
    for variant in Variant::ALL {
        for nodes in (1..400).step_by(13) {
            let mut game = variant.game(Goal::Win);
            let limits = Limits { nodes: Some(nodes), ..Limits::default() };
            let Analysis { best, nodes: used, .. } = search(&*game, limits, 1);
            assert!(used == nodes || best.depth == 1, "{variant}: {used} for {nodes}");
            game.play(None, &best.pv).unwrap();
        }
    }
}

#[test]
fn the_clock_ends_a_search_near_its_soft_limit_or_at_its_hard_one() {
    let ms = Duration::from_millis;
    for variant in Variant::ALL {
        let time_of = |budget| {
            let limits = Limits { time: Some(budget), ..Limits::default() };
            search(&*variant.game(Goal::Win), limits, 1).time
        };
        // Each reading of the fake clock takes a millisecond, the report's too.
        assert!((ms(200)..=ms(203)).contains(&time_of(TimeBudget::fixed(ms(200)))));
        // An easy move takes no less than 0.3 of the soft limit.
        assert!((ms(15)..ms(1000)).contains(&time_of(TimeBudget { soft: ms(50), hard: ms(9000) })));
        assert!(time_of(TimeBudget::fixed(Duration::ZERO)) <= ms(2));
    }
}

#[test]
fn threads_agree_on_exact_scores() {
    let game = game(Variant::Othello, ENDING, "");
    let scores = |threads| {
        let analysis = search(&*game, Limits::default().multi_pv(3), threads);
        analysis.lines().map(|line| (line.score, line.exact)).collect::<Vec<_>>()
    };
    assert!(scores(1).iter().all(|&(_, exact)| exact));
    assert_eq!(scores(4), scores(1));
}

#[test]
fn a_solve_that_was_cut_short_spoils_no_later_one() {
    let game = game(Variant::Othello, ENDING, "");
    let expected = search(&*game, proof(), 1).best.score;
    let (tt, clock) = (&tt(1), &FakeClock::default());
    let shared = Shared { pool: &ThreadPool::new(3).unwrap(), ..Shared::new(tt, clock) };
    for nodes in (1..).map(|step| 997 * step) {
        let (engine, limits) =
            (Variant::Othello.engine(Goal::Win), Limits { nodes: Some(nodes), ..proof() });
        let best = engine.search(&*game, limits, shared, &mut |_| {}).unwrap().best;
        if best.exact {
            return assert_eq!((best.score, nodes > 997), (expected, true));
        }
    }
}

#[test]
fn an_open_ended_search_deepens_past_the_end_before_it_solves() {
    let mut game = Variant::Othello.game(Goal::Win);
    let moves = Action::read_all(Variant::Othello.spec().bench.as_ref().unwrap().moves).unwrap();
    game.play(None, &moves[..35]).unwrap();
    let estimates = |depth| {
        let (tt, clock, mut depths) = (&tt(8), &FakeClock::default(), Vec::new());
        let limits = Limits { depth, confidence: Some(73), ..Limits::default() };
        let engine = Variant::Othello.engine(Goal::Win);
        engine.search(&*game, limits, Shared::new(tt, clock), &mut |it| depths.push(it.best.depth));
        depths.split_off(17)
    };
    assert_eq!(estimates(Some(60)), [18, 19, 25]);
    assert_eq!(estimates(None), [18, 19, 20, 21, 22, 23, 24, 24, 24, 24, 24, 25]);
}

#[test]
fn endless_captures_do_not_keep_the_first_depth_from_stopping() {
    let position = "W:WK1,K2,K5,K7,K8,K9,K14,K17,K18,K24,K25,K28,K29,K31,K32,K37,K41,K42,K44,K45:\
                    BK4,K11,K12,K13,K19,K20,K21,K23,K26,K27,K33,K34,K35,K36,K38,K39,K40,K43,K46,K50";
    let game = game(Variant::International, position, "");
    let limits = Limits { nodes: Some(1), ..Limits::default() };
    let Analysis { best, nodes, .. } = search(&*game, limits, 1);
    assert!(nodes <= 20_000 && game.legal().contains(&best.mv));
}

#[test]
fn a_rout_is_proven_long_before_the_end() {
    let position = "-----------O-O-----OOOOX---OOOO-OOOOOOOX--XXXXOX-OXXXXXX-XXXXXXX X";
    let game = game(Variant::Othello, position, "");
    let limits = Limits { nodes: Some(2_000_000), ..Limits::default() };
    let best = search(&*game, limits, 1).best;
    assert_eq!((best.score, best.exact), (ReportedScore::Lead(64.0), true));
}
