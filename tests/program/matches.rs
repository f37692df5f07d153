//! `negaply match`, with real processes.

use std::fs;
use std::process::Command;

use serde_json::Value;

use crate::dialects::dxp::listener;
use crate::folder::Folder;
use crate::support::{replies, stdout_of};

const PAIR: &str = "--engine 'name=deep level=3' --engine 'name=dice level=random'";

impl Folder {
    fn command(&self, arguments: &str) -> Command {
        self.negaply(&format!("match {arguments}"))
    }

    /// The last line of a match that must succeed.
    fn standing(&self, arguments: &str) -> Value {
        self.json(&format!("match {arguments}")).pop().unwrap()
    }

    fn assert_refuses(&self, arguments: &str, cause: &str) {
        self.assert_fails(&format!("match {arguments}"), cause);
    }
}

/// What repeats from run to run.
fn untimed(mut standing: Value) -> Value {
    for engine in standing["engines"].as_array_mut().unwrap() {
        assert!(engine["cpu_seconds"].take().is_number());
    }
    standing
}

#[test]
fn every_game_is_played_to_the_result_that_is_recorded() {
    for game in ["othello", "checkers", "international"] {
        for losing in ["", "losing"] {
            let (folder, flag) = (Folder::new(), losing.replace("losing", "--losing"));
            let arguments = format!("--game {game} {flag} {PAIR} --games 6 --seed 1");
            let standing = folder.standing(&format!("{arguments} --journal j --out games.txt"));
            assert!(standing["engines"][0]["elo"].as_f64().unwrap() > 0.0, "{standing}");
            let (journal, games) = (folder.read("j"), folder.read("games.txt"));
            assert_eq!((journal.lines().count(), games.lines().count()), (7, 6));
            for (entry, moves) in journal.lines().skip(1).zip(games.lines()) {
                let entry: Value = serde_json::from_str(entry).unwrap();
                let [result, detail] = ["result", "detail"].map(|key| entry[key].as_str().unwrap());
                let status = &replies(format!("newgame {game} {losing}\nplay {moves}\nstatus"))[2];
                assert_eq!(status.replace(" wins", ""), format!("= {result} ({detail})"));
            }
        }
    }
}

#[test]
fn merged_shards_equal_one_run() {
    let folder = Folder::new();
    let play = format!("--game othello {PAIR} --engine level=1 --games 5 --seed 3");
    let whole = folder.standing(&format!("{play} --out whole.txt"));
    assert_eq!(whole["games"], 15);
    folder.standing(&format!("{play} --shard 1/2 --journal one --concurrency 2"));
    folder.standing(&format!("{play} --shard 2/2 --journal two"));
    assert_eq!(untimed(folder.standing("--merge two one --out merged.txt")), untimed(whole));
    assert_eq!(folder.read("merged.txt"), folder.read("whole.txt"));

    let part = stdout_of(&mut folder.command("--merge two"), "");
    assert!(part.starts_with("othello, 7 of 15 games, seed 3\n"), "{part}");
    folder.write("other", folder.read("two").replace("\"seed\":3", "\"seed\":4"));
    folder.assert_refuses("--merge one other", "other is not from the same match as one");
    folder.assert_refuses("--merge one two one", "is in both one and one");
    folder.assert_refuses("--merge one whole.txt", "cannot read the journal whole.txt");
}

#[test]
fn a_torn_match_resumes_with_its_random_seed() {
    let folder = Folder::new();
    let play = format!("--game checkers {PAIR} --journal j --out games.txt");
    let whole = untimed(folder.standing(&format!("{play} --games 6")));
    let (journal, games) = (folder.read("j"), folder.read("games.txt"));
    for (more, cause) in [
        ("--games 6", "the journal j exists: add --resume"),
        ("--games 6 --resume --losing", "another match: it has losing false, and not true"),
        ("--games 6 --resume --time 1", "another match: it has engines"),
        ("--games 6 --resume --shard 1/2", "is of shard 1/1"),
        ("--games 4 --resume", "is of 6 games"),
    ] {
        folder.assert_refuses(&format!("{play} {more}"), cause);
    }
    assert_eq!(folder.read("j"), journal);

    folder.write("j", &journal[..journal.find("{\"number\":4").unwrap() + 30]);
    folder.write("games.txt", &games[..20]);
    assert_eq!(untimed(folder.standing(&format!("{play} --games 6 --resume"))), whole);
    assert_eq!(folder.read("games.txt"), games);

    folder.standing(&format!("{play} --games 8 --resume"));
    let extended = folder.standing("--merge j");
    assert_eq!([&extended["games"], &extended["planned"]], [8, 8]);
}

