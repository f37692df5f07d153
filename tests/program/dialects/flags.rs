//! The options on the command line.

use super::transcript;
use crate::support::{complaint_of, finish, negaply};

#[test]
fn the_log_is_added_to_and_has_both_directions() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("log");
    for script in ["name\n", "hub\n"] {
        transcript(&["--log", path.to_str().unwrap()], script);
    }
    let log = std::fs::read_to_string(path).unwrap();
    let entries: Vec<_> = log.lines().map(|line| line.splitn(3, ' ').last().unwrap()).collect();
    assert_eq!(entries[..3], ["< name", "> = negaply", "< hub"]);
    assert_eq!(entries.last(), Some(&"> wait"));
}

#[test]
fn a_bad_flag_is_named() {
    for (arguments, cause) in [
        ("--threads 0", "threads cannot be '0'"),
        ("--set colour=red", "unknown option 'colour'"),
        ("--set seed", "as in seed=1"),
        ("--log .", "cannot write the log ."),
        ("-l deep", "cannot set level: 'deep' is not a number"),
        ("-q -n", "-n needs a value"),
        ("-l 4 bench", "no subcommand"),
        ("--threads 2 dxp", "write dxp first"),
        ("-solve .", "cannot read ."),
        ("-q -fly 0", "unknown flag '-fly'"),
        ("-ponder maybe", "it takes on or off"),
        ("-solve missing.obf", "cannot read missing.obf"),
        ("--game chess", "unknown game 'chess'"),
    ] {
        let complaint = complaint_of(negaply().args(arguments.split(' ')));
        assert!(complaint.contains(cause), "{arguments}: {complaint}");
    }
}

#[test]
fn edaxs_flags_take_any_dashes_and_mix_with_our_own() {
    let arguments = "-gtp -q l 10 --n-tasks 2 -h 20 -eval-file q --set seed=3 -t 1:30";
    let arguments: Vec<_> = arguments.split(' ').collect();
    let replies = transcript(&arguments, "level\nget threads\nget hash\nget seed\ntime\n");
    assert_eq!(replies.concat(), "= 10/20= 2= 16= 3= 90+0");
    assert!(transcript(&["-h"], "").concat().contains("Usage:"));
}

#[test]
fn no_dialect_is_put_out_by_nonsense() {
    let words = "hub set-param pos level go set move hint analyze setboard usermove st sd time \
                 undo remove redo play mode perft l h t verbose variant cores memory force book \
                 width noise repeat selectivity midgame-search endgame-search";
    let values = ["", "-1", "1e999", "é\"", "pos=W moves=\"", "game (;BO[8 ];)", "9 9 9 9", "9/"];
    let lines = words.split(' ').flat_map(|word| values.map(|value| format!("{word} {value}\n")));
    let script = lines.collect::<String>() + &"x".repeat(2 << 20);
    for (dialect, last, answer) in [
        ("hub", "init", "ready"),
        ("-nboard", "learn", "learned"),
        ("-xboard", "ping 1", "pong 1"),
        ("-cassio", "quit", "bye bye."),
        ("-q", "verbose 0\ninit\nperft 2", "12\n>"),
    ] {
        let output =
            finish(negaply().args([dialect, "--level", "1"]), format!("{script}\n{last}\n"));
        let stdout = String::from_utf8(output.stdout).unwrap();
        assert!(output.status.success() && stdout.trim_end().ends_with(answer), "{stdout}");
    }
}

#[test]
fn no_dialect_repeats_a_long_line_in_an_error() {
    let long = "1x".repeat(5000) + "1";
    for (dialect, command, start) in [
        ("hub", format!("set-param name=weights value={long}"), "error "),
        ("-nboard", format!("move {long}"), "status Error"),
        ("-xboard", format!("usermove {long}"), "Illegal move"),
        ("-q", format!("play {long}"), "WARNING"),
    ] {
        let output = finish(negaply().arg(dialect), command);
        let text = String::from_utf8([output.stderr, output.stdout].concat()).unwrap();
        assert!(text.starts_with(start) && text.len() < 1000, "{text}");
    }
}
