//! The ways in which other programs and people spell a game.

use encoding_rs::{KOI8_R, SHIFT_JIS, WINDOWS_1250, WINDOWS_1251, WINDOWS_1252};
use proptest::prelude::*;
use rand::RngExt;
use rand::seq::IndexedRandom;

use super::tests::{only, read, records, written};
use super::{Decision, GameRecord, Tags};
use crate::engine::{Game, Variant};
use crate::game::random::{Random, generator};
use crate::game::testing::seeded;
use crate::game::{Action, Color, Goal};
use crate::platform::text::joined;

const GGF: &str =
    "(;GM[Othello]BO[8 ---------------------------O*------*O--------------------------- *]B[D3];)";

#[test]
fn a_star_ends_the_game_only_where_nothing_of_it_follows() {
    for after in ["* {only}", "*\n", "*(1... 23-19)", "!* $7", " * {only}\n", "*{a}(23-19*)"] {
        let text = format!("[Event \"a\"]\n1. 11-16 24-20{after} 2. 8-11{after} 28-24* 1-0");
        assert_eq!(read(&text), ["11-16 24-20 8-11 28-24"], "{text}");
    }
    assert_eq!(read("1. 11-16*\n1. 9-13 22-18 * 10-14 *"), ["11-16", "9-13 22-18", "10-14"]);
    assert!(read("1. 11-16 24-20 1-0 2. 8-11")[0].contains("moves follow the result"));
}

#[test]
fn a_result_is_no_move_and_is_kept_as_written() {
    let (draw, black) = (Some(Decision::Draw), Some(Decision::Win(Color::Black)));
    for (result, decision) in [
        ("4-6", black),
        ("5-5", draw),
        ("0-10", black),
        ("0-0", None),
        ("1+ - 1-", draw),
        ("1- - 1+", draw),
        ("1 1/2 - 1/2", draw),
        ("1.01-0.99", draw),
    ] {
        let tag = format!("[Result \"{result}\"]");
        for (tag, end) in [(&*tag, result), (&tag, "*"), (&tag, ""), ("", result)] {
            let mut record = only(&format!("{tag}\n1. 34-29 18-22 {end}\n"));
            assert_eq!((record.game.plies(), record.decision()), (2, decision), "{tag} {end}");
            let text = written("a.pdn", &record);
            assert!(text.contains(&format!("\"{result}\"]")) && text.ends_with("18-22 *\n\n"));
            record.game.rewind(1);
            assert!(!written("a.pdn", &record).contains(result));
        }
    }
    let moves = "11-16 22-18 8-11 21-17 4-8";
    assert_eq!(read(format!("[Result \"4-8\"]\n{moves} 4-8")), [moves]);
    assert_eq!(read(format!("[Result \"4-8\"]\n{moves} *")), [moves]);
}

#[test]
fn joined_files_give_the_games_of_all() {
    let files = [
        (GGF, "d3"),
        ("(;GM[2]\n;B[fe]\n;W[df])", "f5 d6"),
        ("[Event \"a\"]\n\n1. f5 f6 *", "f5 f6"),
        ("[Event \"b\"]\n1. 32-28 19-23", "32-28 19-23"),
        ("1. 11-15 23-19\n2. 8-11 1-0", "11-15 23-19 8-11"),
        ("{\"position\":{\"moves\":[{\"m\":\"e6\"}]}}", "e6"),
        ("c4e3f6", "c4 e3 f6"),
        ("W:W21:B1; 21-17", "21-17"),
    ];
    for (first, first_moves) in files {
        for (second, second_moves) in files {
            let games = read(format!("{first}\n{second}\n"));
            // Without an end, the game runs on into bare moves, and is reported.
            if first.ends_with("19-23") && second.starts_with(['1', 'c']) {
                assert!(games[0].starts_with("! move 3"), "{games:?}");
            } else {
                assert_eq!(games, [first_moves, second_moves], "{first}\n{second}");
            }
        }
    }
}

