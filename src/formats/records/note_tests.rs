//! Comments, marks and variations, from format to format.

use std::path::Path;

use super::tests::{only, records};
use super::{Format, GameRecord, LeftOut, Note};
use crate::game::Action;

fn written(record: &GameRecord, name: &str) -> String {
    Format::of(Path::new(name)).unwrap().text(record).unwrap()
}

/// The moves and notes as PGN or PDN, on one line.
fn movetext(record: &GameRecord) -> String {
    let text = written(record, if record.variant().is_draughts() { "a.pdn" } else { "a.pgn" });
    text.split_once("]\n\n").unwrap().1.split_whitespace().collect::<Vec<_>>().join(" ")
}

#[test]
fn pdn_keeps_every_note_in_its_place() {
    let text = "{Before.} 1. 32-28! {Central.} 1... 19-23 $14 ({Or} 1... 18-23 2. 38-32 \
        (2. 37-32? 23-29! {Wins.}) 2... 12-18) (1... 17-22) {Both.} 2. 28x19 14x23 *";
    let record = only(text);
    assert_eq!(movetext(&record), text);
    assert_eq!(movetext(&only(&written(&record, "a.pdn"))), text);
}

#[test]
fn other_spellings_of_notes_become_the_standard_ones() {
    for (text, expected) in [
        (
            "1. 32-28(!?) 19-23 ; a } b\n2. 28x19* 14x23 *",
            "1. 32-28!? 19-23 {a ) b} 2. 28x19 $7 14x23 *",
        ),
        ("1. 32-28 {a} ?! 2-0 {Time.}", "1. 32-28 {a} $6 {Time.} *"),
        ("1. 11-15 (1. f6-g5 is quiet) *", "1. 11-15 (1. 11-16 {is quiet}) *"),
        ("f5!d6 # Tiger", "1. f5! d6 {Tiger} *"),
    ] {
        assert_eq!(movetext(&only(text)), expected);
    }
    let games =
        records("[Event \"a\"]\n1. f5 * {One.}\n\n{Two.}\n[Event \"b\"]\n1. d3 *\n{End.}\n");
    let texts: Vec<_> = games.iter().flatten().map(movetext).collect();
    assert_eq!(texts, ["1. f5 {One.} *", "{Two.} 1. d3 {End.} *"]);
}

#[test]
fn an_illegal_variation_is_kept_as_written() {
    let text = "1. 32-28 19-23 (1... 18-23 2. 28x10 12-18) *";
    let record = only(text);
    assert_eq!(movetext(&record), text);
    assert!(record.tags.remarks[0].contains("after ply 2 has the illegal move '28x10'"));
}

#[test]
fn sgf_holds_the_same_tree_as_pgn() {
    let text = "{Start]} 1. d3 c3?! (1... e3!! {Side.} 2. f4 (2. f5) 2... c3) (1... c5) 2. b3 b2 \
        3. f5 a3 4. a1 c1 5. -- {Forced.} 5... e3 (5... f6) *";
    let sgf = written(&only(text), "a.sgf");
    assert!(
        sgf.contains(";B[dc](;W[cc]DO[];B[bc]") && sgf.contains("(;W[ec]TE[2]C[Side.]"),
        "{sgf}"
    );
    assert_eq!(movetext(&only(&sgf)), text);
    let quarry = "(;GM[2];C[a]B[dc](;C[b])(;W[cc])(;C[c];W[ec]BM[1]))";
    assert_eq!(movetext(&only(quarry)), "1. d3 {a} {b} 1... c3 (1... e3 {c} $2) *");
}

#[test]
fn a_comment_cannot_end_itself_or_begin_a_game() {
    for comment in ["a} 2. c3 {", "a\n[Event \"b\"\\]\n1. d3", "\"position\": {\"moves\": [\\]}"] {
        let pgn = written(&only(&format!("(;GM[2];B[fe]C[{comment}];W[df])")), "a.pgn");
        let back = only(&pgn);
        assert!(matches!(back.notes(), [(1, Note::Comment(_))]) && back.game.plies() == 2, "{pgn}");
    }
}

#[test]
fn notes_stay_with_their_moves_and_a_loss_is_told() {
    let mut record = only("{a} 1. f5! d6 {b} (1... f6) *");
    let left_out = |record: &GameRecord, name: &str| {
        let mut left_out = LeftOut::default();
        left_out.add(Format::of(Path::new(name)).unwrap(), record);
        left_out.remark().unwrap_or_default()
    };
    assert_eq!(left_out(&record, "a.sgf"), "");
    assert!(left_out(&record, "a.txt").starts_with("left out 2 comments, 1 mark, 1 variation"));
    assert!(left_out(&record, "a.ggf").starts_with("left out 1 comment, 1 mark, 1 variation"));
    assert_eq!(movetext(&only(&written(&record, "a.ggf"))), "{a} 1. f5 d6 *");
    record.game.rewind(1);
    record.game.play(None, &Action::read_all("f4").unwrap()).unwrap();
    assert_eq!(movetext(&record), "{a} 1. f5! f4 *");
    assert!(left_out(&record, "a.pgn").contains("taken back"));
}

#[test]
fn deep_nesting_needs_no_stack() {
    let record = only(&format!("1. f5 {}{} *", "(d3 ".repeat(40_000), ")".repeat(40_000)));
    for name in ["a.pgn", "a.sgf"] {
        let back = only(&written(&record, name));
        assert_eq!(back.notes().iter().filter(|it| it.1 == Note::Open).count(), 40_000, "{name}");
    }
}
