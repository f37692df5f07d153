//! What GTP's GUIs need beyond the native commands.

use crate::support::replies;

#[test]
fn goguis_interrupt_ends_a_search_and_gets_no_reply() {
    let replies =
        replies("set book off\ntime_settings 0 9999 1\ngenmove b\n# interrupt\nhistory\n");
    assert_eq!(replies.len(), 4);
    assert_eq!(replies[2], replies[3]);
}

#[test]
fn an_empty_period_means_move_now() {
    let replies =
        replies("set book off\ntime_settings 0 99999 10\ntime_left b 0 3\ngenmove b\nstatus\n");
    assert_eq!(replies[4], "= white to move (4-1)");
}

#[test]
fn gogui_is_told_of_a_forced_pass_and_of_the_end() {
    let asked = |moves| replies(format!("play {moves}\ngogui-rules_legal_moves\n")).remove(1);
    assert_eq!(asked("d3c3b3b2f5a3a1c1"), "= pass");
    assert_eq!(asked("e6f4e3f6g5d6e7f5c5"), "=");
}

#[test]
fn quarrys_choice_of_game_keeps_the_goal() {
    let replies = replies("newgame checkers losing\nset_game Othello\nshowboard\n");
    assert!(replies[2].starts_with("= othello losing"), "{replies:?}");
}

#[test]
fn numbers_may_have_a_decimal_comma() {
    let answers = replies("komi 6,5\ntime_settings 1,5 0 0\ntime_left b 0,5 0\ntime\n");
    assert_eq!(answers, ["=", "=", "=", "= 1.5+0"]);
}
