//! `negaply solve` and `negaply calibrate`.

use serde_json::{Value, json};

use crate::support::{Conversation, ENDING, complaint_of, finish, negaply, stdout_of};

/// White's a1 flips b1 and ends the game 9 to 55. Black, to move, must pass first.
const LAST_MOVE: &str = "-XOOOOOOXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXOX";
const FINISHED: &str = "XXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXXO";

fn rows(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn results(arguments: &[&str], input: &str) -> Vec<Value> {
    let output = stdout_of(negaply().args(["solve", "-", "--json"]).args(arguments), input);
    rows(&output).iter().map(|row| json!([row["line"], row["move"], row["score"]])).collect()
}

#[test]
fn moves_passes_and_finished_games_are_solved_for_both_goals() {
    let input = format!(
        "% a title\r\n{LAST_MOVE} O; A1:-46;\r\n\r\n{LAST_MOVE} X % a remark\r{FINISHED} O;"
    );
    let expected = [json!([2, "a1", -46]), json!([4, "pass", 46]), json!([5, null, -62])];
    assert_eq!(results(&[], &input), expected);
    let losing = results(&["--losing"], &format!("{LAST_MOVE} O\n{FINISHED} O"));
    assert_eq!(losing, [json!([1, "a1", 46]), json!([2, null, 62])]);
}

#[test]
fn a_bad_line_is_named_and_the_others_are_solved() {
    let input = format!("junk\n{LAST_MOVE} O; A1:+2;\n{LAST_MOVE} O; A1:-46; D4:-50\n");
    let output = finish(negaply().args(["solve", "-", "--json"]), input);
    let stderr = String::from_utf8(output.stderr).unwrap();
    assert_eq!(
        (output.status.code(), rows(&String::from_utf8(output.stdout).unwrap()).len()),
        (Some(1), 2)
    );
    assert!(stderr.starts_with("line 1 of stdin: "), "{stderr}");
    assert!(stderr.contains("line 2 of stdin: a1 is listed with +2, but its score is -46"));
    assert!(stderr.contains("line 3 of stdin: d4 is listed, but is not legal"));
    assert!(stderr.ends_with("3 of the 3 lines of stdin failed\n"), "{stderr}");
    assert!(complaint_of(negaply().args(["solve", "missing.obf"])).contains("missing.obf"));
}

#[test]
fn all_moves_are_scored_on_request() {
    let solved = rows(&stdout_of(negaply().args(["solve", "-", "--json", "--all"]), ENDING));
    let moves = solved[0]["moves"].as_object().unwrap();
    let legal = stdout_of(&mut negaply(), format!("setboard {ENDING}\nlegal\n"));
    assert_eq!(moves.len(), legal.split_whitespace().count() - 2);
    assert_eq!(moves.values().map(Value::as_i64).max().unwrap(), solved[0]["score"].as_i64());
    assert_eq!(results(&["--threads", "3"], ENDING)[0][2], solved[0]["score"]);
}

#[test]
fn who_wins_is_proven_as_the_margin_has_it() {
    let mut engine = Conversation::start(&mut negaply());
    let mut positions = format!("{FINISHED} O\n{LAST_MOVE} X\n");
    for seed in 0..60 {
        for command in ["newgame", &format!("set seed {seed}"), "level random"] {
            engine.ask(command);
        }
        (0..44 + seed % 14).for_each(|_| _ = engine.ask("genmove"));
        positions.extend([engine.ask("getboard"), "\n".into()]);
    }
    let solved =
        |flag| rows(&stdout_of(negaply().args(["solve", "-", "--json", flag]), &*positions));
    for (quick, all) in solved("--wld").iter().zip(solved("--all")) {
        let sign = |score: &Value| score.as_i64().unwrap().signum();
        let result = ["loss", "draw", "win"][(sign(&all["score"]) + 1) as usize];
        assert!(quick["result"] == result && quick.get("score").is_none(), "{quick} {all}");
        let own = quick["move"].as_str().map_or(&all["score"], |mv| &all["moves"][mv]);
        assert_eq!(sign(own), sign(&all["score"]), "{quick} {all}");
    }
    let wrong = finish(negaply().args(["solve", "-", "--wld"]), format!("{LAST_MOVE} O; A1:+2;"));
    assert!(String::from_utf8_lossy(&wrong.stderr).contains("its score is a loss"));
}

#[test]
fn draughts_is_solved_and_a_time_limit_claims_no_proof() {
    let solved = |arguments: &[&str], input: &str| {
        let output = stdout_of(negaply().args(["solve", "-", "--json"]).args(arguments), input);
        rows(&output).iter().map(|row| row["result"].clone()).collect::<Vec<_>>()
    };
    assert_eq!(solved(&["--game", "checkers"], "B:W14:B9\nB:W14:B\n"), ["win", "loss"]);
    let start = "---------------------------OX------XO--------------------------- X; F5:+20;";
    assert_eq!(solved(&["--time", "0.01"], start), [Value::Null]);
}

#[test]
fn calibration_finds_that_replies_cost_and_needs_enough_games() {
    let folder = tempfile::tempdir().unwrap();
    let run = |arguments: &str| {
        let mut command = negaply();
        command.current_dir(folder.path()).args(arguments.split_whitespace());
        command
    };
    stdout_of(&mut run("selfplay --game othello --level 1 --solve 0 --games 12 --out games"), "");
    let weights = stdout_of(&mut run("calibrate ranking games --positions 10"), "");
    assert!(weights.starts_with("([-") && weights.lines().count() == 3, "{weights}");
    assert!(complaint_of(&mut run("calibrate deviations games")).contains("games for only 12"));
}
