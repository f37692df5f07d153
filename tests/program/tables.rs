//! `negaply tables`, and playing with them.

use std::fs;

use crate::folder::Folder;
use crate::support::{field, finish};

const BUILD: &str = "tables build --game checkers --pieces 3";
const SLICE: &str = "t/checkers-0m2k-v-0m1k.table";

#[test]
fn the_built_in_tables_win_a_long_ending() {
    let folder = Folder::new();
    let mut engine = folder.engine(&["newgame checkers", "level 1", "setboard W:W29,30:B7"]);
    let line = engine.ask("hint");
    assert_eq!(["score", "exact", "nodes"].map(|key| field(&line, key)), ["win", "yes", "0"]);
    while engine.ask("status").contains("to move") {
        engine.ask("genmove");
    }
    assert!(engine.ask("status").starts_with("white wins"));

    engine.ask("set tables off");
    engine.ask("setboard W:W29,30:B7");
    assert_eq!(field(&engine.ask("hint"), "exact"), "no");
}

#[test]
fn the_search_sees_a_won_ending_beyond_a_capture() {
    let folder = Folder::new();
    let mut engine = folder.engine(&["newgame checkers", "level 2", "setboard W:W22,30:B1,18"]);
    let line = engine.ask("hint");
    assert_eq!(["move", "score", "exact"].map(|key| field(&line, key)), ["22x15", "win", "yes"]);
}

#[test]
fn a_damaged_or_missing_slice_is_named_left_out_and_built_again() {
    let folder = Folder::new();
    folder.run(&format!("{BUILD} --dir t"));
    let whole = folder.bytes(SLICE);
    folder.write(SLICE, [&whole[..500], &[1; 500], &whole[1000..]].concat());
    fs::remove_file(folder.join("t/checkers-1m0k-v-1m0k.table")).unwrap();

    let mut engine = folder.engine(&[]);
    let remarks = engine.ask("set tables t");
    assert!(
        remarks.contains("0m2k-v-0m1k.table: it is damaged")
            && remarks.contains("1m0k.table is missing")
    );
    folder
        .assert_fails("tables verify --game checkers --dir t", "0m2k-v-0m1k.table: it is damaged");

    assert!(
        finish(&mut folder.negaply(&format!("{BUILD} --dir t --threads 1")), "").status.success()
    );
    assert_eq!(folder.bytes(SLICE), whole);
    assert!(folder.run("tables verify --game checkers --dir t").ends_with("are sound\n"));
}

#[test]
fn what_cannot_be_built_is_refused_before_any_file() {
    let folder = Folder::new();
    folder.assert_fails("tables build --game othello --pieces 3", "only checkers, international, ");
    folder.assert_fails("tables build --game international --pieces 7", "from 2 to 6 pieces");
    folder.assert_fails("tables verify --game checkers", "has no tables");
    assert!(folder.engine(&[]).refusal("set tables nowhere").contains("nowhere"));
    assert_eq!(folder.engine(&[]).ask("set tables ."), "there are no tables in .");
    folder
        .assert_fails("tables build --game checkers --pieces 1", "tables have from 2 to 7 pieces");
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
}

#[test]
fn a_win_in_one_is_taken_and_a_third_repetition_is_not() {
    let folder = Folder::new();
    let mut engine = folder.engine(&["newgame checkers", "setboard W:WK26,32:B28", "genmove"]);
    assert!(engine.ask("status").starts_with("white wins"));

    engine.ask("setboard B:WK6,K8:BK24");
    engine.ask("play 24-19 8-4 19-24 4-8 24-19 8-4 19-24");
    while engine.ask("status").contains("to move") {
        engine.ask("genmove");
    }
    assert!(engine.ask("status").starts_with("white wins"));
}

fn proof(commands: &[&str]) -> [String; 3] {
    let line = Folder::new().engine(commands).ask("solve");
    ["score", "exact", "nodes"].map(|key| field(&line, key).to_owned())
}

#[test]
fn a_win_that_comes_too_late_is_a_draw() {
    let (game, start) = ("newgame international", "setboard W:WK49,K6:BK41");
    let moves = "play 49-40 41-10 40-35 10-15 6-50 15-38 50-17 38-49";
    assert_eq!(proof(&[game, start, moves]), ["draw", "yes", "0"]);
    let position = Folder::new().engine(&[game, start, moves]).ask("getboard");
    assert_eq!(proof(&[game, &format!("setboard {position}")]), ["win", "yes", "0"]);
}

#[test]
fn playing_to_lose_has_no_short_count() {
    let folder = Folder::new();
    for (game, status) in [("international", "draw"), ("international losing", "white to move")] {
        let mut engine = folder.engine(&[&format!("newgame {game}"), "setboard W:WK47,K50:BK3"]);
        engine.ask("play 47-33 3-14 33-38 14-19 50-22 19-46 22-9 46-41 9-3 41-36");
        assert!(engine.ask("status").starts_with(status), "{game}");
    }
}

#[test]
fn the_loser_keeps_its_pieces_and_the_winner_is_brisk() {
    let folder = Folder::new();
    let mut engine = folder.engine(&["newgame checkers", "setboard B:WK11,26:B1,K3"]);
    assert!(!["3-7", "3-8"].contains(&&*engine.ask("genmove")));
    for (position, plies) in
        [("W:WK27,K23:BK28,12", 80), ("W:WK10,K11,K14:BK23", 20), ("W:WK29,31:B2,14", 80)]
    {
        engine.ask(&format!("setboard {position}"));
        while engine.ask("status").contains("to move") {
            engine.ask("genmove");
        }
        assert!(engine.ask("status").starts_with("white wins"), "{position}");
        let history = engine.ask("history");
        assert!(history.split(' ').count() <= plies, "{history}");
    }
}

#[test]
fn tables_are_found_in_the_cache_and_verified_by_sample() {
    let folder = Folder::new();
    assert_eq!(folder.json(BUILD).pop().unwrap()["wins"], 100_250);
    assert_eq!(folder.engine(&[]).ask("set tables auto"), "");
    assert!(folder.run("tables verify --game checkers --sample 1000").ends_with("are sound\n"));
}
