//! Too little memory, too few threads, no home, and an old processor.

use crate::folder::Folder;
use crate::support::{Conversation, GAMES, finish, stdout_of};

#[test]
fn what_cannot_be_had_is_refused_and_play_goes_on() {
    let folder = Folder::new();
    let mut engine = Conversation::start(&mut folder.under("ulimit -v 500000; exec", "--level 6"));
    assert!(engine.refusal("set hash 4000").contains("cannot allocate"));
    engine.send("set threads 256\nhint");
    assert!(engine.reply().starts_with("? cannot start 256 threads"));
    assert!(engine.reply().contains("depth=6"));
    assert_eq!((engine.ask("get hash"), engine.ask("get threads")), ("64".into(), "1".into()));
}

#[test]
fn no_subcommand_aborts_for_want_of_memory() {
    let folder = Folder::new();
    stdout_of(&mut folder.negaply("selfplay --game checkers --games 2 --level 1 --out seen"), "");
    for task in [
        "tables build --game checkers --pieces 3 --threads 4 --dir out",
        "selfplay --game checkers --games 4 --level 1 --threads 4 --out out",
        "match --game checkers --engine level=1 --engine level=2 --games 4 --concurrency 4 --journal out",
        "train seen --epochs 1 --out out",
    ] {
        for megabytes in [50, 60, 80, 100, 140, 200, 280, 400, 4000] {
            let limit = format!("ulimit -v {megabytes}000; exec");
            let task = format!("{task}-{}-{megabytes}", &task[..5]);
            let output = finish(&mut folder.under(&limit, &task), "");
            let is_refused = output.status.code() == Some(1)
                && String::from_utf8_lossy(&output.stderr).contains("memory");
            assert!(
                output.status.success() || (is_refused && megabytes < 4000),
                "{task}: {output:?}"
            );
        }
    }
}

#[test]
fn a_thread_that_the_system_refuses_is_an_error() {
    let folder = Folder::new();
    // The stacks are larger than the check for room expects, so only the first few fit.
    let limit = "ulimit -v 4000000; RUST_MIN_STACK=500000000 exec";
    let mut engine = Conversation::start(&mut folder.under(limit, "--level 6"));
    assert!(engine.refusal("set threads 12").starts_with("cannot start a thread"));
    assert_eq!(engine.ask("get threads"), "1");
    assert!(engine.ask("hint").contains("depth=6"));
}

#[test]
fn a_bare_environment_is_enough_and_stays_bare() {
    let folder = Folder::new();
    for game in GAMES {
        let script = format!("newgame {game}\nlevel 4\n{}status", "genmove\n".repeat(20));
        let replies = stdout_of(
            folder.negaply("").env_clear().env("HOME", folder.join("missing")),
            script.clone(),
        );
        assert!(!replies.contains('?'), "{replies}");
        stdout_of(&mut folder.negaply(""), script);
    }
    assert!(folder.names().is_empty());
}

#[cfg(target_arch = "x86_64")]
#[test]
#[ignore = "needs qemu-user"]
fn old_processors_count_the_same() {
    let folder = Folder::new();
    let script = GAMES.map(|game| format!("newgame {game}\nperft 5\nlevel 7\nhint\n")).concat();
    let counts = |emulator: &str| {
        let replies = stdout_of(&mut folder.under(emulator, "--hash 1"), script.clone());
        let words = replies.split_whitespace().filter(|word| !word.starts_with("time="));
        words.collect::<Vec<_>>().join(" ")
    };
    for cpu in ["qemu64", "Nehalem"] {
        assert_eq!(counts(&format!("qemu-x86_64 -cpu {cpu}")), counts(""), "{cpu}");
    }
}
