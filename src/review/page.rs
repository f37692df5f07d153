//! A review as one page of HTML that needs no other file.

use std::fmt::Write;

use html_escape::encode_safe as escaped;

use super::diagram::diagram;
use super::judge::{Review, ReviewedMove, capped};
use crate::game::Color;
use crate::platform::text::joined;

const STYLE: &str = include_str!("page.css");

/// The size of the graph's field.
const WIDTH: f64 = 900.0;
const HEIGHT: f64 = 240.0;

pub(crate) fn page(review: &Review) -> String {
    let names = review.names().map(|name| escaped(&name).into_owned());
    let (title, unit) = (format!("{} against {}", names.black, names.white), review.unit());
    let sides = [Color::Black, Color::White].map(|color| {
        let worst = review.worst(color).into_iter().map(|ReviewedMove { number, played, best, loss, .. }| {
            format!(r##"<li><a href="#ply-{number}">Ply {number}</a>: {played} lost {loss:.2}; {best} was best</li>"##)
        });
        format!("<section><h3>{}</h3><p>{}</p><ol>{}</ol></section>", names[color], review.summary(color), joined(worst, ""))
    });
    format!(
        r#"<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<style>{STYLE}</style>
<h1>{title}</h1>
<p>{description}</p>
<h2>Black's lead in {unit}</h2>
{graph}
<div class="grid">{sides}</div>
<h2>Mistakes</h2>
<div class="grid">{mistakes}</div>
<h2>All moves</h2>
<p>Scores are in {unit}, for the side that moved.</p>
<table>
<tr><th>Ply<th>Side<th>Played<th>Score<th>Best<th>Score<th>Loss<th>Proven
{rows}
</table>
</html>
"#,
        description = escaped(&review.description()),
        graph = graph(review),
        sides = sides.concat(),
        mistakes = mistakes(review),
        rows = joined(review.plies.iter().map(row), "\n"),
    )
}

fn graph(review: &Review) -> String {
    let lead = |ply: &ReviewedMove| {
        capped(ply.score, review.record.variant())
            * if ply.color == Color::Black { 1.0 } else { -1.0 }
    };
    let step = review.record.variant().spec().review.step;
    let most =
        review.plies.iter().map(|ply| (lead(ply).abs() / step).ceil()).fold(1.0, f64::max) * step;
    let x = |ply: usize| ply as f64 / review.plies.len().max(1) as f64 * WIDTH;
    let y = |lead: f64| (1.0 - lead / most) * HEIGHT / 2.0;

    let mut svg = String::from(
        r#"<svg class="graph" viewBox="-45 -12 960 280" role="img" aria-label="The lead after each move">"#,
    );
    for lead in [-1.0, -0.5, 0.0, 0.5, 1.0].map(|share| share * most) {
        let y = y(lead);
        _ = write!(svg, r#"<path class="rule" d="M0 {y}H{WIDTH}"/>"#);
        _ = write!(svg, r#"<text x="-22" y="{}">{lead}</text>"#, y + 4.0);
    }
    for ply in (0..=review.plies.len()).step_by(10 * review.plies.len().div_ceil(150).max(1)) {
        _ = write!(svg, r#"<text x="{:.1}" y="{}">{ply}</text>"#, x(ply), HEIGHT + 20.0);
    }
    let point = |ply: &ReviewedMove| format!("{:.1},{:.1}", x(ply.number), y(lead(ply)));
    let (points, start, zero) = (joined(review.plies.iter().map(point), " "), x(1), y(0.0));
    _ = write!(svg, r#"<polygon points="{start:.1},{zero} {points} {WIDTH},{zero}"/>"#);
    _ = write!(svg, r#"<polyline points="{points}"/>"#);
    for ply @ ReviewedMove { number, color, played, loss, .. } in review.mistakes() {
        let (x, y) = (x(*number), y(lead(ply)));
        _ = write!(
            svg,
            r##"<a href="#ply-{number}"><circle class="{color}" cx="{x:.1}" cy="{y:.1}" r="6"><title>Ply {number}: {played} lost {loss:.2}</title></circle></a>"##
        );
    }
    svg + "</svg>"
}

fn mistakes(review: &Review) -> String {
    let (mut game, mut figures) = (review.record.game.duplicate(), Vec::new());
    for ply in review.mistakes().collect::<Vec<_>>().into_iter().rev() {
        let ReviewedMove { number, color, played, score, best, best_score, loss, .. } = ply;
        game.rewind(number - 1);
        figures.push(format!(
            r#"<figure id="ply-{number}">{}<figcaption>Ply {number}: {color} played <b class="played">{played}</b> ({score}) and lost {loss:.2}. Best was <b class="best">{best}</b> ({best_score}).</figcaption></figure>"#,
            diagram( &*game, ply)
        ));
    }
    if figures.is_empty() {
        "<p>None was found.</p>".into()
    } else {
        joined(figures.iter().rev(), "\n")
    }
}

fn row(
    ReviewedMove { number, color, played, score, best, best_score, loss, exact }: &ReviewedMove,
) -> String {
    let better = if *loss > 0.0 {
        format!("<td>{best}<td>{best_score}<td>{loss:.2}")
    } else {
        "<td><td><td>".into()
    };
    let proven = if *exact { "yes" } else { "" };
    format!("<tr><td>{number}<td>{color}<td>{played}<td>{score}{better}<td>{proven}")
}
