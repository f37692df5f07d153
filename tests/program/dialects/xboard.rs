//! XBoard.

use super::{TO_A_PASS, WIPE_OUT, transcript};

fn answers(moves: &[&str], script: &str) -> Vec<String> {
    transcript(&["--book", "off"], &format!("xboard\n{}\n{script}\n", moves.join("\n")))
}

#[test]
fn the_engine_moves_unasked_only_for_its_side() {
    let count = |script| answers(&[], script).iter().filter(|l| l.starts_with("move P@")).count();
    assert_eq!(count("sd 1\nusermove d3"), 0);
    assert_eq!(count("new\nsd 1\nusermove d3"), 1);
    assert_eq!(count("new\nforce\nsd 1\nusermove d3"), 0);
    assert_eq!(count("sd 1\nplayother\nd3\nremove\nf5"), 2);
}

#[test]
fn passes_go_both_ways() {
    assert_eq!(answers(&TO_A_PASS, "go"), ["move @@@@"]);
    let lines = answers(&TO_A_PASS, "sd 1\nplayother\nusermove @@@@");
    assert!(matches!(&*lines[0], "move P@e3" | "move P@f6"), "{lines:?}");
}

#[test]
fn the_last_move_brings_the_result() {
    assert_eq!(answers(&WIPE_OUT[..8], "sd 2\ngo"), ["move P@c5", "0-1 {black wins (64-0)}"]);
}

#[test]
fn a_fen_has_row_8_first() {
    let lines = answers(&[], "setboard Pp6/8/8/8/8/8/8/8 w - - 0 1\nhint");
    assert_eq!(lines, ["Hint: P@c8"]);
}

#[test]
fn a_question_mark_or_an_empty_clock_brings_the_move() {
    for script in ["st 9999\ngo\n?\nping 1", "level 0 999 0\ntime 0\notim 5\ngo\nping 1"] {
        let lines = answers(&[], script);
        assert!(lines[0].starts_with("move P@") && lines[1] == "pong 1", "{lines:?}");
    }
}

#[test]
fn a_user_who_must_pass_cannot_move_for_the_engine() {
    assert!(answers(&TO_A_PASS, "playother\nusermove e3")[0].starts_with("Illegal move"));
    assert_eq!(answers(&TO_A_PASS, "usermove e3\nping 1"), ["pong 1"]);
}

#[test]
fn in_a_new_game_white_moves_first() {
    let lines = answers(&[], "new\nvariant reversi\nforce\nf5\nvariant reversi");
    let setup = |fen| format!("setup (P.....p.....) {fen} - - 0 1");
    assert_eq!(lines, [setup("8/8/8/3Pp3/3pP3/8/8/8 w"), setup("8/8/8/3PPP2/3pP3/8/8/8 b")]);
}

#[test]
fn no_move_comes_after_a_refused_position() {
    let lines = answers(&[], "new\nsd 1\nsetboard 8/8 b\nusermove f5\ngo\nhint\nnew\nsd 1\nf5");
    let starts: Vec<_> = lines.iter().map(|line| &line[..4]).collect();
    assert_eq!(starts, ["Erro", "Ille", "Erro", "Erro", "move"]);
}
