//! Edax's output: warnings, and search results in columns that scripts cut by position.

use std::io;
use std::io::Write;
use std::time::Duration;

use anyhow::Error;

use crate::engine::{Analysis, AnalysisLine, Game};
use crate::formats::ggf::spell;
use crate::game::Color;
use crate::platform::text::joined;
use crate::protocol::othello::confidence;
use crate::protocol::session::explained;
use crate::search::Depth;

pub(super) const HEADER: &str =
    " depth|score|       time   |  nodes (N)  |   N/s    | principal variation";
pub(super) const RULE: &str =
    "------+-----+--------------+-------------+----------+----------------------";

/// Up to this depth Edax prunes nothing, so scripts expect a plain number there.
const MAX_UNMARKED_DEPTH: Depth = 10;

/// A row for a line of play, with as many moves as fit into `width`, but at least one. Black's
/// moves are in lower case, and White's in capitals.
pub(super) fn row(analysis: &Analysis, line: &AnalysisLine, root: Root, width: usize) -> String {
    // A plain depth that reaches the end would be taken for a proof.
    let is_shallow = line.depth <= MAX_UNMARKED_DEPTH && line.depth < root.empties;
    let depth = if line.exact || is_shallow {
        plain(line.depth)
    } else {
        format!("{:2}@{}%", line.depth, confidence(analysis, line))
    };
    let figures = figures(&depth, line.score.discs().round() as i32, analysis.nodes, analysis.time);
    let colors = [root.turn, !root.turn].into_iter().cycle();
    let moves = line.pv.iter().zip(colors).map(|(action, color)| {
        if color == Color::Black { spell(action).to_ascii_lowercase() } else { spell(action) }
    });
    let fitting = (width.saturating_sub(figures.len()) / " f5".len()).max(1);
    format!("{figures} {}", joined(moves.take(fitting), " "))
}

/// What a row needs to know of the position that was searched.
#[derive(Clone, Copy)]
pub(super) struct Root {
    turn: Color,
    empties: Depth,
}

impl Root {
    pub(super) fn of(game: &dyn Game) -> Self {
        Self { turn: game.turn(), empties: 64 - game.pieces() as Depth }
    }
}

/// The row of a game that is over.
pub(super) fn final_row(margin: i32) -> String {
    figures(&plain(0), margin, 0, Duration::ZERO)
}

fn plain(depth: Depth) -> String {
    format!("{depth:5} ")
}

/// A row without its moves.
fn figures(depth: &str, score: i32, nodes: u64, time: Duration) -> String {
    let speed = speed(nodes, time).map(|speed| speed.to_string()).unwrap_or_default();
    format!("{depth}  {score:+03} {:>15} {nodes:13} {speed:>10}", clock(time))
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
    let row = |millis| figures(&plain(14), -8, 53_952, Duration::from_millis(millis));
    assert_eq!(row(7), "   14   -08        0:00.007         53952    7707428");
    assert_eq!(row(0), "   14   -08        0:00.000         53952           ");
    assert_eq!(row(3_723_004), "   14   -08     1:02:03.004         53952         14");
}