#[test]
fn names_are_decoded_as_declared_or_else_as_detected() {
    for (encoding, name) in [(WINDOWS_1251, "Сергей Иванов"), (WINDOWS_1252, "José Müller")]
    {
        let text = format!("[Black \"{name}\"]\n1. 32-28 *");
        assert_eq!(records(encoding.encode(&text).0)[0].as_ref().unwrap().tags.names.black, name);
    }
    // The last byte of the Japanese name is that of a backslash.
    let games = [(KOI8_R, "Ян"), (SHIFT_JIS, "能"), (WINDOWS_1250, "Jiří")];
    let file = games.map(|(encoding, name)| {
        let text = format!("(;GM[2]PB[{name}]CA[{}];B[fe])\n", encoding.name());
        encoding.encode(&text).0.into_owned()
    });
    let names = records(file.concat()).into_iter().map(|it| it.unwrap().tags.names.black);
    assert_eq!(names.collect::<Vec<_>>(), games.map(|it| it.1));
}

#[test]
fn a_capture_may_be_short_as_long_as_one_reading_is_left() {
    let fork = "[GameType \"21\"]\n[FEN \"W:W26:B4,14,15,22,23\"]\n1.";
    for (moves, expected) in [
        ("26x17 17x10", "26x17x10"),
        ("26x19 2. 19x10 4-8", "26x19x10 4-8"),
        ("26x10 15-19", "26x17x10 15-19"),
        ("26x10 4-8 2. 10-6 14-17", "26x19x10 4-8 10-6 14-17"),
        ("26x10 4-8", "! move 1: ambiguous capture: write 26x17x10 or 26x19x10"),
    ] {
        assert_eq!(read(format!("{fork} {moves} *")), [expected]);
    }
    let long = "[GameType \"21\"]\n[FEN \"W:W31:B26,18,10,1\"]\n1.";
    assert_eq!(read(format!("{long} 31x15x6 *")), ["31x6"]);
    assert!(read(format!("{long} 31x15x22x6 *"))[0].contains("illegal move"));
}

#[test]
fn our_games_have_other_names() {
    for (tags, moves, title) in [
        ("[Variant \"American/English\"]", "1. 11-15", "checkers"),
        ("[GameType \"23\"]\n[Variant \"American checkers\"]", "1. 22-18", "checkers"),
        ("[Variant \"Standard (international) checkers\"]", "", "international"),
        ("[GameType \"98\"]", "1. 32-28", "international losing"),
        ("[Variant \"Suicide checkers\"]", "1. 11-15", "checkers losing"),
        ("[GameType \"50\"]", "1. f5", "othello"),
    ] {
        assert_eq!(only(&format!("{tags}\n{moves} *")).game.title(), title, "{tags}");
    }
    assert!(read("[Variant \"American pool checkers\"]\n1. 11-15")[0].contains("not supported"));
    assert!(read("[Event \"Of no stated game\"]\n1. c3-d4")[0].contains("russian or brazilian"));
}

#[test]
fn a_board_seen_from_the_first_mover_keeps_names_and_winner() {
    for names in ["[P1 \"Ann\"]\n[P2 \"Bo\"]", "[White \"Ann\"]\n[Black \"Bo\"]"] {
        let record = only(&format!("{names}\n[Variant \"English\"]\n1. c3-d4 f6e5 1-0"));
        assert_eq!(joined(record.game.history(), " "), "11-15 22-18");
        assert_eq!(record.decision(), Some(Decision::Win(Color::Black)));
        assert_eq!([record.tags.names.black, record.tags.names.white], ["Ann", "Bo"]);
    }
    let set_up = "[P1 \"Ann\"]\n[Variant \"English\"]\n[FEN \"W:Wc3:BKh8\"]\n1. c3-d4";
    assert_eq!(only(set_up).game.board_text(), "W:WK29:B15");
}