#[test]
fn an_sprt_ends_the_match_and_stays_decided() {
    let folder = Folder::new();
    let play =
        format!("--game othello {PAIR} --games 999 --seed 1 --sprt -9,99 --journal j --resume");
    let standing = folder.standing(&play);
    assert_eq!(standing["sprt"]["accepted"], "H1");
    assert!(standing["games"].as_u64().unwrap() < 100);
    assert_eq!(folder.standing(&play), standing);
}

#[test]
fn a_gauntlet_has_a_cross_table() {
    let play = format!("--game othello {PAIR} --engine level=1 --gauntlet --games 2");
    let report = stdout_of(&mut Folder::new().command(&play), "");
    let last_row: Vec<_> = report.lines().last().unwrap().split_whitespace().collect();
    assert!(matches!(last_row[..], ["engine3", _, _, _, "-", "-"]), "{report}");
}

#[test]
fn each_opening_of_a_file_is_played_with_both_colours() {
    let folder = Folder::new();
    folder.write("openings", "# two\nW:W21,K22:B1,K2\n11-15 22-18\n");
    folder.standing(&format!("--game checkers {PAIR} --games 4 --openings openings --out g.txt"));
    for start in ["W:W21,K22:B1,K2;2", "11-15 22-18 15x22 "] {
        assert_eq!(folder.read("g.txt").lines().filter(|game| game.starts_with(start)).count(), 2);
    }
}

