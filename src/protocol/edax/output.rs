//! Edax's output: warnings, and search results in columns that scripts cut by position.

use std::io;
use std::io::Write;
use std::time::Duration;

use anyhow::Error;

use crate::engine::{Analysis, AnalysisLine};
use crate::formats::ggf::spell;
use crate::game::Color;
use crate::platform::text::joined;
use crate::protocol::session::explained;

pub(super) const HEADER: &str =
    " depth|score|       time   |  nodes (N)  |   N/s    | principal variation";
pub(super) const RULE: &str =
    "------+-----+--------------+-------------+----------+----------------------";

/// Black's moves are in lower case, and White's in capitals.
pub(super) fn row(analysis: &Analysis, line: &AnalysisLine, turn: Color) -> String {
    let moves = line.pv.iter().zip([turn, !turn].into_iter().cycle()).map(|(action, color)| {
        if color == Color::Black { spell(action).to_ascii_lowercase() } else { spell(action) }
    });
    let score = line.score.discs().round() as i32;
    format!("{} {}", figures(line.depth, score, analysis.nodes, analysis.time), joined(moves, " "))
}

/// A row without its moves.
pub(super) fn figures(depth: i32, score: i32, nodes: u64, time: Duration) -> String {
    let speed = speed(nodes, time).map(|speed| speed.to_string()).unwrap_or_default();
    format!("{depth:5}   {score:+03} {:>15} {nodes:13} {speed:>10}", clock(time))
}

pub(super) fn speed(nodes: u64, time: Duration) -> Option<u128> {
    (u128::from(nodes) * 1000).checked_div(time.as_millis())
}

pub(super) fn clock(time: Duration) -> String {
    let (seconds, millis) = (time.as_secs(), time.subsec_millis());
    match (seconds / 3600, seconds / 60 % 60, seconds % 60) {
        (0, minutes, seconds) => format!("{minutes}:{seconds:02}.{millis:03}"),
        (hours, minutes, seconds) => format!("{hours}:{minutes:02}:{seconds:02}.{millis:03}"),
    }
}

pub(super) fn warn(cause: &Error) {
    let cause = explained(cause);
    log::debug!("! {cause}");
    // Without a stderr there is nobody to tell.
    _ = writeln!(io::stderr(), "WARNING: {cause}");
}

#[cfg(test)]
#[test]
fn the_figures_stand_in_edaxs_columns() {
    let row = |millis| figures(14, -8, 53_952, Duration::from_millis(millis));
    assert_eq!(row(7), "   14   -08        0:00.007         53952    7707428");
    assert_eq!(row(0), "   14   -08        0:00.000         53952           ");
    assert_eq!(row(3_723_004), "   14   -08     1:02:03.004         53952         14");
}
