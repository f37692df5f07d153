//! `negaply tables`, and playing with them.

use std::fs;

use crate::folder::Folder;
use crate::support::{field, finish};

const BUILD: &str = "tables build --game checkers --pieces 3";
const SLICE: &str = "t/checkers-0m2k-v-0m1k.table";

#[test]
fn tables_in_the_cache_are_found_and_win_a_long_ending() {
    let folder = Folder::new();
    assert_eq!(folder.json(BUILD).pop().unwrap()["wins"], 100_250);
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
    folder.run(BUILD);
    let mut engine = folder.engine(&["newgame checkers", "level 2", "setboard W:W22,30:B1,18"]);
    let line = engine.ask("hint");
    assert_eq!(["move", "score", "exact"].map(|key| field(&line, key)), ["22x15", "win", "yes"]);
}

#[test]
fn a_damaged_or_missing_slice_is_named_left_out_and_built_again() {
    let folder = Folder::new();
    folder.run(&format!("{BUILD} --dir t"));
    let whole = folder.bytes(SLICE);
    folder.write(SLICE, [&whole[..500], &[0; 500], &whole[1000..]].concat());
    fs::remove_file(folder.join("t/checkers-1m0k-v-1m0k.table")).unwrap();

    let mut engine = folder.engine(&["newgame checkers", "level 2", "setboard W:WK2,K9:BK32"]);
    let remarks = engine.ask("set tables t");
    assert!(
        remarks.contains("0m2k-v-0m1k.table: it is damaged")
            && remarks.contains("1m0k.table is missing")
    );
    assert_ne!(field(&engine.ask("hint"), "nodes"), "0");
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
    folder
        .assert_fails("tables build --game othello --pieces 3", "only checkers and international");
    folder.assert_fails("tables build --game international --pieces 6", "from 2 to 5 pieces");
    folder.assert_fails("tables verify --game checkers", "has no tables");
    assert!(folder.engine(&[]).refusal("set tables nowhere").contains("nowhere"));
    assert_eq!(folder.engine(&[]).ask("set tables ."), "there are no tables in .");
    folder
        .assert_fails("tables build --game checkers --pieces 1", "tables have from 2 to 6 pieces");
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
}

#[test]
fn a_win_in_one_is_taken_and_a_third_repetition_is_not() {
    let folder = Folder::new();
    folder.run(BUILD);
    let mut engine = folder.engine(&["newgame checkers", "setboard W:WK26,32:B28", "genmove"]);
    assert!(engine.ask("status").starts_with("white wins"));

    engine.ask("setboard B:WK6,K8:BK24");
    engine.ask("play 24-19 8-4 19-24 4-8 24-19 8-4 19-24");
    while engine.ask("status").contains("to move") {
        engine.ask("genmove");
    }
    assert!(engine.ask("status").starts_with("white wins"));
}