#[test]
fn bad_input_is_named_before_any_game_or_file() {
    let folder = Folder::new();
    folder.write("bad.txt", "f5\n\nf5f5\n");
    for (more, cause) in [
        ("", "at least two engines"),
        ("--engine cmd=no-such-engine", "engine 'engine2' cannot play: cannot run no-such-engine"),
        ("--engine dir=nowhere", "no folder nowhere"),
        ("--engine 'name=b set.hush=1'", "engine 'b' cannot play: it refused 'set hush 1'"),
        ("--engine level=0", "unknown level '0'"),
        ("--engine protocol=dxp", "DXP"),
        ("--engine level=1 --openings bad.txt", "bad.txt: line 3: "),
        ("--engine level=1 --openings none", "cannot read the openings in none"),
        ("--engine level=1 --openings bad.txt --out ./bad.txt", "a file of its own"),
        ("--engine level=1 --out games.doc", "must end in .pgn"),
        ("--engine level=1 --engine level=2 --sprt 0,5", "an SPRT compares two engines"),
    ] {
        let play = "--game othello --games 2 --journal j --engine level=1";
        folder.assert_refuses(&format!("{play} {more}"), cause);
    }
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[cfg(target_os = "linux")]
mod faults {
    use std::io::{BufRead, BufReader};
    use std::os::unix::process::CommandExt;

    use rustix::process::{Pid, Signal, kill_process_group};
    use serde_json::json;

    use super::*;
    use crate::support::await_that;

    fn against(fault: &str, more: &str) -> String {
        let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/engines/faulty.sh");
        let faulty = format!("name=faulty protocol=gtp cmd=\"sh '{script}' {fault}\" {more}");
        format!("--game othello --engine level=1 --engine {}", shlex::try_quote(&faulty).unwrap())
    }

    /// Returns how often the faulty engine was started.
    fn await_no_survivor(folder: &Folder) -> usize {
        let pids = folder.read("pids");
        for pid in pids.split_whitespace() {
            let stat = || fs::read_to_string(format!("/proc/{pid}/stat"));
            await_that(|| stat().map_or(true, |stat| stat.contains(") Z ")));
        }
        pids.lines().count()
    }

    #[test]
    fn a_fault_loses_the_game_and_the_engine_is_restarted() {
        for (fault, time, counts, starts, detail) in [
            ("crash", "", [0, 0, 2], 2, "status: 3); its last words on stderr: out of cheese"),
            ("flood", "", [0, 0, 2], 2, "a line without end"),
            ("illegal", "", [0, 2, 0], 2, "illegal move a1"),
            ("refuse", "", [0, 2, 0], 2, "it refused 'genmove"),
            ("stall", "time=1+0", [2, 0, 0], 2, "in time"),
            ("chatter", "time=1", [2, 0, 0], 2, "in time"),
            ("resign", "", [0, 0, 0], 1, "resigns"),
        ] {
            let folder = Folder::new();
            folder.write("openings", "f5");
            let play = against(fault, time) + " --games 2 --openings openings --journal j";
            let row = &folder.standing(&play)["engines"][1];
            let faults = ["time_losses", "illegal_moves", "crashes"].map(|key| &row[key]);
            assert_eq!((json!(faults), &row["losses"]), (json!(counts), &json!(2)), "{fault}");
            assert!(folder.read("j").contains(detail), "{}", folder.read("j"));
            assert_eq!(await_no_survivor(&folder), starts, "{fault}");
        }
    }

    #[test]
    fn an_engine_that_never_answers_is_named() {
        let folder = Folder::new();
        let mute = against("mute", "").replace("--engine level=1", "");
        let play = mute + " --engine level=1 --games 2 --stall 0.5";
        folder.assert_refuses(&play, "'faulty' cannot play: it did not answer in time");
        await_no_survivor(&folder);
    }

    #[test]
    fn a_signal_to_the_group_gives_the_standing_and_no_forfeit() {
        for signal in [Signal::INT, Signal::TERM] {
            let folder = Folder::new();
            let mut command = folder.command(&(against("stall", "") + " --games 2 --journal j"));
            let child = command.process_group(0).spawn().unwrap();
            await_that(|| !folder.read("thinking").is_empty());
            kill_process_group(Pid::from_child(&child), signal).unwrap();
            let output = child.wait_with_output().unwrap();
            assert_eq!(output.status.code(), Some(1));
            assert!(output.stdout.starts_with(b"othello, 0 of 2 games"));
            assert!(output.stderr.starts_with(b"negaply: interrupted; --resume"));
            assert_eq!((folder.read("j").lines().count(), await_no_survivor(&folder)), (1, 1));
        }
    }

    #[test]
    fn a_closed_stdout_ends_the_match() {
        let folder = Folder::new();
        let play = against("resign", "") + " --games 9999999 --concurrency 2";
        let mut child = folder.command(&play).spawn().unwrap();
        let first = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        assert!(first.ends_with("resigns)"), "{first}");
        let output = child.wait_with_output().unwrap();
        assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
        await_no_survivor(&folder);
    }
}

#[test]
fn every_dialect_of_this_program_plays_a_match() {
    let (_follower, address) = listener("--level 2");
    for (game, spec) in [
        ("othello", "protocol=gtp time=1/600 cmd=\"NEGAPLY -l 2\""),
        ("othello", "protocol=nboard level=2"),
        ("checkers", "protocol=hub level=2"),
        ("international", "protocol=hub level=2 time=60+1"),
        ("international", &format!("protocol=dxp address={address} time=10/60")),
    ] {
        let spec = spec.replace("NEGAPLY", env!("CARGO_BIN_EXE_negaply"));
        let arguments = format!("--game {game} --engine '{spec}' --engine level=1 --games 2");
        let standing = Folder::new().standing(&arguments);
        assert_eq!(standing["games"], 2);
        for fault in ["time_losses", "illegal_moves", "crashes"] {
            assert_eq!(standing["engines"][0][fault], 0, "{spec}");
        }
    }
}
