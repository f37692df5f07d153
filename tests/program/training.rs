//! `negaply selfplay`, `negaply train`, `negaply tune`, and the scripts around them.

use std::fs;

use crate::folder::Folder;
use crate::support::{Conversation, complaint_of, field};

const PLAY: &str = "selfplay --game checkers --classic --nodes 50 --games 30";

impl Folder {
    #[cfg(unix)]
    fn script(&self, name: &str, arguments: &str) -> String {
        let mut command =
            std::process::Command::new(format!("{}/scripts/{name}", env!("CARGO_MANIFEST_DIR")));
        command.current_dir(self.path()).args(arguments.split_whitespace());
        command.env("NEGAPLY", env!("CARGO_BIN_EXE_negaply")).env("HOME", self.path());
        command.env("NEGAPLY_HOME", self.path());
        let output = command.env("FIRST_GAMES", "4").output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }
}

#[test]
fn threads_shards_and_resuming_all_give_the_same_samples() {
    let folder = Folder::new();
    folder.run(&format!("{PLAY} --out whole"));
    let whole = folder.bytes("whole");

    folder.run(&format!("{PLAY} --threads 3 --out threaded"));
    folder.run(&format!("{PLAY} --shard 1/2 --out one"));
    folder.run(&format!("{PLAY} --shard 2/2 --out two"));
    folder.run("selfplay --merge two one two --out merged");
    folder.write("resumed", &whole[..whole.len() / 2]);
    folder.run(&format!("{PLAY} --resume --out resumed"));
    folder.write("power-cut", [&whole[..whole.len() / 2], &[0; 4096]].concat());
    folder.run(&format!("{PLAY} --resume --out power-cut"));
    for name in ["threaded", "merged", "resumed", "power-cut"] {
        assert!(folder.bytes(name) == whole, "{name}");
    }

    folder.run("train whole --out a");
    folder.run("train two one --out b");
    assert!(folder.bytes("a") == folder.bytes("b"));
}

#[test]
fn the_wrong_file_is_refused_by_name_and_left_alone() {
    let folder = Folder::new();
    folder.run(&format!("{PLAY} --out first"));
    folder.run("selfplay --game othello --losing --level 1 --solve 0 --games 1 --out other");
    let first = folder.bytes("first");
    folder.write("cut", &first[..first.len() - 1]);
    folder.write("notes", b"precious");
    folder.write("newer", "negaply samples 2 checkers win\n");
    for (arguments, complaint) in [
        (&*format!("{PLAY} --out first"), "first exists"),
        (&format!("{PLAY} --seed 2 --resume --out first"), "first: it is for the run seed=1"),
        (&format!("{PLAY} --resume --out notes"), "notes: it is not a negaply samples file"),
        ("selfplay --game othello --games 1 --weights first --out new", "first: it is not a"),
        ("selfplay --merge first other --out new", "other: it is for othello losing"),
        ("train first cut --out new", "cut: it is cut short"),
        ("train first other --out new", "other: it is for othello losing, not for checkers"),
        ("train missing --out new", "missing"),
        ("train first --out first", "first holds samples"),
        ("train first --out newer", "newer holds samples"),
        ("train . --out new", "not a regular file"),
        ("train first --out no/such/folder", "cannot write no/such/folder"),
    ] {
        let stderr = complaint_of(&mut folder.negaply(arguments));
        assert!(stderr.contains(complaint), "{arguments}: {stderr}");
    }
    assert!(folder.bytes("first") == first && folder.bytes("notes") == b"precious");
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 5);
}

#[test]
fn set_weights_changes_the_evaluation_of_their_game_only() {
    let folder = Folder::new();
    folder.run(&format!("{PLAY} --out samples"));
    folder.run("train samples --out mine");
    let engine = &mut Conversation::start(&mut folder.negaply(""));
    let opinion = |engine: &mut Conversation, game: &str| {
        engine.ask(&format!("newgame {game}"));
        engine.ask("hint").split(" time=").next().unwrap().to_owned()
    };
    engine.ask("level 5");
    engine.send("set weights mine");
    assert_eq!(
        engine.reply(),
        "? cannot use the weights mine: it is for checkers, not for othello"
    );

    let (othello, builtin) = (opinion(engine, "othello"), opinion(engine, "checkers"));
    engine.ask("set weights mine");
    let mine = opinion(engine, "checkers");
    assert_eq!(opinion(engine, "othello"), othello);
    assert_eq!(
        (opinion(engine, "checkers"), engine.ask("get weights")),
        (mine.clone(), "mine".into())
    );
    engine.ask("set eval classic");
    let classic = opinion(engine, "checkers");
    assert!(mine != builtin && classic != mine && classic != builtin);
}