#[test]
fn a_position_may_be_set_up_in_many_ways() {
    for start in [
        "/FEN \"B:W21,K22:B1\"/",
        "[Event \"a\"]\n/B:W21,K22:B1/",
        "[FEN \"W:B:W21,K22:B1\"]",
        "[FEN \"B:Wa3,Kc3:Bb8\"]",
        "[FEN \"B:W21,K22,G9:B1,P10\"]",
        "[FEN \"?:W21,K22:B1\"]",
    ] {
        let record = only(&format!("{start}\n1. 1-5 21-17 *"));
        assert_eq!(record.game.board_text(), "B:W17,K22:B5", "{start}");
    }
    let record = only("1. 11-15 (/FEN \"B:W30:B2\"/ 2-6) /FEN \"W:W21:B1\"/ 21-17 *");
    assert_eq!(record.game.board_text(), "B:W17:B1");
    assert_eq!(record.tags.remarks, ["a set-up follows move 1, and the game begins there"]);
    assert_eq!(read("1. 11-15 /FEN \"W:W21-32:B1-10,12,15\"/ 23-19"), ["11-15 23-19"]);
}

#[test]
fn a_transcript_may_have_a_name_or_labels() {
    for name in ["Parallel", "Tiger (with c3), No-Kung", "= Old 14th", "虎"] {
        let record = only(&format!("F5d6  {name}"));
        assert_eq!(record.game.plies(), 2);
        assert_eq!(record.tags.others, [("Opening".into(), name.replace("= ", ""))]);
    }
    assert!(read("f5d6 oops c3")[0].contains("cannot read 'oops'"));
    let labels = "Black: Ann\nWhite: Bo\nYear: 2024\nBlack disks: 20\nWhite disks: 44\nNotes: f5d6";
    for text in [format!("f5\n{labels}\nd3\n"), format!("{labels}\nf5\nBlack: Cy\nd3\n")] {
        assert_eq!(read(&text), ["f5", "d3"]);
        let Tags { names, date, result, .. } = records(&text).remove(0).unwrap().tags;
        assert_eq!([names.black, names.white, date], ["Ann", "Bo", "2024.??.??"]);
        assert_eq!(result, Some(Decision::Win(Color::White)));
    }
}

#[test]
fn pasted_moves_need_neither_tags_nor_numbers() {
    for text in [
        "32-28 19-23 (18-23 38-32) 28x19 14x23",
        "32-28 19-23\n(18-23 {or so})\n28x19 14x23",
        "32-28 19-23\n28x19 14x23 *",
        r#"[Event "a"]\n[Site "b"]\n\n1. 32-28 19-23 2. 28x19 14x23 2-0\n\n"#,
        "1. 32 - 28 19–23 2. 28:19 14 x 23",
    ] {
        assert_eq!(read(text), ["32-28 19-23 28x19 14x23"], "{text}");
    }
    assert_eq!(read("f5 d6 (f6) c3\nf5 f6 (Diagonal)\nd3 c3"), ["f5 d6 c3", "f5 f6", "d3 c3"]);
}

#[test]
fn tags_are_written_as_pdn_3_wants_them() {
    let text = written("a.pdn", &only("[time \"1\"]\n[Site \"C:\\\"]\n1. 11-15 1-0"));
    assert!(
        text.contains("[Site \"C:\\\\ \"]") && text.ends_with("[Time \"1\"]\n\n1. 11-15 *\n\n")
    );
    assert_eq!(only(&text).tags.site, "C:\\");
}

/// Writes one game, choosing at random among the spellings of each part.
struct Scribe {
    random: Random,
    game: Box<dyn Game>,
    /// Whether squares are algebraic, with a1 at the first mover's left.
    is_algebraic: bool,
}

