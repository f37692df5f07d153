//! The native protocol.

use crate::support::{Conversation, GAMES, field, negaply, replies, stdout_of};

/// Takes back the move that `reply` gave, and looks for it among the legal ones.
fn is_legal(engine: &mut Conversation, reply: &str) -> bool {
    engine.ask("undo");
    engine.ask("legal").split(' ').any(|mv| format!("= {mv}") == reply)
}

#[test]
fn a_script_gets_every_answer_with_or_without_quit() {
    for (ending, count) in [("", 4), ("\nquit\nname\n", 5)] {
        let replies = replies(format!("level 5\ngenmove\n\n# nothing\ngenmove\nhistory{ending}"));
        assert_eq!(replies.len(), count);
        assert_eq!(replies[3], format!("{}{}", replies[1], &replies[2][1..]));
    }
}

#[test]
fn a_failed_command_names_its_cause_and_changes_nothing() {
    let mut engine = Conversation::start(&mut negaply());
    engine.ask("play f5 d6");
    engine.ask("undo");
    for (command, cause) in [
        ("play d6 c3 a1", "move 3 of the list: illegal move a1: it flips no black disc"),
        ("play e4", "the square is taken"),
        ("play pass", "white can place a disc"),
        ("play black c3", "it is white's turn"),
        ("play w", "no move"),
        ("play 11-15", "the game is Othello"),
        ("genmove b", "it is white's turn"),
        ("genmove red", "'red' is not a colour"),
        ("undo 2", "there is only 1 move to undo"),
        ("redo 2", "there is only 1 move to redo"),
        ("hint 0", "'0' is not a whole number"),
        ("perft 129", "from 0 to 128"),
        ("newgame draughts", "checkers (English, 8x8) or international (10x10)"),
        ("newgame checkers othello", "name one game"),
        ("boardsize 19", "unacceptable size"),
        ("final_score", "not over"),
        ("level 0", "from 1 to 128"),
        ("time left black nan", "'nan'"),
        ("set hash 99999999999999", "cannot allocate"),
        ("set colour red", "unknown option 'colour'"),
        ("legal moves", "usage: legal"),
        ("go", "needs negaply -edax"),
        ("d6", "put play before a move"),
    ] {
        engine.send(command);
        let reply = engine.reply();
        assert!(reply.starts_with('?') && reply.contains(cause), "{command}: {reply}");
    }
    engine.ask("redo");
    assert_eq!((engine.ask("history"), engine.ask("get hash")), ("f5 d6".into(), "64".into()));
}

#[test]
fn bad_bytes_and_huge_lines_cost_one_short_error() {
    let (long, huge) = ("x".repeat(5000), "f5".repeat(2_000_000));
    let script = [b"play \xff\xfe\n", format!("{long}\n4 play {huge}\nname").as_bytes()].concat();
    let replies = replies(script);
    assert!(replies[..3].iter().all(|reply| reply.starts_with('?') && reply.len() < 1000));
    assert_eq!(replies[2..], ["?4 the line is longer than 1048576 bytes", "= negaply"]);
}

#[test]
fn newgame_keeps_the_settings_and_when_bare_the_goal() {
    let wipe_out = "play e6f4e3f6g5d6e7f5c5\nstatus";
    let replies = replies(format!(
        "level 3\ntime 40/2:00\nnewgame reversi LOSING\nnewgame\n{wipe_out}\nlevel\ntime\n\
         newgame othello\n{wipe_out}"
    ));
    assert_eq!(replies[5..8], ["= white wins (64-0)", "= 3", "= 40/120"]);
    assert_eq!(replies[10], "= black wins (64-0)");
}

#[test]
fn every_option_accepts_its_own_value() {
    let mut engine = Conversation::start(&mut negaply());
    for change in ["threads 2", "hash 3", "nodes 7", "seed 9", "overhead 0.25", "ponder on"] {
        for option in engine.ask("get").lines() {
            engine.ask(&format!("set {option}"));
        }
        engine.ask(&format!("set {change}"));
        assert!(engine.ask("get").lines().any(|option| option == change));
    }
}

#[test]
fn a_pass_that_was_left_out_goes_with_its_move() {
    let replies = replies(
        "level 2\nplay d3c3b3b2f5a3a1c1\ngenmove w\nundo\nlegal\nredo\nhistory\nundo\ngenmove",
    );
    assert_eq!((&*replies[4], &*replies[8]), ("= pass", "= pass"));
    assert!(replies[6].ends_with(&format!("c1 pass{}", &replies[2][1..])));
}

