//! `negaply analyze` and `negaply games`.

use serde_json::{Value, json};

use crate::folder::Folder;
use crate::support::{ENDING, field, finish};

#[test]
fn each_result_is_that_of_a_new_engine_whatever_the_order_and_the_threads() {
    let folder = Folder::new();
    let game = "f5d6c3d3c4f4f6f3e6e7d7g6f8f7g5h6";
    let mut lines: Vec<_> = (1..=16).map(|plies| &game[..2 * plies]).cycle().take(150).collect();
    lines.extend(["11-15 23-19", "32-28 19-23 28x19", ENDING]);
    let results = |lines: &[&str], threads: u32| -> Vec<Value> {
        folder.write("list.txt", lines.join("\n"));
        let rows = folder.json(&format!("analyze list.txt --level 5 --threads {threads}"));
        assert!(rows.iter().zip(1..).all(|(row, number)| row["number"] == number));
        rows.iter().map(|row| json!([row["move"], row["score"], row["nodes"], row["pv"]])).collect()
    };
    let forwards = results(&lines, 1);
    lines.reverse();
    assert!(forwards.len() == 153 && results(&lines, 3).iter().rev().eq(&forwards));
    let hint = folder.engine(&["set hash 2", "level 5", "play f5d6c3"]).ask("hint");
    assert_eq!(forwards[2][2].to_string(), field(&hint, "nodes"));
}

#[test]
fn best_moves_finished_games_and_bad_lines_are_all_answered() {
    let folder = Folder::new();
    let input = format!("{ENDING}\nf5f5\ne6f4e3f6g5d6e7f5c5\n");
    let output = finish(&mut folder.negaply("analyze - --level 14 --best 2 --json"), input);
    let rows: Vec<Value> =
        serde_json::Deserializer::from_slice(&output.stdout).into_iter().flatten().collect();
    let told: Vec<_> =
        rows.iter().map(|it| json!([it["number"], it["score"], it["exact"]])).collect();
    assert_eq!(told, [json!([1, -8.0, true]), json!([3, -64.0, true])]);
    assert_eq!((rows[0]["lines"].as_array().unwrap().len(), &rows[1]["move"]), (2, &Value::Null));
    assert!(
        output.status.code() == Some(1)
            && String::from_utf8_lossy(&output.stderr).contains("game 2 of stdin")
    );
    folder.assert_fails("analyze - --level easy", "must be a depth");
}

#[test]
fn games_are_found_in_any_orientation_and_counted_in_the_one_asked_for() {
    let folder = Folder::new();
    let game = |(name, moves, result)| {
        format!("[Black \"{name}\"]\n[Result \"{result}\"]\n1. {moves} *\n")
    };
    let games = [
        ("Zoë", "f5 d6 c3", "1-0"),
        ("Bo", "e6 f4 c3", "1/2-1/2"),
        ("Bo", "d3 c5 e6", "0-1"),
        ("Zoë", "f5 f6", "1-0"),
        ("Bo", "c4 e3", "*"),
    ];
    folder.write("a.pgn", games.map(game).concat());
    let found = |flags: &str| -> Value {
        folder
            .json(&format!("games a.pgn {flags}"))
            .iter()
            .map(|it| json!([it["number"], it["next"]]))
            .collect()
    };
    assert_eq!(found("--moves f5d6"), json!([[1, "c3"], [2, "c3"], [3, "c4"], [5, null]]));
    assert_eq!(found("--player ZOË --moves e6"), json!([[1, "f4"], [4, "f6"]]));
    let position = folder.engine(&["play f5d6"]).ask("getboard");
    assert_eq!(found(&format!("--position '{position}'")), found("--moves f5d6"));
    let table = folder.run("games a.pgn a.pgn --moves f5d6");
    let rows: Vec<_> =
        table.lines().rev().take(2).map(|it| it.split_whitespace().collect::<Vec<_>>()).collect();
    assert_eq!(rows, [["c4", "2", "0", "0", "2", "0.0%"], ["c3", "4", "2", "2", "0", "75.0%"]]);
    folder.write("a.pdn", "1. 11-15 23-19 1-0\n1. 32-28 *\n");
    assert_eq!(folder.json("games a.pdn --moves 11-15")[0]["next"], "23-19");
    folder.assert_fails("games a.pgn --moves a1", "illegal move a1");
}
