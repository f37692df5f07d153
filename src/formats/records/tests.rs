//! Files written for the test, in the ways that `docs/files.md` lists.

use std::io::Cursor;
use std::path::Path;

use proptest::prelude::*;

use super::{Collection, Decision, Format, GameRecord, Tags};
use crate::engine::Variant;
use crate::game::testing::seeded;
use crate::game::{ByColor, Color, Goal};
use crate::platform::text::joined;

const CELLS: &str = "---------------------------OX------XO---------------------------";
/// Black must pass before White's last move.
const WITH_PASS: &str = "d3 c3 b3 b2 f5 a3 a1 c1 pass e3";

fn records_at(bytes: impl AsRef<[u8]>, path: &Path) -> Vec<Result<GameRecord, String>> {
    match Collection::open(Cursor::new(bytes.as_ref().to_vec()), path) {
        Ok(mut games) => std::iter::from_fn(|| games.next_game().unwrap())
            .map(|it| it.map_err(|cause| format!("{cause:#}")))
            .collect(),
        Err(error) => vec![Err(error.to_string())],
    }
}

pub(super) fn records(bytes: impl AsRef<[u8]>) -> Vec<Result<GameRecord, String>> {
    records_at(bytes, Path::new("nowhere/file"))
}

/// Each game's moves, or why it is bad.
pub(super) fn read(bytes: impl AsRef<[u8]>) -> Vec<String> {
    let moves = |record: GameRecord| joined(record.game.history(), " ");
    records(bytes)
        .into_iter()
        .map(|record| record.map_or_else(|cause| format!("! {cause}"), moves))
        .collect()
}

pub(super) fn only(text: &str) -> GameRecord {
    let mut all = records(text);
    assert_eq!(all.len(), 1, "{text}");
    all.remove(0).unwrap()
}

#[test]
fn every_format_gives_the_same_game_however_it_is_dressed() {
    let ggf = format!("(;GM[Othello]TY[8]BO[8 {} *]", CELLS.replace('X', "*"));
    for text in [
        "D3C3B3B2F5A3A1C1E3".into(),
        format!("{CELLS} X d3c3b3b2f5a3a1c1pae3"),
        format!("2 {ggf}B[d3//1]W[C3/0.5/2]B[b3]W[b2]B[f5]W[a3]B[a1]W[c1]B[pass]W[e3];)"),
        "(;GM[2]SZ[8]C[a \\] b]\n;B[dc];W[cc](;B[bc];W[bb];B[fe];W[ac];B[aa];W[ca];W[ec])(;B[cd]))".into(),
        "(;FF[4]GM[2]AB[e4][d5]AW[d4][e5]PL[B]\nB[d3];W[c3];B[b3];W[b2];B[f5];W[a3];B[a1];W[c1];B[PA];W[e3];\n)".into(),
        "[Date \"1\"]\n[Date \"2\"]\n[Result \"8-5\"]\n1. D3 C3\n3. B3 B2 {x} 5. F5 A3 7. A1 C1 9. -- E3 8-5".into(),
        "1.d3 c3 2.b3 b2 3.f5 a3 4.a1 c1 5.e3".into(),
        "[GameType \"Othello\"]\n1.d3 c3 2.b3 b2 3.f5 a3 4.a1 c1 5.e3 *".into(),
    ] as [String; _] {
        for dressed in [text.clone(), text.to_lowercase(), text.to_uppercase(), format!("Games 1-50\n\n{}\n\n", text.replace('\n', "\r\n\r\n"))] {
            assert_eq!(read(&dressed), [WITH_PASS], "{dressed}");
        }
    }
}

