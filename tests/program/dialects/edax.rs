//! Edax's console, and `-solve`.

use super::{TO_A_PASS, WIPE_OUT, transcript};
use crate::support::{ENDING, finish, negaply, stdout_of};

fn console(script: &str) -> String {
    stdout_of(negaply().args(["-q", "-l", "1"]), script)
}

#[test]
fn each_command_gets_a_newline_its_output_and_a_prompt() {
    let script = format!("play {}\n\ngo\nundo\n@@\nquit\ngo\n", TO_A_PASS.concat());
    assert_eq!(console(&script), ">\n>\n>\n\nEdax plays PA\n>\n>\n\nYou play PA\n>\n");
}

#[test]
fn the_mode_says_for_whom_the_engine_moves() {
    let moves = |script| console(script).matches("Edax plays").count();
    assert_eq!([moves("f5\n"), moves("mode 0\nf5\nundo\n"), moves("mode 1\n")], [0, 1, 1]);
    assert!(moves("mode 2\n") >= WIPE_OUT.len());
}

#[test]
fn new_returns_to_the_position_that_was_set_up() {
    let text = console(&format!("setboard {ENDING}\ngo\nnew\nl 7\nhint 1\n"));
    assert!(text.contains("\n   14   -08 "), "{text}");
}

#[test]
fn errors_go_to_stderr_and_the_end_of_the_game_to_stdout_too() {
    let output = finish(negaply().arg("-q"), format!("fly\nplay {}\ngo\n", WIPE_OUT.concat()));
    assert_eq!(output.stdout, b">\n>\n>\n\n*** Game Over ***\n>");
    assert!(output.stderr.starts_with(b"WARNING: unknown command 'fly'\n"));
}

#[test]
fn without_q_a_board_comes_before_the_prompt() {
    assert_eq!(transcript(&["-edax"], "")[5], "4 - - . O X - - -");
}

#[test]
fn a_bad_problem_is_named_and_the_rest_are_solved() {
    let folder = tempfile::tempdir().unwrap();
    let (path, full) = (folder.path().join("a.obf"), "O".repeat(64));
    std::fs::write(&path, format!("% two\r\nXO X;\r\n\r\n{ENDING}; A1:+0;\r\n{full} X")).unwrap();
    let output = finish(negaply().arg("-solve").arg(path), "");
    let [stdout, stderr] = [output.stdout, output.stderr].map(|b| String::from_utf8(b).unwrap());
    assert!(stdout.contains("\n  2|   14   -08 ") && stdout.contains("\n  3|    0   -64 "));
    assert!(stderr.contains("line 2 of ") && output.status.code() == Some(1), "{stderr}");
}

#[cfg(unix)]
#[test]
fn a_pipe_of_problems_is_answered_one_by_one() {
    let mut engine = crate::support::Conversation::start(negaply().args([
        "-solve",
        "/dev/stdin",
        "-verbose",
        "3",
    ]));
    for _ in 0..2 {
        engine.send(ENDING);
        engine.until("------+");
        assert!(engine.until("------+").into_iter().nth_back(2).unwrap().contains("14   -08"));
    }
}

#[test]
fn a_user_who_must_pass_cannot_move_for_the_engine() {
    let output = finish(negaply().arg("-q"), format!("play {}\nmode 0\ne3", TO_A_PASS.concat()));
    assert!(output.stderr.starts_with(b"WARNING: illegal move e3"));
}

#[test]
fn problems_keep_their_line_numbers_with_any_line_end_and_encoding() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.obf");
    for end in ["\n", "\r\n", "\r"] {
        let text = ["\u{feff}% two", &format!("{ENDING}; % good"), "", "XO X;", ""].join(end);
        let wide = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
        for bytes in [text.into_bytes(), wide] {
            std::fs::write(&path, bytes).unwrap();
            let output = finish(negaply().arg("-solve").arg(&path), "");
            assert!(String::from_utf8(output.stdout).unwrap().contains("\n  1|   14   -08 "));
            assert!(output.stderr.starts_with(b"WARNING: line 4 of "), "{end:?}");
        }
    }
}

#[test]
fn a_position_may_have_any_marks_between_its_cells() {
    for mark in ["/", "|", " , "] {
        let rows: Vec<_> = (0..8).map(|row| &ENDING[8 * row..][..8]).collect();
        let text = console(&format!("setboard {}{mark}X\nl 7\nhint\n", rows.join(mark)));
        assert!(text.contains("\n   14   -08 "), "{text}");
    }
}

#[test]
fn no_move_comes_after_a_refused_position() {
    let moves = |script: &str| {
        let output = finish(negaply().args(["-q", "-l", "1"]), script);
        String::from_utf8(output.stdout).unwrap().matches(" play").count()
    };
    for refused in ["setboard XO X", "load missing.ggf"] {
        assert_eq!(moves(&format!("{refused}\ngo\nf5\nnew\nmode 2\n")), 0);
        assert_eq!(moves(&format!("{refused}\ninit\ngo\n")), 1);
    }
    assert_eq!([moves("play f5a1\ngo\n"), moves("play f5a1\nf5\ngo\n")], [0, 2]);
}

#[test]
fn a_saved_game_is_loaded_with_its_start() {
    let folder = tempfile::tempdir().unwrap();
    let script = format!("setboard {ENDING}\nb7\nsave a b.ggf\ninit\no a b.ggf\nhint\nnew\nhint\n");
    let text = stdout_of(negaply().args(["-q", "-l", "7"]).current_dir(&folder), script);
    assert!(text.contains("\n   13   +08 ") && text.contains("\n   14   -08 "), "{text}");
}

#[test]
fn a_forced_opening_is_followed_in_any_orientation() {
    let moves = |script| console(script).replace(['>', '\n'], "").replace("Edax plays", "");
    assert_eq!(moves("force f5f4g3\ngo\ngo\ngo\n"), " F5 F4 G3");
    assert_eq!(moves("force f5f4g3\nplay c4\ngo\ngo\n"), " C5 B6");
}

#[test]
fn a_greeting_on_the_first_line_leaves_the_console() {
    assert_eq!(console("protocol_version\nlevel\n"), ">\n= 2\n\n= 1/2\n\n");
    assert_eq!(console("nboard 2\nping 1\n"), ">\nset myname negaply\npong 1\n");
    assert_eq!(console("ENGINE-PROTOCOL init\n"), ">\nready.\n");
}
