//! What every system must get right in its own way: lost readers, paths and CPU time.

use std::fs;
use std::io::{Read, Write};

use crate::folder::Folder;
use crate::support::{ending_of, negaply};

const START: &str = "---------------------------OX------XO--------------------------- X";
const HUB_START: &str = "Wbbbbbbbbbbbbbbbbbbbbeeeeeeeeeewwwwwwwwwwwwwwwwwwww";

#[test]
fn no_search_outlives_its_reader() {
    let folder = Folder::new();
    folder.write("start.obf", START);
    let hub = format!("hub\npos pos={HUB_START}\nlevel depth=99\ngo analyze");
    for (arguments, script) in [
        ("", "name\nsolve"),
        ("", "name\nperft 99"),
        ("", "name\nanalyze"),
        ("", &hub),
        ("hub", &hub),
        ("", "nboard 2\nset depth 60\nhint 1"),
        ("--book off", "protover 2\nsd 60\ngo"),
        ("-q -l 60", "hint"),
        ("-solve start.obf", ""),
        ("solve start.obf", ""),
        ("play --level 60 --first engine --set book=off", ""),
    ] {
        let mut child = folder.negaply(arguments).spawn().unwrap();
        let mut stdin = child.stdin.take().unwrap();
        writeln!(stdin, "{script}").unwrap();
        child.stdout.take().unwrap().read_exact(&mut [0]).unwrap();
        let output = ending_of(child);
        assert_eq!(
            (output.status.code(), output.stderr),
            (Some(0), Vec::new()),
            "{arguments} {script}"
        );
    }
}

#[test]
fn paths_may_have_spaces_and_any_letters() {
    let folder = Folder::new();
    let inner = folder.join("Zoë's Шашки").join("new table");
    fs::create_dir_all(&inner).unwrap();
    let mut engine = folder.engine(&["play f5"]);
    let game = inner.join("naïve game.pgn");
    engine.ask(&format!("save \"{}\"", game.display()));
    engine.ask("newgame");
    engine.ask(&format!("load {}", game.display()));
    assert_eq!(engine.ask("history"), "f5");

    let program = inner.join("my engine").with_added_extension(std::env::consts::EXE_EXTENSION);
    fs::copy(negaply().get_program(), &program).unwrap();
    let by_path = format!("cmd=\"{} --hash 1\" level=1", program.display());
    let by_folder = format!("dir=\"{}\" cmd='my engine' level=1", inner.display());
    let mut command = folder.negaply("match --game othello --games 2");
    let report =
        crate::support::stdout_of(command.args(["--engine", &by_path, "--engine", &by_folder]), "");
    assert!(report.contains("othello, 2 of 2 games"), "{report}");
}

#[cfg(any(target_os = "linux", windows))]
#[test]
fn a_match_counts_the_cpu_time_of_its_engines() {
    let engines = "--engine 'name=deep nodes=100000' --engine level=1";
    let report = Folder::new().json(&format!("match --game checkers {engines} --games 2"));
    assert!(
        report[report.len() - 1]["engines"][0]["cpu_seconds"].as_f64().unwrap() > 0.0,
        "{report:?}"
    );
}
