//! Checking the command tables against `protocol.md`.

use super::arguments::first_word;
use super::command::Command;
use super::session::Adapter;
use super::{cassio, edax, hub, native, nboard, xboard};
use crate::player::OPTIONS;

/// What stands in backticks in the first column of the manual's tables with this heading.
fn documented(heading: &str) -> Vec<&'static str> {
    let manual = include_str!("../../protocol.md").replace("\r\n", "\n").leak();
    let rows = manual.split("\n\n").map(str::lines);
    let tables =
        rows.filter(|rows| rows.clone().next().is_some_and(|row| row.starts_with(heading)));
    let cells = tables.flat_map(|rows| rows.skip(2)).filter_map(|row| row.split(" | ").next());
    cells.flat_map(|cell| cell.split('`').skip(1).step_by(2)).collect()
}

fn assert_documented<S>(heading: &str, table: &[Command<S>]) {
    let mut names: Vec<_> =
        documented(heading).into_iter().map(|cell| first_word(cell).0).collect();
    names.dedup();
    assert_eq!(names, table.iter().flat_map(Command::names).collect::<Vec<_>>(), "{heading}");
}

#[test]
fn the_manual_has_exactly_the_commands_and_options_of_the_tables() {
    let usages = native::COMMANDS.iter().map(|it| it.usage);
    assert_eq!(documented("| Command |"), usages.collect::<Vec<_>>());
    assert_eq!(documented("| Option |"), OPTIONS.iter().map(|it| it.name).collect::<Vec<_>>());
    assert_documented("| Hub command |", hub::Hub::COMMANDS);
    assert_documented("| NBoard command |", nboard::NBoard::COMMANDS);
    assert_documented("| XBoard command |", xboard::XBoard::COMMANDS);
    assert_documented("| Edax command |", edax::Console::COMMANDS);
    assert_documented("| Edax setting |", edax::PLAYER_SETTINGS);
    assert_documented("| Console setting |", edax::CONSOLE_SETTINGS);
    assert_documented("| Cassio command |", cassio::Cassio::COMMANDS);
}
