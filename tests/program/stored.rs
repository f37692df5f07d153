//! A file of each format, as a release wrote it. Every later release must open it, whole, so files
//! are added to `tests/stored` and never changed.

use std::fs;
use std::io::Read;

use flate2::read::GzDecoder;

use crate::folder::Folder;
use crate::support::{ENDING, GAMES, field};

/// A copy of the files, since opening one may migrate it.
fn stored() -> Folder {
    let folder = Folder::new();
    for entry in fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/stored")).unwrap() {
        let entry = entry.unwrap();
        fs::copy(entry.path(), folder.path().join(entry.file_name())).unwrap();
    }
    folder
}

#[test]
fn samples() {
    let folder = stored();
    for (game, count) in GAMES.into_iter().zip([129, 175, 169]) {
        let epoch = &folder.json(&format!("train {game}.samples --epochs 1 --out new"))[0];
        let samples = ["training_samples", "validation_samples"].map(|key| epoch[key].as_u64());
        assert_eq!(samples.into_iter().sum::<Option<u64>>(), Some(count), "{game}");
    }
}

#[test]
fn weights() {
    let folder = stored();
    for (game, name, score) in [
        ("othello", "othello", "+0.86"),
        ("checkers", "checkers", "+0.10"),
        ("international", "international", "+0.10"),
        ("othello", "othello-2", "-0.68"),
        ("checkers", "checkers-2-wide", "+0.01"),
        ("checkers", "checkers-2-runaways", "+0.06"),
    ] {
        let (packed, mut file) = (folder.bytes(&format!("{name}.weights.gz")), Vec::new());
        GzDecoder::new(&packed[..]).read_to_end(&mut file).unwrap();
        folder.write("weights", file);
        let new_game = format!("newgame {game}");
        let mut engine =
            folder.engine(&[&new_game, "set weights weights", "set algorithm minimax", "level 2"]);
        assert_eq!(field(&engine.ask("hint"), "score"), score, "{name}");
    }
}

#[test]
fn endgame_tables() {
    let folder = stored();
    let counts = |task: &str| {
        let total = folder.json(&format!("tables {task} --game checkers --dir .")).pop().unwrap();
        assert_eq!(["wins", "draws", "losses"].map(|key| total[key].clone()), [716, 2370, 402]);
    };
    counts("verify");
    assert_eq!(folder.engine(&[]).ask("set tables ."), "");
    counts("build --pieces 2");
    for slice in ["0m1k-v-0m1k", "0m1k-v-1m0k", "1m0k-v-0m1k", "1m0k-v-1m0k"] {
        let name = format!("checkers-{slice}.table");
        assert!(folder.bytes(&name).starts_with(b"negaply table 2 "));
        folder.write(&name, folder.bytes(&format!("{name}-2")));
    }
    counts("verify");
}

#[test]
fn a_book_and_its_text() {
    let folder = stored();
    folder.run("book import new.book book.txt");
    for book in ["checkers.book", "new.book"] {
        let moves = folder.json(&format!("book show {book} --game checkers"));
        assert_eq!((&moves[0]["move"], &moves[0]["score"]), (&"11-15".into(), &0.02.into()));
        let text = folder.run(&format!("book export {book}"));
        assert_eq!(text.lines().count(), folder.read("book.txt").lines().count());
    }
}

#[test]
fn a_packed_book() {
    let folder = stored();
    let size = folder.json("book import new.book checkers.packed")[0]["positions"].clone();
    assert_eq!(size, folder.read("book.txt").lines().count() - 2);
    assert_eq!(folder.run("book export new.book"), folder.read("book.txt"));
}

#[test]
fn learnt_searches() {
    let folder = stored();
    let line =
        folder.engine(&["set learn othello.learnt", &format!("setboard {ENDING}")]).ask("hint");
    assert_eq!((field(&line, "score"), field(&line, "nodes")), ("-8.00", "0"));
}

#[test]
fn the_score_history() {
    let standing = &stored().json("scores")[0];
    assert_eq!((&standing["wins"], &standing["best"]["margin"]), (&1.into(), &64.into()));
}

#[cfg(target_os = "linux")]
#[test]
fn the_score_history_is_still_found_in_the_home_folder() {
    let folder = stored();
    fs::create_dir_all(folder.join(".local/share/negaply")).unwrap();
    fs::rename(folder.join("scores.db"), folder.join(".local/share/negaply/scores.db")).unwrap();
    let mut command = folder.negaply("scores --json");
    command.env_clear().env("HOME", folder.path());
    assert!(crate::support::stdout_of(&mut command, "").contains("\"wins\":1"));
}

#[test]
fn a_match_journal() {
    let games = "match --game othello --engine level=2 --engine level=1 --games 2";
    let report = stored().run(&format!("{games} --journal match.jsonl --resume"));
    assert!(report.starts_with("othello, 2 of 2 games") && report.contains("+1 =0 -1"), "{report}");
}

#[test]
fn each_version_of_the_journal_resumes_with_its_own_openings() {
    let play = "match --game othello --engine level=1 --engine level=2 --engine level=3 --gauntlet";
    for (journal, opening) in
        [("gauntlet.jsonl", "d3 c5 d6 c7"), ("gauntlet-2.jsonl", "d3 c5 b6 e3")]
    {
        let games = stored().json(&format!("{play} --games 2 --journal {journal} --resume"));
        assert!(games[1]["moves"].as_str().unwrap().starts_with(opening), "{journal}");
    }
}

#[test]
fn event_round_and_names_of_ggf() {
    let folder = stored();
    for name in ["tags.ggf", "tags-2.ggf"] {
        folder.run(&format!("convert {name} {name}.pgn"));
        let text = folder.read(&format!("{name}.pgn"));
        for tag in ["Event \"Cup [B]\"", "Round \"3\"", "Black \"[a]\"", "Result \"1/2-1/2\""] {
            assert!(text.contains(tag), "{text}");
        }
    }
}

#[test]
fn games() {
    let folder = stored();
    let mut engine = folder.engine(&[]);
    for name in ["game.txt", "game.pgn", "game.ggf", "game.sgf"] {
        engine.ask(&format!("load {name}"));
        assert_eq!(engine.ask("history"), "d3 c3 b3 b2 f5 a3 a1 c1 pass e3");
        assert_eq!(engine.ask("showboard").starts_with("othello losing"), name != "game.txt");
    }
    engine.ask("load game.pdn");
    assert_eq!(engine.ask("getboard"), "B:W10:B15,23");
}