#[test]
fn stop_ends_the_searches_before_it_and_none_after() {
    let mut engine = Conversation::start(negaply().args(["--book", "off"]));
    for game in GAMES {
        for setting in [&format!("newgame {game}"), "level max", "time 1e6", "set threads 3"] {
            engine.ask(setting);
        }
        engine.send("solve\nperft 99\ngenmove\nstop");
        assert_eq!(field(&engine.reply(), "exact"), "no");
        assert_eq!(engine.reply(), "? the count was stopped");
        let mv = engine.reply();
        assert_eq!(engine.reply(), "=");
        assert!(is_legal(&mut engine, &mv));
        engine.ask("level 7");
        assert_eq!(field(&engine.ask("hint"), "depth"), "7");
    }
}

#[test]
fn an_analysis_runs_until_the_next_command() {
    let mut engine = Conversation::start(&mut negaply());
    engine.ask("level 1");
    engine.send("5 analyze 2");
    assert_eq!(engine.line(), "=5");
    let depths: Vec<_> = (0..6).map(|_| field(&engine.line(), "depth").to_owned()).collect();
    assert_eq!(depths, ["1", "1", "2", "2", "3", "3"]);
    engine.send("name");
    engine.reply();
    assert_eq!(engine.reply(), "= negaply");

    let replies = replies("level 9\nhint\nanalyze\nstop\nanalyze");
    assert_eq!((field(&replies[1], "depth"), replies.len()), ("9", 5));
}

#[test]
fn a_forced_move_and_an_empty_clock_take_no_search() {
    let forced = replies("newgame checkers\ntime 1e6\nplay 11-15 22-18\ngenmove");
    assert_eq!(forced[3], "= 15x22");
    let late = replies("time 1e6+0\ntime left b -0.5\nhint");
    assert_eq!(field(&late[2], "depth"), "1");
}

#[test]
fn pondering_yields_to_commands_and_to_the_end_of_input() {
    let mut engine = Conversation::start(&mut negaply());
    for command in ["set ponder on", "set nodes 2000", "genmove", "status", "genmove", "genmove"] {
        engine.ask(command);
    }
    assert_eq!(engine.ask("history").split(' ').count(), 3);
    drop(engine.child.stdin.take());
    assert!(engine.child.wait().unwrap().success());
}

#[test]
fn the_same_commands_repeat_on_every_cpu_path() {
    for game in GAMES {
        let round =
            format!("newgame {game}\nlevel random\ngenmove\ngenmove\nlevel 7\ngenmove\nhint 2\n");
        let without_times = |cpu| {
            let script = format!("set seed 4\n{round}{round}");
            let stdout = stdout_of(negaply().env("NEGAPLY_CPU", cpu), script);
            let words = stdout.split_whitespace().filter(|word| !word.starts_with("time="));
            words.skip(1).map(str::to_owned).collect::<Vec<_>>()
        };
        let words = without_times("");
        assert_eq!(words[..words.len() / 2], words[words.len() / 2..]);
        assert_eq!(without_times("portable"), words);
    }
}

#[test]
fn searching_beats_chance_with_either_goal() {
    let mut engine = Conversation::start(&mut negaply());
    engine.ask("set seed 1");
    for game in GAMES.into_iter().flat_map(|game| [game.to_owned(), format!("{game} losing")]) {
        engine.ask(&format!("newgame {game}"));
        let mut status = engine.ask("status");
        while status.contains("to move") {
            engine.ask(if status.starts_with("white") { "level 5" } else { "level random" });
            engine.ask("genmove");
            status = engine.ask("status");
        }
        assert!(status.starts_with("white wins"), "{game}: {status}");
    }
}

/// The total of the bench's nodes. A commit that changes the search changes this on purpose.
const BENCH_SIGNATURE: u64 = 8_833_665;

#[test]
fn the_bench_has_its_signature_on_every_cpu_path() {
    for path in ["portable", "fastest"] {
        let stdout = stdout_of(negaply().arg("bench").env("NEGAPLY_CPU", path), "");
        let lines: Vec<Vec<_>> = stdout.lines().map(|l| l.split_whitespace().collect()).collect();
        assert!(path != "portable" || lines[0] == ["cpu", "portable"], "{stdout}");
        let (last, games) = lines[1..].split_last().unwrap();
        let total: u64 = games.iter().map(|words| words[1].parse::<u64>().unwrap()).sum();
        assert_eq!(total, BENCH_SIGNATURE, "{path}");
        assert_eq!(last, &["signature", &total.to_string()]);
    }
}