impl Scribe {
    fn pick<'a>(&mut self, choices: &[&'a str]) -> &'a str {
        choices.choose(&mut self.random).unwrap()
    }

    /// The row and column of a square, from the top left.
    fn place(&self, square: u8) -> (usize, usize) {
        let (variant, size) = (self.game.variant(), self.game.variant().board_size());
        let mut places = (0..size * size).map(|at| (at / size, at % size));
        places.find(|&(row, column)| variant.square_at(row, column) == Some(square)).unwrap()
    }

    fn square(&self, square: u8) -> String {
        if !self.is_algebraic {
            return square.to_string();
        }
        let ((row, column), last) = (self.place(square), self.game.variant().board_size() - 1);
        let is_turned = self.game.variant().start().turn == Color::Black;
        let (row, column) = if is_turned { (row, last - column) } else { (last - row, column) };
        format!("{}{}", char::from(b'a' + column as u8), row + 1)
    }

    /// Every landing square of a legal move. A capture is found by trying each square in turn.
    fn whole_route(&self, action: &Action) -> Vec<u8> {
        let Action::Travel { route, victims, .. } = action else { return Vec::new() };
        let mut route = route.clone();
        while route.len() <= victims.len() {
            let places = (1..route.len()).flat_map(|at| (1..=50).map(move |square| (at, square)));
            let mut longer = places.map(|(at, it)| [&route[..at], &[it], &route[at..]].concat());
            let is_legal = |route: &Vec<u8>| {
                let action = Action::travel(route.clone(), victims.clone());
                self.game.duplicate().play_one(None, &action).is_ok()
            };
            route = longer.find(is_legal).unwrap();
        }
        route
    }

    fn spell(&mut self, action: &Action) -> String {
        let Action::Travel { route: shortest, victims, .. } = action else {
            let pass = self.pick(&["-", "--", "pass", "PA"]);
            return if *action == Action::Pass { pass.into() } else { action.to_string() };
        };
        let mut route = self.whole_route(action);
        let style = self.pick(&["whole", "hops", "partial"]);
        while style == "partial" && route.len() > shortest.len() && self.random.random() {
            route.remove(self.random.random_range(1..route.len() - 1));
        }
        let squares: Vec<_> = route.into_iter().map(|square| self.square(square)).collect();
        let sign = if victims.is_empty() { "-" } else { self.pick(&["x", ":", "-"]) };
        let hops = squares.windows(2).map(|hop| hop.join(sign));
        if style == "hops" { joined(hops, " ") } else { squares.join(sign) }
    }

    /// The text, and the game that it holds.
    fn write(mut self, plies: usize) -> (String, GameRecord) {
        let variant = self.game.variant();
        let result = self.pick(&["*", "1-0", "0-2", "4-6", "1+ - 1-", "1/2-1/2"]);
        let mut text = match self.pick(&["type", "name", "set-up"]) {
            "type" => format!("[GameType \"{}\"]\n", variant.spec().game_type),
            "set-up" if variant.is_draughts() && !self.is_algebraic => {
                format!("[Variant \"{variant}\"]\n/FEN \"{}\"/\n", self.game.board_text())
            }
            _ => format!("[Variant \"{}\"]\n", variant.name().to_uppercase()),
        };
        text.insert_str(0, &format!("[Result \"{result}\"]\n"));
        let has_numbers = self.random.random();
        for ply in 0..plies {
            let Some(action) = self.game.legal().choose(&mut self.random).cloned() else { break };
            if has_numbers && ply % 2 == 0 {
                text += &(ply / 2 + 1).to_string();
                text += self.pick(&[".", ". "]);
            }
            text += &self.spell(&action);
            text += self.pick(&["", "", "", "*", "!", "?!", "(!)"]);
            text += self.pick(&[" ", " ", "\n", " {a * b} ", " $7 ", " (9-13 (f5) *) ", " % c\n"]);
            self.game.play_one(None, &action).unwrap();
        }
        (text + result + "\n", GameRecord { game: self.game, tags: Tags::default() })
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn random_games_come_back_from_any_spelling(
        variant in prop::sample::select(&Variant::ALL[..]),
        (seed, is_algebraic, plies) in (any::<u64>(), any::<bool>(), 2..120_usize),
    ) {
        let (random, game) = (generator(Some(seed)), variant.game(Goal::Win));
        let (text, record) = Scribe { random, game, is_algebraic }.write(plies);
        let moves = joined(record.game.history(), " ");
        let file = format!("{GGF}\n{text}f5d6 Perpendicular\nBlack: Ann\n{text}");
        prop_assert_eq!(read(&file), ["d3", &moves, "f5 d6", &moves], "{}", file);
    }
}
