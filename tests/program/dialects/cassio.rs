//! Cassio's engine protocol.

use super::{LONG_ENDING, transcript};
use crate::support::{Conversation, ENDING, negaply};

const START: &str = "---------------------------OX------XO---------------------------X";

fn answers(commands: &[&str]) -> Vec<String> {
    let lines = commands.iter().map(|command| format!("ENGINE-PROTOCOL {command}\n"));
    transcript(&["-cassio", "-n-tasks", "1"], &lines.collect::<Vec<_>>().concat())
}

#[test]
fn a_search_answers_one_line_with_the_movers_score() {
    let white = ENDING.replace('X', "w").replace('O', "b");
    let lines = answers(&[
        &format!("endgame-search {ENDING} -64 64 100"),
        &format!("midgame-search {white} -0,5 0,5 14 100"),
    ]);
    assert!(lines[0].contains("X, move B7, depth 14, @100%, B-8.00 <= v <= B-8.00, B7g8"));
    assert!(lines[2].contains("O, move b7, depth 14, @100%, W-8.00 <= v <= W-8.00, b7G8"));
    assert_eq!((&*lines[1], &*lines[3], lines.len()), ("ready.", "ready.", 4));
}

#[test]
fn the_depth_and_the_precision_are_those_asked_for() {
    let lines = answers(&[
        &format!("midgame-search {START} -64 64 0 100"),
        &format!("midgame-search {START} -64 64 6 100"),
        &format!("endgame-search {LONG_ENDING} -64 64 87"),
    ]);
    for (line, wanted) in [(0, "depth 1, @73%"), (2, "depth 6, @73%"), (4, "depth 20, @87%")] {
        assert!(lines[line].contains(wanted), "{lines:?}");
    }
}

#[test]
fn a_finished_game_has_a_score_and_no_move() {
    let lines = answers(&[&format!("endgame-search {}-O -64 64 100", "X".repeat(63))]);
    assert!(lines[0].contains(", move --, depth 0, @100%, W-64.00 <= v <= W-64.00, , node 0,"));
}

#[test]
fn a_refused_position_gets_no_move() {
    let lines = answers(&["endgame-search XO -64 64 100", "endgame-search", "empty-hash", "quit"]);
    assert!(lines[0].starts_with("ERROR: bad position"), "{lines:?}");
    assert_eq!(lines[1..], ["ready.", "ERROR: the position is missing", "ready.", "bye bye."]);
}

#[test]
fn a_search_answers_questions_and_ends_in_one_ready_when_stopped() {
    let mut engine = Conversation::start(&mut negaply());
    engine.send(&format!("ENGINE-PROTOCOL endgame-search {START} -64 64 100\n"));
    assert_eq!(engine.line(), "ok.");
    engine.send("ENGINE-PROTOCOL get-search-infos");
    assert!(engine.line().starts_with("node "));
    engine.send("ENGINE-PROTOCOL stop");
    assert_eq!(engine.line(), "ready.");
    engine.send("\nENGINE-PROTOCOL quit");
    assert_eq!([engine.line(), engine.line()], ["ready.", "bye bye."]);
}
