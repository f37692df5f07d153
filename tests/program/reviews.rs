//! `negaply review`.

use crate::folder::Folder;
use crate::support::{ENDING, field, finish};

#[test]
fn the_losses_of_a_solved_ending_add_up_to_the_result() {
    let folder = Folder::new();
    let start = format!("setboard {ENDING}");
    let mut engine = folder.engine(&[&start, "set seed 3", "level random"]);
    let mut for_black: f64 = field(&engine.ask("solve"), "score").parse().unwrap();
    while !engine.ask("legal").is_empty() {
        engine.ask("genmove");
    }
    engine.ask("save game.ggf");
    for ply in folder.json("review game.ggf --level 8") {
        let sign = if ply["color"] == "black" { 1.0 } else { -1.0 };
        for_black -= sign * ply["loss"].as_f64().unwrap();
        assert_eq!((&ply["exact"], ply["score"].as_f64()), (&true.into(), Some(sign * for_black)));
    }
    let margin = format!("{}+{}", if for_black > 0.0 { 'B' } else { 'W' }, for_black.abs());
    assert_eq!(engine.ask("final_score"), margin);
}

#[test]
fn a_blunder_is_summed_up_and_drawn_and_names_stay_text() {
    let folder = Folder::new();
    folder.write(
        "game.pdn",
        "[White \"<script>&\"]\n1. 32-28 17-22 2. 28x17 11x22 3. 31-27 22x31 4. 37-32 *",
    );
    folder.write(
        "short.pdn",
        "[White \"<script>&\"]\n1. 32-28 19-24 2. 28-23 18x29 3. 34x23 24-29 *",
    );
    folder.assert_fails("review game.pdn", "move 7: illegal move 37-32");
    let table = folder.run("review short.pdn --level 6 --html page.html");
    assert!(table.contains("ply 6: 24-29 lost"), "{table}");
    let page = folder.read("page.html");
    assert!(page.contains("\\u003cscript>& (white)") && !page.contains("<script>"));
}

#[test]
fn mirrored_moves_and_a_first_repetition_lose_nothing() {
    let folder = Folder::new();
    folder.write("first.txt", "f5\nd3\nc4\ne6\n");
    let losses = |arguments: &str| -> Vec<f64> {
        folder.json(arguments).iter().map(|ply| ply["loss"].as_f64().unwrap()).collect()
    };
    assert_eq!(losses("review first.txt --all --level 7"), [0.0; 4]);
    // Black is two kings up. Its fourth move lets White bring the first position about a third time.
    folder.write(
        "kings.txt",
        format!("B:WK32,K29:BK1,K2,K3,K4;{}", "1-5 32-28 5-1 28-32 ".repeat(2)),
    );
    let losses = losses("review kings.txt --level 4");
    assert!(losses[2] < 0.5 && losses[4] < 0.5 && losses[6] > 1.5, "{losses:?}");
}

#[test]
fn a_review_goes_into_its_own_file_and_replaces_only_an_earlier_one() {
    let folder = Folder::new();
    for (name, text) in [
        (
            "a.pgn",
            "1. f5 {First.} *\n1. e6 {Mine.} f4 2. e3 f6 3. g5 d6 4. e7 f5 (4... f7) 5. c5 *\n1. d3 *",
        ),
        (
            "a.sgf",
            "(;GM[2];B[fe]C[First.])(;GM[2];B[ef]C[Mine.];W[fd];B[ec];W[ff];B[ge];W[df];B[eg](;W[fe];B[ce])(;W[fg]))(;GM[2];B[dc])",
        ),
    ] {
        folder.write(name, text);
        let review = || {
            let arguments = format!("review {name} --number 2 --level 4 --out {name}");
            assert!(finish(&mut folder.negaply(&arguments), "").status.success());
            folder.read(name)
        };
        let first = review();
        assert_eq!((review(), &*folder.read(&format!("{name}.1.bak"))), (first, text));
        assert_eq!(folder.json(&format!("convert {name} {name}.pgn"))[0]["games"], 3);
        let all = folder.read(&format!("{name}.pgn")).replace('\n', " ");
        for part in [
            "{First.}",
            "{Mine.}",
            "f5??",
            "(4... f7)",
            "negaply: -64.00, which loses",
            "lost for good with",
        ] {
            assert!(all.contains(part), "{part}\n{all}");
        }
    }
    folder.assert_fails("review a.pgn --out a.txt", "only .pgn, .sgf and .pdn");
    folder.assert_fails("review a.pgn --out a.pdn", "cannot hold othello");
}

#[test]
fn a_tournament_goes_on_past_a_bad_game_and_sums_up_its_players() {
    let folder = Folder::new();
    let game = |moves| format!("[Black \"Ann\"]\n[White \"Bo\"]\n1. {moves} *\n");
    let games = ["f5 d6", "a1", "e6 f4 e3 f6 g5 d6 e7 f5 c5"].map(game).concat();
    let run = |more: &str| {
        finish(&mut folder.negaply(&format!("review - --all --level 3 {more}")), &*games)
    };
    let output = run("--threads 3 --out all.pgn");
    let (table, stderr) =
        (String::from_utf8_lossy(&output.stdout), String::from_utf8_lossy(&output.stderr));
    assert!(
        output.status.code() == Some(1) && stderr.contains("game 2 of stdin: move 1"),
        "{stderr}"
    );
    let last: Vec<_> = table.lines().last().unwrap().split_whitespace().collect();
    assert_eq!((last[0], last[5]), ("2", "Bo"), "{table}");
    assert_eq!(folder.read("all.pgn").matches("reviewed at level 3").count(), 2);
    let objects = run("--json --threads 1").stdout;
    assert_eq!(String::from_utf8_lossy(&objects).matches("\"game\":3").count(), 9);
    assert_eq!(objects, run("--json --threads 2").stdout);
}

#[cfg(target_os = "linux")]
#[test]
fn an_interrupted_tournament_keeps_what_is_finished_and_every_game() {
    use rustix::process::{Pid, Signal, kill_process};

    let folder = Folder::new();
    let endless = format!(
        "[FEN \"{ENDING}\"]\n1. MOVE *\n[Event \"long\"]\n1. f5 d6 *\n[Event \"last\"]\n1. d3 *\n"
    );
    let legal = folder.engine(&[&format!("setboard {ENDING}")]).ask("legal");
    folder.write("a.pgn", endless.replace("MOVE", &legal[..2]));
    let mut command = folder.negaply("review a.pgn --all --level 60 --json --out a.pgn");
    let mut review = crate::support::Conversation::start(&mut command);
    assert!(review.line().contains("\"game\":1"));
    kill_process(Pid::from_child(&review.child), Signal::INT).unwrap();
    assert_eq!(review.child.wait().unwrap().code(), Some(1));
    let kept = folder.read("a.pgn");
    assert!(kept.matches("reviewed at").count() == 1 && kept.contains("1. f5 d6 *"), "{kept}");
    assert!(kept.contains("1. d3 *"), "{kept}");
}
