//! Holding the command tables against `protocol.md`.

use super::arguments::first_word;
use super::session::Adapter;

/// What stands in backticks in the first column of the manual's tables with this heading.
pub(super) fn documented(heading: &str) -> Vec<&'static str> {
    let rows = include_str!("../../protocol.md").split("\n\n").map(str::lines);
    let tables =
        rows.filter(|rows| rows.clone().next().is_some_and(|row| row.starts_with(heading)));
    let cells = tables.flat_map(|rows| rows.skip(2)).filter_map(|row| row.split(" | ").next());
    cells.flat_map(|cell| cell.split('`').skip(1).step_by(2)).collect()
}

pub(super) fn assert_commands_are_documented<A: Adapter>(heading: &str) {
    let mut names: Vec<_> =
        documented(heading).into_iter().map(|cell| first_word(cell).0).collect();
    names.dedup();
    let table: Vec<_> = A::COMMANDS.iter().flat_map(|(names, _)| names.split(' ')).collect();
    assert_eq!(names, table);
}
