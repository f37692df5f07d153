//! NBoard.

use super::{LONG_ENDING, TO_A_PASS, WIPE_OUT, transcript};
use crate::support::ENDING;

const START: &str = "---------------------------O*------*O--------------------------- *";

/// The answers to `script` in a game with these further fields and moves.
fn answers(fields: &str, moves: &[&str], script: &str) -> Vec<String> {
    let plies =
        moves.iter().zip(["B", "W"].iter().cycle()).map(|(mv, side)| format!("{side}[{mv}]"));
    let game =
        format!("(;GM[Othello]BO[8 {START}]{fields}{};)", plies.collect::<Vec<_>>().concat());
    transcript(&["-nboard", "--book", "off"], &format!("set game {game}\n{script}\n"))
}

#[test]
fn go_passes_when_it_must_and_plays_nothing() {
    let lines = answers("", &TO_A_PASS, "set depth 2\ngo\ngo\nmove PA\ngo");
    assert_eq!(lines[..2], ["=== PA", "=== PA"]);
    assert!(["=== E3/", "=== F6/"].iter().any(|mv| lines[3].starts_with(mv)), "{lines:?}");
    assert_eq!(answers("", &WIPE_OUT, "go"), ["=== PA"]);
}

#[test]
fn ping_ends_a_search_and_its_output_comes_before_the_pong() {
    for search in ["go", "hint 2", "analyze"] {
        let lines = answers("", &["f5"], &format!("set depth 60\n{search}\nping 7\nmove d6"));
        assert_eq!(lines.last().unwrap(), "pong 7");
    }
}

#[test]
fn a_clock_that_the_moves_have_used_up_means_move_now() {
    let lines = answers("TI[99:00:00]", &["f5//356400"], "set depth 60\nmove d6\ngo");
    assert!(lines[1].starts_with("=== C"), "{lines:?}");
}

#[test]
fn the_depth_also_sets_when_solving_starts() {
    let last = |depth| {
        let script = format!("set depth {depth}\nset game (;BO[8 {ENDING}];)\nhint 1\n");
        transcript(&["-nboard"], &script).into_iter().nth_back(1).unwrap()
    };
    assert!(last(6).ends_with(" 0 6"));
    assert!(last(7).ends_with(" -8.00 0 100%"));
}

#[test]
fn an_analysis_scores_each_position_for_black_and_keeps_the_game() {
    let lines = answers("", &WIPE_OUT, "set depth 2\nanalyze\ngo");
    assert_eq!(lines[..2], ["analysis 9 64.00", "analysis 8 64.00"]);
    assert!(lines[9].starts_with("analysis 0 "));
    assert_eq!(lines[10], "=== PA");
}

#[test]
fn a_move_after_a_pass_that_was_left_out_is_charged_to_its_mover() {
    let script = "move e3//356400\nmove f2\nset depth 60\ngo";
    assert!(answers("TI[99:00:00]", &TO_A_PASS, script)[1].starts_with("=== "));
}

#[test]
fn an_analysis_has_the_position_after_a_pass_that_was_left_out() {
    let lines = answers("", &TO_A_PASS, "SET DEPTH 1\nmove e3\nanalyze\nanalyze");
    let plies: Vec<_> = lines.iter().map(|line| line.split(' ').nth(1).unwrap()).collect();
    let expected: Vec<_> = (0..=10).rev().map(|plies| plies.to_string()).collect();
    assert_eq!(plies, [&expected[..], &expected].concat());
}

#[test]
fn seconds_may_have_a_decimal_comma() {
    for (moves, script) in
        [(&["f5/0,50/356400,5", "d6"][..], ""), (&[], "move f5//356400,5\nmove d6")]
    {
        let lines = answers("TI[99:00:00]", moves, &format!("set depth 60\n{script}\ngo"));
        assert!(lines[1].starts_with("=== C"), "{lines:?}");
    }
}

#[test]
fn no_move_comes_after_a_refused_game_or_move() {
    for refused in ["set game (;BO[8 x];)\nmove f5", "move a1"] {
        let lines = answers("", &[], &format!("set depth 1\n{refused}\ngo\nhint 1\nanalyze"));
        assert!(lines.len() > 3 && lines.iter().all(|line| line.starts_with("status Error")));
    }
}

#[test]
fn a_selective_solve_shows_its_confidence() {
    let script = format!("set depth 60\nset game (;BO[8 {LONG_ENDING}];)\nhint 1\n");
    let lines = transcript(&["-nboard", "-selectivity", "1"], &script);
    assert!(lines[lines.len() - 2].ends_with(" 0 87%"), "{lines:?}");
}

#[test]
fn a_book_move_has_its_score() {
    let lines = transcript(&["-nboard"], "go\n");
    let score: f64 = lines[1].split('/').nth(1).unwrap().parse().unwrap();
    assert!(lines[0].starts_with("nodestats 0 ") && score.abs() < 2.0, "{lines:?}");
}