#[test]
fn othello_quest_has_names_a_date_and_preset_moves() {
    let moves = r#"[{"m":"a1"},{"m":"c1"},{"m":"-"},{"m":"e3"},{"s":"LOSE"}]"#;
    let record = format!(
        r#"{{"players":[{{"name":"Ann"}},{{"name":"Bo"}}],"created":"2024-01-31T10:00:00Z",
            "position":{{"startPos":"d3c3b3b2f5a3","moves":{moves}}}}}"#
    );
    let tags = only(&format!(r#"{{"args":[{record}]}}"#)).tags;
    assert_eq!([tags.names.black, tags.names.white, tags.date], ["Ann", "Bo", "2024.01.31"]);
    assert_eq!(read(format!("[\n{record},\n{record}]")), [WITH_PASS; 2]);
    assert_eq!(read(r#"["f5", "d6"]"#), ["f5 d6"]);
}

#[test]
fn positions_are_games_without_moves() {
    for text in [
        format!("{CELLS}O"),
        format!("{CELLS} O; E3:+0; F4:-2;"),
        format!("{CELLS}\nWhite to move\nA remark"),
    ] {
        assert_eq!(only(&text).game.board_text(), format!("{CELLS} O"));
    }
    assert_eq!(only("W:W31,K50:B1-2.").variant(), Variant::International);
    assert_eq!(only("[FEN \"8/8/8/3Pp3/3pP3/8/8/8 w\"]").game.board_text().find("XO"), Some(27));
}

#[test]
fn wthor_finds_its_names_and_notices_a_cut() {
    let header = |games: u8| vec![20, 24, 1, 31, games, 0, 0, 0, 0, 0, 0xe8, 7, 8, 0, 22, 0];
    let game =
        |moves: &[u8]| [&[0, 0, 1, 0, 0, 0, 20, 20], moves, &vec![0; 60 - moves.len()]].concat();
    let file =
        [header(3), game(&[34, 33, 32, 22, 56, 31, 11, 13, 35]), game(&[56, 99]), vec![0; 9]]
            .concat();
    assert_eq!(read(&file), [WITH_PASS, "! move 2: 99 is no square", "! the file is cut short"]);

    let folder = tempfile::tempdir().unwrap();
    let names = [
        &header(0)[..],
        b"Bo\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0",
        b"Zo\xeb\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0",
    ]
    .concat();
    std::fs::write(folder.path().join("wthor.jou"), names).unwrap();
    let tags = records_at(&file, &folder.path().join("a.wtb")).remove(0).unwrap().tags;
    assert_eq!([tags.names.black, tags.names.white, tags.date], ["Zoë", "Bo", "2024.??.??"]);
    assert_eq!(tags.result, Some(Decision::Win(Color::White)));
}

#[test]
fn pdn_is_read_as_people_write_it() {
    let text = "% a remark\n[White \"A \"B\" C\"]\n1. 11x15! 22-18 $2 (1... 23-19 {or (so} (24-20)) 2. 15x22 25-18Timeout. 1-1\n\
                [GameType \"20,W,10,10,N1,0\"]\n1. d4-e5 17-21 2. 37-32 11-17 3. 41-37 06-11 4. 46-41 1- 6\n\
                [FEN \"W:W21:B1\"]\n[Event \"a\"]\n[Event \"b\"]\n[FEN \"W:W22:B1\"]\n1... 22-18 2-0";
    let expected =
        ["11-15 22-18 15x22 25x18", "32-28 17-21 37-32 11-17 41-37 6-11 46-41 1-6", "", "22-18"];
    assert_eq!(read(text), expected);
    let first = records(text).remove(0).unwrap();
    assert_eq!((&*first.tags.names.white, first.decision()), ("A \"B\" C", Some(Decision::Draw)));
    assert_eq!(only("1. 11-15 2-0").decision(), Some(Decision::Win(Color::Black)));
    assert_eq!(only("1. 32-28 1-0").decision(), Some(Decision::Win(Color::White)));
}

#[test]
fn a_bad_game_is_explained_and_spoils_no_other() {
    let (pdn, sgf) = ("\n[Event \"b\"]\n1. 11-15 {fine} *", "\n(;GM[2];B[fe])");
    for (bad, next, cause) in [
        (
            "[Event \"a\"]\n1. 32-28 19-23 2. 33-29",
            pdn,
            "move 3: illegal move 33-29: capturing is compulsory",
        ),
        ("[GameType \"0\"]\n1. c3-d4", pdn, "chess (GameType 0)"),
        ("[Variant \"Dameo\"]\n1. 32-28", pdn, "'Dameo' is not supported"),
        ("[Event \"a\"]\n1. 11-15 {open", pdn, "a comment is not closed"),
        ("[Event \"a\"]\n1. 11-15 (9-13", pdn, "a variation is not closed"),
        ("[Event \"a\"]\n1. 11-15 oops 23-19", pdn, "move 2: cannot read 'oops'"),
        ("[Event \"a\"]\n1. 11-15 23-", pdn, "move 2: cannot read '23-'"),
        ("[Event \"a\"]\n1. f5 d6 2. c", pdn, "move 3: cannot read 'c'"),
        ("g9d6c3", "\nf5f6", "move 1: cannot read 'g9d6c3'"),
        ("1 (;GM[Othello]PB[a", "\n1 (;GM[2];B[fe])", "cannot read 'PB[a'"),
        ("(;GM[2]SZ[10];B[fe])", sgf, "size '10'"),
        ("(;GM[1];B[fe])", sgf, "Go is not supported"),
        ("(;GM[2];B[fe];B[df])", sgf, "move 2: it is white's turn"),
        ("(;GM[2];B[fe];W[d", sgf, "cannot read 'W[d'"),
        ("(;GM[2];B[fe]", sgf, "cut short"),
        ("(;GM[Othello]BO[4 ---- -O*- -*O- ---- *];)", sgf, "size '4'"),
    ] {
        let games = read(format!("{bad}{next}"));
        let [first, second] = &games[..] else { panic!("{games:?}") };
        assert!(first.contains(cause) && !second.starts_with('!'), "{games:?}");
    }
}

#[test]
fn nothing_between_the_games_hides_one() {
    let rule = "-".repeat(40);
    for title in [&*rule, "10x10", "W: Bob", "[\"Best\" games]"] {
        assert_eq!(read(format!("My games\n{title}\n[Event \"C:\\\"]\n1. 11-15 *")), ["11-15"]);
    }
    assert_eq!(read(format!("{rule}\n1. f5d6c3\n2. f5f6e6")), ["f5 d6 c3", "f5 f6 e6"]);
    let games =
        read("{Round 1} 1. 11-15 23-19* 2. 8-11 *\nGame 2 1. 9-13 *\n[Result \"0-64\"]\n0-64");
    assert_eq!(games[..2], ["11-15 23-19 8-11", "9-13"]);
    assert_eq!(read("[Result \"0-64\"]\n0-64"), [""]);
    assert_eq!(read("(;GM[2];B[fe]);W[df])"), ["f5", "! it does not begin with '(;'"]);
    assert!(read(r#"{"position":{"moves":[37]}}"#)[0].contains("cannot read '37'"));
}

#[test]
fn a_collection_may_be_longer_than_what_is_held_at_once_but_a_game_may_not() {
    let game = format!("(;GM[2]C[{}];B[fe])", "é".repeat(50_000));
    assert_eq!(read(game.repeat(40)), ["f5"; 40]);
    assert!(read(format!("(;GM[2]{}", "(;".repeat(700_000)))[0].contains("longer than 1 MiB"));
}

pub(super) fn written(name: &str, record: &GameRecord) -> String {
    Format::of(Path::new(name)).unwrap().text(record).unwrap()
}

#[test]
fn ggf_and_pgn_are_written_as_nboard_reads_them() {
    let tags = "[Event \"Cup [B]\"]\n[Round \"3\"]\n[Result \"1/2-1/2\"]";
    let record = only(&format!("{tags}\n1. {WITH_PASS}"));
    let ggf = written("a.ggf", &record);
    let fields = "(;GM[Othello]CO[Event: Cup &#91;B&#93;]CO[Round: 3]PB[?]PW[?]RE[+0.000]TY[8]BO[";
    assert!(ggf.starts_with(fields), "{ggf}");
    let Tags { event, round, result, .. } = only(&ggf).tags;
    assert_eq!((&*event, &*round, result), ("Cup [B]", "3", Some(Decision::Draw)));
    assert!(written("a.pgn", &record).contains("5. -- e3"));
}

#[test]
fn a_backslash_in_ggf_is_an_escape_only_where_no_field_follows() {
    for (field, name) in [(r"Ann\", r"Ann\"), (r"Ann\\", r"Ann\"), (r"[a\] C:\b", r"[a] C:\b")] {
        let text = format!("(;GM[Othello]EV[Cup]PB[{field}]PW[Bo]BO[8 {CELLS} X]B[F5];)");
        let Tags { names, event, .. } = only(&text).tags;
        assert_eq!([names.black, names.white, event], [name, "Bo", "Cup"]);
    }
}

prop_compose! {
    fn any_record()(
        variant in prop::sample::select(&Variant::ALL[..]),
        (is_losing, skipped) in (any::<bool>(), 0..4_usize),
        choices in prop::collection::vec(any::<prop::sample::Index>(), 4..130),
        names in ["[a-cé\"\\]\\[\\\\(;){} ]{0,8}[aé\"\\]\\\\)]", "[A-C]"],
        result in prop::option::of(prop::sample::select(&[Decision::Draw, Decision::Win(Color::White)][..])),
    ) -> GameRecord {
        let [black, white] = names;
        let tags = Tags { names: ByColor { black: black.trim().into(), white }, date: "2020.02.29".into(), result, ..Tags::default() };
        let mut game = variant.game(Goal::losing_if(is_losing));
        for (ply, choice) in choices.iter().enumerate() {
            if ply == skipped {
                game.set_up(game.position()).unwrap();
            }
            let legal = game.legal();
            if !legal.is_empty() {
                game.play_one(None, choice.get(&legal)).unwrap();
            }
        }
        GameRecord { game, tags }
    }
}

fn texts(record: &GameRecord) -> impl Iterator<Item = (&'static str, String)> {
    ["a.pgn", "a.ggf", "a.sgf", "a.pdn", "a.txt"]
        .into_iter()
        .filter_map(|name| Some((name, Format::of(Path::new(name)).unwrap().text(record).ok()?)))
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn what_is_written_comes_back(record in any_record()) {
        for (name, text) in texts(&record) {
            let back = only(&text);
            prop_assert_eq!((back.plies(), back.game.custom_start()), (record.plies(), record.game.custom_start()));
            if name != "a.txt" {
                prop_assert_eq!((back.decision(), back.game.goal()), (record.decision(), record.game.goal()), "{}", text);
                prop_assert_eq!((back.tags.names, back.tags.date), (record.tags.names.clone(), record.tags.date.clone()));
            }
        }
    }

    #[test]
    fn damage_ends_in_games_or_errors(record in any_record(), place: prop::sample::Index, noise in "[-\\[\\](){};\"\\\\\n 0-9a-dx.é]{0,4}") {
        for (_, text) in texts(&record) {
            let (start, end) = text.as_bytes().split_at(place.index(text.len()));
            for damaged in [start.to_vec(), [start, noise.as_bytes(), end].concat()] {
                prop_assert!(read(damaged).len() <= 8);
            }
        }
    }
}
