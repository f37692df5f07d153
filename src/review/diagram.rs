//! A position as SVG, with the move that was played and the best one. `page.css` has the colours.

use super::judge::ReviewedMove;
use crate::engine::Game;
use crate::game::{Action, Piece};
use crate::platform::text::joined;

/// The side of a square, and the room for coordinates round the board.
const CELL: usize = 40;
const RIM: usize = 18;

/// `game` stands before the move of `ply`.
pub(super) fn diagram(game: &dyn Game, ply: &ReviewedMove) -> String {
    let (variant, size) = (game.variant(), game.variant().board_size());
    let (span, kind) = (size * CELL, if variant.is_draughts() { "draughts" } else { "othello" });
    let whole = span + 2 * RIM;
    let frame = format!(
        r#"<svg class="board {kind}" viewBox="-{RIM} -{RIM} {whole} {whole}" role="img" aria-label="The position before ply {}"><rect class="ground" width="{span}" height="{span}"/>"#,
        ply.number
    );
    let (mut svg, mut centres) = (vec![frame], [(0, 0); 64]);
    for (row, column) in (0..size * size).map(|cell| (cell / size, cell % size)) {
        let Some(square) = variant.square_at(row, column) else { continue };
        let (left, top) = (column * CELL, row * CELL);
        let (x, y) = (left + CELL / 2, top + CELL / 2);
        centres[usize::from(square)] = (x, y);
        svg.push(format!(
            r#"<rect class="square" x="{left}" y="{top}" width="{CELL}" height="{CELL}"/>"#
        ));
        if let Some(Piece { color, is_king }) = game.piece(square) {
            svg.push(format!(r#"<circle class="{color}" cx="{x}" cy="{y}" r="15"/>"#));
            if is_king {
                svg.push(format!(r#"<circle class="crown" cx="{x}" cy="{y}" r="7"/>"#));
            }
        }
        if variant.is_draughts() {
            let (x, y) = (left + 1, top + 9);
            svg.push(format!(r#"<text class="number" x="{x}" y="{y}">{square}</text>"#));
        }
    }
    for (line, letter) in ('a'..='h').enumerate().filter(|_| !variant.is_draughts()) {
        let middle = line * CELL + CELL / 2;
        svg.push(format!(r#"<text x="{middle}" y="-5">{letter}</text>"#));
        svg.push(format!(r#"<text x="-9" y="{}">{}</text>"#, middle + 5, line + 1));
    }
    svg.extend([mark(&ply.best, "best", &centres), mark(&ply.played, "played", &centres)]);
    svg.concat() + "</svg>"
}

/// A ring where the move ends, and in draughts a line along its way.
fn mark(action: &Action, class: &str, centres: &[(usize, usize); 64]) -> String {
    let points: Vec<_> =
        action.squares().iter().map(|&square| centres[usize::from(square)]).collect();
    let Some((x, y)) = points.last() else { return String::new() };
    let way = joined(points.iter().map(|(x, y)| format!("{x},{y}")), " ");
    format!(
        r#"<g class="{class}"><polyline points="{way}"/><circle cx="{x}" cy="{y}" r="12"/></g>"#
    )
}
