//! Edax's settings as flags, as commands and in files, and the program under Edax's name.

use std::fs;

use super::{LONG_ENDING, TO_A_PASS, transcript};
use crate::support::{negaply, piped, stdout_of};

/// The depth column of a hint in the long ending, after `script`.
fn depth_after(flags: &str, script: &str) -> String {
    let flags: Vec<_> = flags.split_whitespace().chain(["-q"]).collect();
    let lines = transcript(&flags, &format!("{script}\nsetboard {LONG_ENDING}\nhint\n"));
    lines[lines.len() - 2][..6].trim().into()
}

#[test]
fn a_setting_is_read_in_every_spelling() {
    for line in ["l 3", "set level 3", "level = 3", "SET Level=3", "-l 3", "l 3.0", "d +3"] {
        assert_eq!(depth_after("", line), "3", "{line}");
    }
    assert_eq!(depth_after("-l -5", "# l 4\nd -1"), "1");
    for (yes, no) in [("on", "off"), ("true", "false"), ("yes", "no"), ("1", "0")] {
        let flags = ["-gtp", "-ponder", yes, "-book-usage", no, "-book-randomness", "3", "-n", "0"];
        let replies = transcript(&flags, "get ponder\nget book\nget variety\nget threads\n");
        assert_eq!(replies.concat(), "= on= off= 3= 1");
    }
}

#[test]
fn settings_that_mean_nothing_here_are_accepted() {
    let flags = "-l 2 -game-file g -search-log-file s -name x -cpu -info -probcut-d 0.5";
    assert_eq!(depth_after(flags, "auto-store off\ninfo\nbook randomness 2\nn 1"), "2");
}

#[test]
fn a_search_to_the_end_that_is_no_proof_is_marked() {
    assert_eq!(depth_after("-l 60 -selectivity 0", ""), "20@73%");
    assert_eq!(depth_after("-l 10", "selectivity 1"), "20@87%");
    assert_eq!(depth_after("-d 11", ""), "11@73%");
    let script = format!("setboard {LONG_ENDING}\nhint\n");
    let native = transcript(&["-l", "10", "-selectivity", "1"], &script).concat();
    assert!(native.contains(" exact=no confidence=87 depth=20 "), "{native}");
}

#[test]
fn an_option_file_is_read_and_a_missing_one_is_no_error() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("edax.ini");
    let text = format!("% mine\r\nset level = 5 # deep\r\nfly 1\r\no {}\r\n", path.display());
    fs::write(&path, text).unwrap();
    let flags = ["-gtp", "-o", path.to_str().unwrap(), "option-file", "missing.ini"];
    assert_eq!(transcript(&flags, "level\n")[0], "= 5/10");
}

#[test]
fn go_shows_its_progress_within_the_noise_and_the_width() {
    let lines = transcript(&["-l", "5", "-noise", "4", "-width", "58"], "book off\ngo\n");
    let rows = lines.iter().skip_while(|line| !line.starts_with("------+")).skip(1);
    let rows = rows.take_while(|line| !line.starts_with("------+"));
    let rows: Vec<_> = rows.map(|row| (row[..5].trim(), row.len())).collect();
    assert_eq!(rows, [("4", 58), ("5", 58)]);
}

#[test]
fn games_are_repeated_and_the_last_ends_the_program() {
    let flags: Vec<_> = "-q -l 1 -mode 2 -repeat 3 -auto-quit on".split(' ').collect();
    let text = transcript(&flags, "perft 0\n").concat();
    let moves = text.matches("Edax plays").count() - text.matches("plays PA").count();
    assert!((121..=180).contains(&moves) && text.ends_with('>'), "{text}");
    let flags: Vec<_> = "-q -l 1 -mode 0 -auto-start on -auto-swap on".split(' ').collect();
    let text = transcript(&flags, "play e6f4e3f6g5d6e7f5c5\n").concat();
    assert_eq!(text.matches("Edax plays").count(), 1);
}

#[test]
fn under_edaxs_name_the_program_is_the_console() {
    let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let path = folder.path().join(format!("mEdax{}", std::env::consts::EXE_SUFFIX));
    fs::hard_link(negaply().get_program(), &path).unwrap();
    fs::write(folder.path().join("edax.ini"), "verbose 0\n").unwrap();
    let run = |flags: &[&str], script: &str| {
        stdout_of(piped(path.to_str().unwrap()).current_dir(&folder).args(flags), script)
    };
    assert_eq!(run(&[], &format!("play {}\ngo", TO_A_PASS.concat())), ">\n>\n\nEdax plays PS\n>");
    assert_eq!(run(&["-gtp", "--level", "21"], "level"), "= edax21\n\n");
}
