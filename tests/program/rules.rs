//! The rules and the notation: perft for every game, and draughts positions built for each point.

use std::fs;

use crate::support::{Conversation, negaply, replies};

const CHECKERS: &str = "checkers";
const INTERNATIONAL: &str = "international";

/// `tests/perft` has a file for each game. A line is a position or `start`, a semicolon, and the
/// leaves at depth 1, 2 and so on.
#[test]
fn perft_on_every_cpu_path() {
    let files = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/perft")).unwrap();
    for path in files.map(|file| file.unwrap().path()) {
        let (game, text) =
            (path.file_stem().unwrap().display(), fs::read_to_string(&path).unwrap());
        for cpu in ["portable", "fastest"] {
            let mut engine = Conversation::start(negaply().env("NEGAPLY_CPU", cpu));
            for line in text.lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
                let (position, counts) = line.split_once(';').unwrap();
                engine.ask(&format!("newgame {game}"));
                if position != "start" {
                    engine.ask(&format!("setboard {position}"));
                }
                for (depth, leaves) in (1..).zip(counts.split_whitespace()) {
                    assert_eq!(engine.ask(&format!("perft {depth}")), leaves, "{game}: {line}");
                }
            }
        }
    }
}

fn set_up(game: &str, fen: &str) -> Conversation {
    let mut engine = Conversation::start(&mut negaply());
    engine.ask(&format!("newgame {game}"));
    engine.ask(&format!("setboard {fen}"));
    engine
}

fn legal(game: &str, fen: &str) -> String {
    set_up(game, fen).ask("legal")
}

/// The position after `moves`, or the objection to them.
fn after(game: &str, fen: &str, moves: &str) -> String {
    let replies = replies(format!("newgame {game}\nsetboard {fen}\nplay {moves}\ngetboard\n"));
    replies[2].strip_prefix("? ").or(replies[3].strip_prefix("= ")).unwrap().to_owned()
}

#[test]
fn checkers_captures() {
    assert_eq!(legal(CHECKERS, "W:W18:B22"), "18-14 18-15", "men do not capture backwards");
    assert_eq!(legal(CHECKERS, "W:W22:B10,17,18"), "22x6 22x13", "the choice is free");
    assert_eq!(after(CHECKERS, "W:W11:B6,7", "11x2"), "B:WK2:B6", "crowning ends the move");
    assert_eq!(legal(CHECKERS, "W:WK26:B14,15,22,23"), "26x26", "two routes, one move");
    assert_eq!(after(CHECKERS, "W:WK26:B14,15,22,23", "26x19x10x17x26"), "B:WK26:B");
}

#[test]
fn international_captures() {
    assert_eq!(legal(INTERNATIONAL, "W:W28:B33"), "28x39", "men capture backwards");
    assert_eq!(legal(INTERNATIONAL, "W:W33:B19,K28,29"), "33x13", "the most pieces");
    assert_eq!(after(INTERNATIONAL, "W:W14:B8,9", "14x12"), "B:W12:B", "no crown in passing");
    assert_eq!(legal(INTERNATIONAL, "W:WK46:B23"), "46x5 46x10 46x14 46x19");
    assert_eq!(legal(INTERNATIONAL, "W:WK46:B37,32"), "46-41", "two in a row are safe");
}

#[test]
fn an_ambiguous_capture_is_spelled_in_full() {
    let fen = "W:W26:B14,15,22,23";
    assert_eq!(legal(CHECKERS, fen), "26x17x10 26x19x10");
    assert_eq!(after(CHECKERS, fen, "26-17-10"), "B:W10:B15,23");
    assert_eq!(after(CHECKERS, fen, "26x10"), "ambiguous capture: write 26x19x10 or 26x17x10");

    let round_trip = "W:WK18:B6,7,14,15,22";
    assert_eq!(legal(CHECKERS, round_trip), "18x11x2x9x18x25 18x25");
    assert_eq!(after(CHECKERS, round_trip, "18x25"), "B:WK25:B6,7,14,15");
}

#[test]
fn an_illegal_move_is_explained() {
    for (fen, mv, cause) in [
        ("B:W21-32:B1-12", "22-18", "the piece on 22 is white, and it is black's turn"),
        ("B:W21-32:B1-12", "13-17", "no piece on 13"),
        ("B:W21-32:B1-12", "11-18", "cannot move there; legal moves: 9-13 9-14 10-14"),
        ("B:W21-32:B1-12", "33-28", "no square 33"),
        ("B:W21-32:B1-12", "9-13-17", "cannot move there"),
        ("B:W21-32:B1-12", "f5", "numbered squares"),
        ("W:W26:B14,22", "26x17", "must be completed; legal moves: 26x10"),
        ("W:W:B1", "pass", "the game is over: black wins (white has no move)"),
    ] {
        let error = after(CHECKERS, fen, mv);
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn fen_is_read_as_people_paste_it() {
    for text in [
        "W:B1-3:W22,K21",
        " w : w k21 , 22 : b 3,1,2 . ",
        "\"W:WK21,22:B01,02,03\"",
        "[FEN \"W:WK21,22:B1-3.\"]",
        "W:WK21,22,:B1,2,3:H0:F1",
    ] {
        assert_eq!(set_up(CHECKERS, text).ask("getboard"), "W:WK21,22:B1,2,3");
    }
}

#[test]
fn a_bad_fen_is_explained() {
    for (text, cause) in [
        ("W", "each side once"),
        ("W:W21:W22", "each side once"),
        ("W:W21:B21", "21 is listed twice"),
        ("W:WK21-99999999999:B1", "no square 33"),
        ("W:W25-21:B1", "runs backwards"),
        ("W:W4:B1", "white man on 4"),
        ("W:W21:B1;2", "cannot read ';2'"),
    ] {
        let error = set_up(CHECKERS, "B:W21:B1").refusal(&format!("setboard {text}"));
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn the_third_repetition_is_a_claim() {
    let mut engine = set_up(CHECKERS, "B:WK32:BK1");
    let round = "1-5 32-28 5-1 28-32";
    for (moves, status) in [
        (round, "black to move (1-1)"),
        (round, "draw (third repetition)"),
        ("1-6", "white to move (1-1)"),
    ] {
        engine.ask(&format!("play {moves}"));
        assert_eq!(engine.ask("status"), status);
    }
}
