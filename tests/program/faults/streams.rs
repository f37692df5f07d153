//! stdin and stdout that close, stall, overflow or trickle.

use std::fs::File;
use std::io::{Read, Write};
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use super::{ending_of, peak_mebibytes};
use crate::folder::Folder;
use crate::support::{Conversation, finish, negaply};

#[test]
fn a_full_disk_is_a_failure_but_costs_no_file() {
    let folder = Folder::new();
    folder.write("game.txt", "f5d6");
    folder.run("selfplay --game checkers --classic --nodes 20 --games 2 --out samples");
    for (arguments, script) in [
        ("", "name"),
        ("", "hub"),
        ("", "nboard 2"),
        ("", "protover 2"),
        ("-q", ""),
        ("--help", ""),
        ("completions bash", ""),
        ("play", ""),
        ("scores", ""),
        ("solve -", "junk"),
        ("review game.txt --level 1", ""),
        ("book show builtin", ""),
        ("match --game othello --engine level=1 --engine level=1 --games 2", ""),
        ("convert game.txt game.pgn", ""),
        ("train samples --epochs 1 --out weights", ""),
        ("tables build --game checkers --pieces 2 --dir tables", ""),
    ] {
        let full = || File::create("/dev/full").unwrap();
        let output = finish(folder.negaply(arguments).stdout(full()), script);
        let stderr = String::from_utf8(output.stderr).unwrap();
        assert!(
            output.status.code() == Some(1) && stderr.contains("No space left"),
            "{arguments}: {stderr}"
        );
        let silenced = finish(folder.negaply(arguments).stdout(full()).stderr(full()), script);
        assert_eq!(silenced.status.code(), Some(1), "{arguments}");
    }
    assert_eq!(folder.names(), ["game.pgn", "game.txt", "samples", "tables", "weights"]);
    folder.run("tables verify --game checkers --dir tables");
}

#[test]
fn a_reader_that_stalls_and_leaves_is_no_deadlock() {
    let mut child = negaply().spawn().unwrap();
    let (mut stdin, mut stdout) = (child.stdin.take().unwrap(), child.stdout.take().unwrap());
    let (accepted, chunks) = mpsc::channel();
    let flood = thread::spawn(move || {
        while stdin.write_all("help\n".repeat(10_000).as_bytes()).is_ok() {
            _ = accepted.send(());
        }
    });
    stdout.read_exact(&mut [0]).unwrap();
    // A slow machine only ends the count early.
    let before_the_pause =
        std::iter::from_fn(|| chunks.recv_timeout(Duration::from_millis(500)).ok());
    assert!(before_the_pause.take(20).count() < 20 && peak_mebibytes(&child) < 60);
    drop(stdout);
    assert!(ending_of(child).status.success());
    flood.join().unwrap();
}

#[test]
fn a_huge_line_and_a_flood_of_commands_take_little_memory() {
    const COMMANDS: usize = 300_000;
    let mut engine = Conversation::start(&mut negaply());
    let mut stdin = engine.child.stdin.take().unwrap();
    let writer = thread::spawn(move || {
        let mebibyte = vec![b'x'; 1 << 20];
        (0..100).for_each(|_| stdin.write_all(&mebibyte).unwrap());
        stdin
            .write_all("\nname".repeat(COMMANDS).as_bytes())
            .and_then(|()| writeln!(stdin))
            .unwrap();
        stdin
    });
    assert!(engine.reply().contains("the line is longer"));
    assert!((0..COMMANDS).all(|_| engine.reply() == "= negaply"));
    assert!(peak_mebibytes(&engine.child) < 60);
    writer.join().unwrap();
}

#[test]
fn commands_may_come_a_byte_at_a_time_and_in_utf_16() {
    let mut engine = Conversation::start(&mut negaply());
    for byte in "\u{feff}play\tf5\r\nhistory\r\n".encode_utf16().flat_map(u16::to_le_bytes) {
        engine.child.stdin.as_mut().unwrap().write_all(&[byte]).unwrap();
    }
    assert_eq!((engine.reply(), engine.reply()), ("=".into(), "= f5".into()));
}

#[test]
fn a_path_need_not_be_utf_8_and_a_pipe_is_no_file_to_keep() {
    let folder = Folder::new();
    let odd = r#""$(printf 'caf\351.txt')""#;
    let converted =
        finish(&mut folder.under(&format!("echo f5 >{odd};"), &format!("convert {odd} a.pgn")), "");
    assert!(converted.status.success() && folder.read("a.pgn").contains("1. f5"));

    let games = "match --game othello --engine level=1 --engine level=1 --games 2";
    let samples = "selfplay --game checkers --games 1 --resume";
    for arguments in
        [format!("{games} --out"), format!("{games} --journal"), format!("{samples} --out")]
    {
        let mut command =
            folder.under("rm -f p.txt; mkfifo p.txt; exec", &format!("{arguments} p.txt"));
        let stderr = String::from_utf8(ending_of(command.spawn().unwrap()).stderr).unwrap();
        assert!(stderr.contains("p.txt: it is not a regular file"), "{arguments}: {stderr}");
    }
}
