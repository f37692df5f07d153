//! `load`, `save`, `loadsgf`, `negaply convert`, and the games of a match.

use std::fs;

use crate::folder::Folder;
use crate::support::finish;

#[test]
fn a_saved_game_comes_back_with_its_goal_under_any_name() {
    let folder = Folder::new();
    let mut engine = folder.engine(&["newgame international losing", "play 32-28 19-23"]);
    for name in ["my game.pdn", "\"#1 of 2.PDN\""] {
        engine.ask(&format!("save {name}"));
        engine.ask("newgame othello");
        engine.ask(&format!("load {name} 1"));
        assert_eq!(engine.ask("history"), "32-28 19-23");
        assert!(engine.ask("showboard").starts_with("international losing"));
    }
}

#[test]
fn a_failed_load_or_save_changes_nothing() {
    let folder = Folder::new();
    folder.write("two.txt", "f5d6\nf5a1\n");
    folder.write("keep.pdn", "precious");
    let mut engine = folder.engine(&["play d3"]);
    for (command, cause) in [
        ("load two.txt 2", "two.txt: game 2: move 2: illegal move a1"),
        ("load two.txt 3", "there is no game 3, as it has 2"),
        ("load keep.pdn", "it holds no game"),
        ("load .", "not a regular file"),
        ("save keep.pdn", ".pdn cannot hold othello"),
        ("save keep.doc", "must end in"),
        ("save no/folder.txt", "no/folder.txt"),
    ] {
        let refusal = engine.refusal(command);
        assert!(refusal.contains(cause), "{refusal}");
    }
    assert_eq!((engine.ask("history"), folder.read("keep.pdn")), ("d3".into(), "precious".into()));
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
}

#[test]
fn loadsgf_stops_before_the_move_that_it_names() {
    let folder = Folder::new();
    folder.write("a.sgf", "(;GM[2];B[fe];W[df];B[cc])");
    let mut engine = folder.engine(&[]);
    for (before, history) in [("", "f5 d6 c3"), ("9", "f5 d6 c3"), ("3", "f5 d6"), ("1", "")] {
        engine.ask(&format!("loadsgf a.sgf {before}"));
        assert_eq!(engine.ask("history"), history);
    }
    folder.write("pass.txt", "d3c3b3b2f5a3a1c1 e3 d2");
    engine.ask("loadsgf pass.txt 10");
    engine.ask("redo");
    assert!(engine.ask("history").ends_with("c1 pass e3"));
}

#[test]
fn convert_names_the_bad_games_and_keeps_the_rest() {
    let folder = Folder::new();
    folder.write("in.txt", "My games\nf5d6\nf5z9\n11-15\nd3\n");
    let output = finish(&mut folder.negaply("convert in.txt out.ggf"), "");
    let stderr = String::from_utf8(output.stderr).unwrap();
    assert!(!output.status.success());
    assert!(
        stderr.contains("game 2: move 2: cannot read 'z9'")
            && stderr.contains("game 3: .ggf cannot hold checkers")
    );
    folder.run("convert out.ggf out.txt");
    assert_eq!(folder.read("out.txt"), "f5d6\nd3\n");
    folder.assert_fails("convert out.ggf out.pdn", "no game that could be written");
    folder.assert_fails("convert in.txt ./in.txt", "a file of its own");
    assert!(!folder.join("out.pdn").exists());
}

#[test]
fn a_record_that_suits_both_draughts_games_follows_the_one_before() {
    let folder = Folder::new();
    folder.write("two.txt", "32-28 19-23\nW:W32:B1;32-27\n");
    let mut engine = folder.engine(&["newgame checkers", "load two.txt 2"]);
    assert!(engine.ask("showboard").starts_with("international"));
}

#[test]
fn no_part_of_an_overlong_line_is_taken_for_a_game() {
    let folder = Folder::new();
    folder.write("in.txt", format!("f5\n# {}f5f6\nf5f4\n", " ".repeat(2_500_000)));
    folder.assert_fails("convert in.txt out.txt", "game 2: it is longer than 1 MiB");
    assert_eq!(folder.read("out.txt"), "f5\nf5f4\n");
}

#[test]
fn a_match_writes_names_and_results_and_resumes_into_the_same_file() {
    let folder = Folder::new();
    let play = "match --game checkers --losing --seed 1 --out m.pdn --journal j --resume \
                --engine 'name=[a] level=2' --engine 'name=b level=random'";
    folder.run(&format!("{play} --games 2"));
    folder.run(&format!("{play} --games 4"));
    let text = folder.read("m.pdn");
    for (tag, count) in [
        ("[Black \"[a]\"]", 2),
        ("[Variant \"losing\"]", 4),
        ("[Date \"2", 4),
        ("[Result \"*\"]", 0),
    ] {
        assert_eq!(text.matches(tag).count(), count, "{tag}");
    }
    folder.run("convert m.pdn again.pdn");
    assert_eq!(folder.read("again.pdn"), text);
}

#[test]
fn notes_last_through_load_and_save_and_their_loss_is_told_once() {
    let folder = Folder::new();
    folder.write("a.pgn", "1. f5! {Usual.} d6 (1... f6) *\n1. d3 {Mirrored.} *\n");
    let mut engine = folder.engine(&["load a.pgn", "play c3"]);
    assert_eq!(engine.ask("save b.pgn"), "");
    assert!(folder.read("b.pgn").contains("1. f5! {Usual.} 1... d6 (1... f6) 2. c3 *"));
    assert!(engine.ask("save b.txt").starts_with("left out 1 comment, 1 mark, 1 variation"));
    let output = crate::support::finish(&mut folder.negaply("convert a.pgn c.ggf"), "");
    let stderr = String::from_utf8(output.stderr).unwrap();
    assert!(output.status.success() && stderr.lines().count() == 1, "{stderr}");
    assert!(stderr.contains("left out 2 comments"), "{stderr}");
}