#[test]
fn a_weights_file_carries_its_shape_and_its_calibration() {
    let folder = Folder::new();
    let description = |name: &str| -> serde_json::Value {
        serde_json::from_slice(folder.bytes(name).split(|&it| it == b'\n').nth(1).unwrap()).unwrap()
    };
    // Worse weights would order the moves so badly that calibrating took minutes.
    folder.run("selfplay --game othello --level 1 --solve 0 --games 100 --out samples");
    folder.run("train samples --width 32 --hidden 48 --epochs 2 --out wide");
    folder.run("calibrate ranking samples --positions 10 --weights wide --out calibrated");
    let (wide, calibrated) = (description("wide"), description("calibrated"));
    assert_eq!((&calibrated["width"], &calibrated["hidden"]), (&32.into(), &48.into()));
    assert_ne!(wide["calibration"], calibrated["calibration"]);

    let opinion = |name: &str| {
        let weights = format!("set weights {name}");
        let line = folder.engine(&[&weights, "set algorithm minimax", "level 2"]).ask("hint");
        field(&line, "score").to_owned()
    };
    assert_eq!(opinion("wide"), opinion("calibrated"));
}

#[test]
fn tuning_by_nodes_is_repeatable_and_changes_the_search_but_not_the_evaluation() {
    let folder = Folder::new();
    for name in ["tuned", "again"] {
        folder.run(&format!("tune --game othello --pairs 30 --nodes 100 --threads 2 --out {name}"));
    }
    assert!(folder.bytes("tuned") == folder.bytes("again"));
    let hint = |name: &str, settings: [&str; 2]| {
        folder.engine(&[&format!("set weights {name}"), settings[0], settings[1]]).ask("hint")
    };
    let [usual, tuned] = ["builtin", "tuned"].map(|it| hint(it, ["play f5", "level 12"]));
    assert_ne!(field(&usual, "nodes"), field(&tuned, "nodes"));
    let [usual, tuned] =
        ["builtin", "tuned"].map(|it| hint(it, ["set algorithm minimax", "level 2"]));
    assert_eq!(field(&usual, "score"), field(&tuned, "score"));
}

#[cfg(unix)]
#[test]
fn the_training_script_goes_on_where_it_was_stopped() {
    let folder = Folder::new();
    folder.script("train-weights.sh", "checkers-losing straight 2");
    folder.script("train-weights.sh", "checkers-losing stopped 1");
    let samples = folder.bytes("straight/2.samples");
    folder.write("stopped/2.samples", &samples[..samples.len() / 2]);
    let output = folder.script("train-weights.sh", "checkers-losing stopped 2");
    assert!(output.starts_with("generation 2\n"));
    assert!(folder.bytes("stopped/2.weights") == folder.bytes("straight/2.weights"));
}

#[cfg(unix)]
#[test]
#[ignore = "needs GNU parallel"]
fn fanning_out_gives_the_result_of_one_run() {
    let folder = Folder::new();
    folder.run(&format!("{PLAY} --seed 3 --out whole"));
    for _ in 0..2 {
        folder.script("fan-out.sh", &format!("samples 3 {PLAY} --seed 3"));
        assert!(folder.bytes("samples/all.samples") == folder.bytes("whole"));
    }

    let games = "match --game othello --engine level=2 --engine level=1 --games 12 --seed 3";
    assert!(folder.script("fan-out.sh", &format!("games 2 {games}")).contains("+/-"));
    folder.run(&format!("{games} --out whole.txt"));
    folder.run("match --merge games/1.shard games/2.shard --out merged.txt");
    assert_eq!(folder.bytes("merged.txt"), folder.bytes("whole.txt"));
}
