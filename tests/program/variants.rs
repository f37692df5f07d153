//! The further kinds of draughts, in commands, files and Hub. `rules.rs` has their perft.

use crate::folder::Folder;
use crate::support::{negaply, stdout_of};

const GAMES: [&str; 7] =
    ["russian", "brazilian", "italian", "frisian", "frysk", "killer", "breakthrough"];

#[test]
fn russian_squares_are_algebraic() {
    let folder = Folder::new();
    let mut engine = folder.engine(&["newgame russian", "play c3-d4 f6-e5"]);
    assert_eq!(engine.ask("legal"), "d4xf6");
    assert!(engine.refusal("play a3-b4").contains("a3-b4"));
    engine.ask("play d4:f6");
    engine.ask("save game.pdn");
    assert!(folder.read("game.pdn").contains("2. d4:f6"));
    engine.ask("setboard W:W22,K29:B18,4");
    assert_eq!(engine.ask("getboard"), "W:Wc3,Ka1:Bh8,d4");
}

#[test]
fn each_game_beats_its_classic_evaluation_and_comes_back_from_each_format() {
    let folder = Folder::new();
    for game in GAMES {
        let engines = "--engine 'name=trained level=3' --engine 'level=3 set.eval=classic'";
        let report = folder
            .json(&format!("match --game {game} {engines} --games 20 --seed 1 --out {game}.pdn"));
        let rows = report[report.len() - 1]["engines"].as_array().unwrap();
        let trained = rows.iter().find(|row| row["name"] == "trained").unwrap();
        assert!(trained["wins"].as_u64() > trained["losses"].as_u64(), "{game}");

        folder.run(&format!("convert {game}.pdn {game}.txt"));
        let states = ["pdn", "txt"].map(|format| {
            let mut engine = folder.engine(&[&format!("load {game}.{format} 20")]);
            [engine.ask("showboard"), engine.ask("history")]
        });
        assert!(states[0] == states[1] && states[0][0].starts_with(game), "{states:?}");
    }
}

#[test]
fn a_record_that_names_no_game_is_told_by_its_moves_or_refused() {
    let folder = Folder::new();
    let game_of = |before: &str, moves: &str| {
        folder.write("game.pdn", moves);
        let board = folder.engine(&[before, "load game.pdn"]).ask("showboard");
        board.split(|c: char| !c.is_alphabetic()).next().unwrap().to_owned()
    };
    assert_eq!(game_of("newgame frisian", "1. 32-28 19-23 *"), "international");
    assert_eq!(game_of("newgame", "1. c3-d4 f6-e5 2. d4:f6 *"), "russian");
    assert_eq!(game_of("newgame brazilian", "1. c3-d4 f6-e5 2. d4xf6 *"), "brazilian");
    folder.assert_fails("convert game.pdn out.pdn", "it could be russian or brazilian");
    folder.run("convert game.pdn out.pdn --game brazilian");
    assert!(folder.read("out.pdn").contains("[GameType \"26\"]"));
    for bare in ["1. a3b4 b6a5", "a3b4 b6a5", "[Event \"Cup\"]\n1. a3b4 b6a5 *"] {
        folder.write("bare.pdn", bare);
        folder.run("convert bare.pdn out.pdn --game russian");
        assert!(folder.read("out.pdn").contains("1. a3-b4 b6-a5"), "{bare}");
    }
}

#[test]
fn hub_numbers_the_russian_squares_in_either_way() {
    for (numbering, done) in [("lidraughts", "22x15x18"), ("pydraughts", "10x19x14")] {
        let script = format!(
            "hub\nset-param name=variant value=russian\nset-param name=numbering value={numbering}\n\
             pos pos=WeeebeeeeeeeeeeeeebeeeweeeeeeWeee\nlevel depth=2\ngo think\n"
        );
        assert!(stdout_of(&mut negaply(), script).contains(&format!("done move={done}")));
    }
}
