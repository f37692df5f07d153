//! The options on the command line.

use super::transcript;
use crate::support::{complaint_of, negaply};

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
        ("--game chess", "unknown game 'chess'"),
    ] {
        let complaint = complaint_of(negaply().args(arguments.split(' ')));
        assert!(complaint.contains(cause), "{arguments}: {complaint}");
    }
}
