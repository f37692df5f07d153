//! Nothing is lost without a word: no part of an input, and no file that an output replaces.

use crate::folder::Folder;
use crate::support::{finish, stdout_of};

const GAME: &str = "[Event \"x\"]\n1. f5 f6 *\n";

#[test]
fn convert_takes_every_format_of_a_file_and_names_what_is_no_game() {
    let folder = Folder::new();
    folder.write("joined", format!("# a comment\nf5d6\nOur club\n{GAME}Page 2\n(;GM[2];B[dc])"));
    let output = finish(&mut folder.negaply("convert joined out.txt"), "");
    let remark = "joined: 2 lines are no games and were passed over, first line 3 ('Our club')";
    assert_eq!(String::from_utf8_lossy(&output.stderr).trim(), format!("negaply: {remark}"));
    assert!(output.status.success());
    assert_eq!(folder.read("out.txt"), "f5d6\nf5f6\nd3\n");
}

#[test]
fn a_collection_is_kept_when_it_is_written_over() {
    let folder = Folder::new();
    folder.write("all.pgn", GAME.repeat(3));
    let mut engine = folder.engine(&["load all.pgn 2"]);
    assert!(engine.ask("save all.pgn").ends_with("kept as all.pgn.bak"));
    assert_eq!(engine.ask("save all.pgn"), "");
    assert_eq!(folder.read("all.pgn.bak"), GAME.repeat(3));

    folder.write("all.pgn", GAME.repeat(2));
    engine.ask("save all.pgn");
    assert_eq!(folder.read("all.pgn.bak"), GAME.repeat(2));
    assert_eq!(folder.read("all.pgn.1.bak"), GAME.repeat(3));

    folder.write("two.txt", "d3\nc4\n");
    let output = finish(&mut folder.negaply("convert all.pgn two.txt"), "");
    assert!(String::from_utf8_lossy(&output.stderr).contains("kept as two.txt.bak"));
    assert_eq!([folder.read("two.txt"), folder.read("two.txt.bak")], ["f5f6\n", "d3\nc4\n"]);
}

#[test]
fn no_output_replaces_a_file_of_another_kind() {
    let folder = Folder::new();
    folder.write("games.txt", GAME);
    folder.write("other.txt", GAME);
    folder.run("book build book.txt --level 1 --positions 1");
    folder.run("selfplay --game checkers --games 2 --level 1 --out samples.txt");
    folder.run("train samples.txt --epochs 1 --out weights.txt");
    let play = "match --game othello --engine level=1 --engine level=2 --games 1 --out";
    let train = "train samples.txt --epochs 1 --out";
    for (output, spared) in [
        ("book export builtin", "book samples weights games"),
        ("review other.txt --level 1 --html", "book samples weights games"),
        (train, "book samples games"),
        ("convert other.txt", "book samples weights"),
        (play, "book samples weights"),
        ("--log", "book samples weights"),
    ] {
        for name in spared.split(' ').map(|kind| format!("{kind}.txt")) {
            let before = folder.bytes(&name);
            folder.assert_fails(&format!("{output} {name}"), " holds ");
            assert!(folder.bytes(&name) == before, "{output} {name}");
        }
    }
    assert!(folder.engine(&[]).refusal("save book.txt").contains("holds a book"));
}

#[test]
fn a_quoted_name_keeps_its_spaces() {
    let folder = Folder::new();
    folder.engine(&["play f5", "save \"a\u{3000}b\u{a0}c.txt\""]);
    assert_eq!(folder.read("a\u{3000}b\u{a0}c.txt"), "f5\n");
}

#[test]
fn load_tells_of_moves_that_it_left_out() {
    let folder = Folder::new();
    folder.write("a.pdn", "1. 11-15 /FEN \"W:W21:B1\"/ 21-17 *");
    assert!(folder.engine(&[]).ask("load a.pdn").starts_with("a set-up follows move 1"));
}

#[test]
fn analyze_answers_even_without_a_line() {
    let script = "newgame international\nsetboard W:WK36-50:BK1-15\n1 analyze\n2 name\n";
    let replies = stdout_of(&mut Folder::new().negaply(""), script);
    let ids: Vec<_> = replies.split_terminator("\n\n").map(|reply| &reply[..2]).collect();
    assert_eq!(ids, ["= ", "= ", "=1", "=2"]);
}

#[test]
fn every_pairing_gets_the_same_openings() {
    let folder = Folder::new();
    folder.write("two.ggf", "(;GM[2];B[fe];W[df])\n[Event \"x\"]\n1. d3 c3 *\n");
    let play = "match --game othello --engine level=1 --engine level=2 --engine level=3 --gauntlet";
    for (openings, plies) in [("", 10), ("--openings two.ggf", 2)] {
        let games = folder.json(&format!("{play} --games 4 {openings}"));
        let opening = |game: usize| &games[game]["moves"].as_str().unwrap()[..3 * plies];
        assert!((0..8).all(|game| (opening(game) == opening(0)) == (game < 4)), "{games:?}");
    }
}
