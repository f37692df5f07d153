//! A review for the terminal.

use anstyle::{AnsiColor, Style};

use super::judge::{Review, ReviewedMove};
use crate::game::Color;

const MISTAKE: Style = AnsiColor::Red.on_default().bold();

/// The lines, with the colours of a terminal.
pub(crate) fn table(review: &Review) -> Vec<String> {
    let mut lines = vec![
        review.title(),
        review.description(),
        format!("Scores are in {}, for the side that moved.", review.unit()),
        String::new(),
        row(["ply", "side", "played", "score", "best", "score", "loss", ""]),
    ];
    for ply in &review.plies {
        let is_mistake = review.mark(ply).is_some();
        let line = ply_row(ply, is_mistake);
        lines.push(if is_mistake { format!("{MISTAKE}{line}{MISTAKE:#}") } else { line });
    }
    for color in [Color::Black, Color::White] {
        lines.push(String::new());
        lines.extend(side(review, color));
    }
    lines
}

/// A game as one of many, without its moves.
pub(crate) fn overview(number: u64, review: &Review) -> Vec<String> {
    let heading = [format!("Game {number}: {}", review.title()), review.description()];
    let sides = [Color::Black, Color::White].into_iter().flat_map(|color| side(review, color));
    heading.into_iter().chain(sides).chain([String::new()]).collect()
}

fn side(review: &Review, color: Color) -> impl Iterator<Item = String> {
    let worst = review.worst(color).into_iter().map(
        |ReviewedMove { number, played, best, loss, .. }| {
            format!("  ply {number}: {played} lost {loss:.2}; {best} was best")
        },
    );
    std::iter::once(format!("{}: {}", review.names()[color], review.summary(color))).chain(worst)
}

fn ply_row(ply: &ReviewedMove, is_mistake: bool) -> String {
    let unless_best = |text: String| if ply.loss > 0.0 { text } else { String::new() };
    let remarks = [is_mistake.then_some("mistake"), ply.exact.then_some("exact")];
    row([
        &ply.number.to_string(),
        &ply.color.to_string(),
        &ply.played.to_string(),
        &ply.score.to_string(),
        &unless_best(ply.best.to_string()),
        &unless_best(ply.best_score.to_string()),
        &unless_best(format!("{:.2}", ply.loss)),
        &remarks.into_iter().flatten().collect::<Vec<_>>().join(", "),
    ])
}

fn row([ply, side, played, score, best, best_score, loss, remark]: [&str; 8]) -> String {
    let line = format!(
        "{ply:>4}  {side:5}  {played:7} {score:>6}  {best:7} {best_score:>6} {loss:>6}  {remark}"
    );
    line.trim_end().into()
}
