//! OBF, the format of Othello problems: a position a line, then `A2:+38; C7:+36;`, the best first.

use anyhow::{Context, Result};

use crate::game::Action;
use crate::platform::text::quoted;

/// Whether a line is blank or a comment.
pub(crate) fn is_remark(line: &str) -> bool {
    line.is_empty() || line.starts_with(['%', '#'])
}

/// The moves that a line lists after its position, with their scores.
pub(crate) fn listed_scores(line: &str) -> Result<Vec<(Action, f64)>> {
    let entries = line.split('%').next().unwrap_or(line).split(';').skip(1).map(str::trim);
    let read = |entry: &str| {
        let (mv, score) = entry.split_once(':')?;
        let [mv] = Action::read_all(mv).ok()?.try_into().ok()?;
        Some((mv, score.trim().parse().ok()?))
    };
    let checked = |it| read(it).with_context(|| format!("{} is no MOVE:SCORE", quoted(it)));
    entries.filter(|entry| !entry.is_empty()).map(checked).collect()
}
