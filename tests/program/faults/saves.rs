//! Writes that fail, or are cut off.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::process::Child;
use std::thread;
use std::time::{Duration, Instant};

use rustix::process::Signal;

use super::{ending_of, signal};
use crate::folder::Folder;
use crate::support::{Conversation, PATIENCE, complaint_of, finish, stdout_of};

/// The calls by which a save reaches the disk.
const CALLS: [&str; 4] = ["write", "pwrite64", "fsync", "rename,renameat,renameat2,unlink"];

impl Folder {
    /// Sends SIGTERM as soon as any file of the program has some content.
    fn terminate_once_written(&self, child: &Child) {
        let is_written = |name: &String| {
            name != "in.txt" && self.join(name).metadata().is_ok_and(|file| file.len() > 1000)
        };
        let started = Instant::now();
        while !self.names().iter().any(is_written) && started.elapsed() < PATIENCE {
            thread::sleep(Duration::from_millis(5));
        }
        signal(child, Signal::TERM);
    }

    /// Runs the program again and again, killed at each call in turn, and calls `check` after each.
    fn kill_at_each_call(&self, arguments: &str, mut check: impl FnMut()) {
        let mut kills = 0;
        for calls in CALLS {
            for turn in 1.. {
                let strace =
                    format!("strace -o /dev/null -e inject={calls}:signal=KILL:when={turn}");
                let output = finish(&mut self.under(&strace, arguments), "");
                check();
                if output.status.success() {
                    break;
                }
                kills += 1;
                assert!(turn < 100, "{}", String::from_utf8_lossy(&output.stderr));
            }
        }
        assert!(kills >= 3);
    }
}

#[test]
#[ignore = "needs strace"]
fn a_killed_save_leaves_the_old_file_or_the_new() {
    let (folder, new) = (Folder::new(), "f5d6c3\n".repeat(3000));
    folder.write("in.txt", &new);
    folder.write("out.txt", "old");
    folder.kill_at_each_call("convert in.txt out.txt", || {
        assert!(["old", &new].contains(&&*folder.read("out.txt")));
        folder.write("out.txt", "old");
    });
}

#[test]
#[ignore = "needs strace"]
fn a_killed_writer_leaves_a_whole_book_and_no_lock() {
    let folder = Folder::new();
    folder.run("book build old --game checkers --positions 1 --level 2");
    folder.run("book build other --game international --positions 1 --level 2");
    folder.run("book export other text");
    let reset = || folder.write("book", folder.bytes("old"));
    reset();
    folder.run("book import book text");
    let whole = [folder.run("book export old"), folder.run("book export book")];
    reset();
    folder.kill_at_each_call("book import book text", || {
        assert!(whole.contains(&folder.run("book export book")));
        folder.run("book import book text");
        reset();
    });
}

#[test]
fn a_save_past_the_size_limit_is_an_error_and_leaves_the_old_file() {
    let folder = Folder::new();
    folder.write("game.txt", "f5\n");
    let mut engine = Conversation::start(&mut folder.under("ulimit -f 0; exec", ""));
    assert!(engine.refusal("save game.txt").starts_with("cannot save game.txt: File too large"));
    assert_eq!(engine.ask("name"), "negaply");
    for arguments in ["convert game.txt a.pgn", "selfplay --game checkers --games 1 --out a"] {
        assert!(
            complaint_of(&mut folder.under("ulimit -f 0; exec", arguments)).contains("too large")
        );
    }
    assert_eq!((folder.read("game.txt"), folder.names()), ("f5\n".into(), vec!["game.txt".into()]));
}

#[test]
fn a_read_only_file_is_not_replaced() {
    let folder = Folder::new();
    folder.write("game.txt", "f5\n");
    fs::set_permissions(folder.join("game.txt"), PermissionsExt::from_mode(0o444)).unwrap();
    assert!(folder.engine(&[]).refusal("save game.txt").ends_with("it is read-only"));
}

#[test]
fn two_savers_never_show_a_reader_half_a_file() {
    let (folder, games) = (Folder::new(), ["f5 d6 c3 d3 c4", "d3"]);
    let savers = games.map(|moves| {
        let mut saver = folder.engine(&[&format!("play {moves}"), "save game.pgn"]);
        saver.send(&"save game.pgn\n".repeat(50));
        saver
    });
    let mut reader = folder.engine(&[]);
    for _ in 0..50 {
        reader.ask("load game.pgn");
        assert!(games.contains(&&*reader.ask("history")));
        assert!(savers.iter().all(|saver| saver.reply() == "="));
    }
}

#[test]
fn terminated_self_play_leaves_only_whole_games() {
    let folder = Folder::new();
    let arguments = "selfplay --game checkers --classic --nodes 50 --games 1000000 --out samples";
    let child = folder.negaply(arguments).spawn().unwrap();
    folder.terminate_once_written(&child);
    assert_eq!(ending_of(child).status.code(), Some(1));
    folder.run("selfplay --merge samples --out copy");
    assert!(folder.bytes("copy") == folder.bytes("samples"));
}

#[test]
fn a_terminated_conversion_leaves_no_file() {
    let folder = Folder::new();
    folder.write("in.txt", "f5d6c3\n".repeat(3_000_000));
    let child = folder.negaply("convert in.txt out.pgn").spawn().unwrap();
    folder.terminate_once_written(&child);
    assert_eq!((ending_of(child).status.code(), folder.names()), (Some(1), vec!["in.txt".into()]));
}

#[test]
fn a_book_that_is_cut_anywhere_is_refused_by_name() {
    let folder = Folder::new();
    folder.run("book build whole --game checkers --positions 3 --level 2");
    let (whole, mut engine) = (folder.bytes("whole"), folder.engine(&[]));
    for length in (0..whole.len()).filter(|&length| length < 100 || length % 61 == 0) {
        folder.write("short.book", &whole[..length]);
        assert!(engine.refusal("set book short.book").contains("short.book"), "{length}");
    }
}

#[test]
fn a_full_disk_leaves_only_whole_games_of_a_match() {
    let folder = Folder::new();
    let play = "match --game othello --engine level=1 --engine level=2 --games 30 --seed 1 --out";
    folder.run(&format!("{play} all.txt"));
    let output = finish(&mut folder.under("ulimit -f 1; exec", &format!("{play} cut.txt")), "");
    assert!(String::from_utf8_lossy(&output.stderr).contains("cannot write games to cut.txt"));
    let cut = folder.read("cut.txt");
    assert!(cut.ends_with('\n') && folder.read("all.txt").starts_with(&cut), "{cut}");
}

#[test]
fn a_learning_file_that_cannot_be_written_is_named_once() {
    let folder = Folder::new();
    stdout_of(&mut folder.negaply(""), "set learn memory.db");
    let script = format!("set learn memory.db\nset book off\nlevel 3\n{}", "genmove\n".repeat(5));
    let output = finish(&mut folder.under("ulimit -f 1; exec", ""), script);
    let stderr = String::from_utf8_lossy(&output.stderr);
    assert_eq!((stderr.lines().count(), output.status.code()), (1, Some(0)));
    assert!(stderr.starts_with("negaply: cannot write memory.db"), "{stderr}");
    assert_eq!(String::from_utf8_lossy(&output.stdout).matches("= ").count(), 8);
}
