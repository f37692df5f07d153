//! A review as the JSON that `page.js` reads. The script knows no rules: each move says which
//! squares it changes.

use serde_json::{Value, json};

use crate::engine::{Game, Variant};
use crate::formats::records::{Note, notes_after, with_depths};
use crate::game::{Action, Color, Piece, Setup};
use crate::review::annotation::users_notes;
use crate::review::judge::{Review, ReviewedMove, capped};

/// How much of the best line can be played through, and of the others.
const LINE_PLIES: [usize; 2] = [12, 4];

pub(super) fn game(number: u64, review: &Review) -> Value {
    let (record, variant, names) = (&review.record, review.record.variant(), review.names());
    let (positions, notes) = (record.game.positions(), record.notes());
    let board = &mut *variant.game(record.game.goal());
    let (size, missing) = (variant.board_size(), review.missing());
    let cells: Vec<_> =
        (0..size * size).map(|cell| variant.square_at(cell / size, cell % size)).collect();
    let mut drawing = Drawing { board, cells: &cells };

    let plies = record.plies().into_iter().enumerate().map(|(index, (color, action))| {
        let (before, notes) = (positions[index], users_notes(notes_after(notes, index + 1)));
        let mut ply = json!({
            "color": color.to_string(), "move": drawing.line(before, [&action]).pop(),
            "comments": comments(&notes), "lines": [],
            "variations": variations(&notes).into_iter().map(|line| drawing.line(before, line)).collect::<Value>(),
        });
        if let Some(verdict) = index.checked_sub(missing).map(|index| &review.plies[index]) {
            ply["verdict"] = verdict_of(review, verdict);
            let lines = verdict.lines.iter().enumerate().map(|(rank, line)| {
                let moves = drawing.line(before, line.pv.iter().take(LINE_PLIES[rank.min(1)]));
                json!({"score": line.score.to_string(), "moves": moves})
            });
            ply["lines"] = lines.collect();
        }
        ply
    });
    let plies: Vec<_> = plies.collect();
    let summary = |color| {
        let worst: Vec<_> = review.worst(color).iter().map(|ply| ply.number).collect();
        json!({"name": names[color], "summary": review.summary(color), "worst": worst})
    };
    json!({
        "number": number, "title": review.title(), "description": review.description(),
        "unit": review.unit(), "step": variant.spec().review.step,
        "family": if variant.is_draughts() { "draughts" } else { "othello" }, "size": size,
        "labels": cells.iter().map(|cell| cell.map(|square| label(variant, square))).collect::<Value>(),
        "start": drawing.pieces(positions[0]).into_iter().collect::<String>(),
        "comments": comments(&users_notes(notes_after(notes, 0))),
        "sides": [summary(Color::Black), summary(Color::White)], "plies": plies,
    })
}

/// A square's name in moves.
fn label(variant: Variant, square: u8) -> String {
    if variant.is_draughts() {
        variant.square_names().of(square)
    } else {
        Action::Place(square).to_string()
    }
}

fn verdict_of(review: &Review, ply: &ReviewedMove) -> Value {
    let sign = if ply.color == Color::Black { 1.0 } else { -1.0 };
    json!({
        "score": ply.score.to_string(), "lead": sign * capped(ply.score, review.record.variant()),
        "best": ply.best.to_string(), "bestScore": ply.best_score.to_string(), "loss": ply.loss,
        "mark": review.mark(ply).unwrap_or(""), "exact": ply.exact,
    })
}

fn comments(notes: &[(usize, Note)]) -> Vec<String> {
    let comments = with_depths(notes).filter_map(|note| match note {
        (0, Note::Comment(text)) => Some(text.clone()),
        _ => None,
    });
    comments.collect()
}

/// The moves of each variation, without the variations within it.
fn variations(notes: &[(usize, Note)]) -> Vec<Vec<&Action>> {
    let mut lines = Vec::<Vec<_>>::new();
    for note in with_depths(notes) {
        match (note, lines.last_mut()) {
            ((1, Note::Open), _) => lines.push(Vec::new()),
            ((1, Note::Move(_, action)), Some(line)) => line.push(action),
            _ => {}
        }
    }
    lines.retain(|line| !line.is_empty());
    lines
}

/// Puts positions and moves in terms of cells, which count row by row from the top left.
struct Drawing<'a> {
    board: &'a mut dyn Game,
    /// The square of each cell.
    cells: &'a [Option<u8>],
}

impl Drawing<'_> {
    fn pieces(&mut self, position: Setup) -> Vec<char> {
        _ = self.board.set_up(position);
        self.present_pieces()
    }

    fn present_pieces(&self) -> Vec<char> {
        let letter = |piece| match piece {
            None => '.',
            Some(Piece { color: Color::Black, is_king }) => {
                if is_king {
                    'B'
                } else {
                    'b'
                }
            }
            Some(Piece { color: Color::White, is_king }) => {
                if is_king {
                    'W'
                } else {
                    'w'
                }
            }
        };
        self.cells.iter().map(|cell| letter(cell.and_then(|it| self.board.piece(it)))).collect()
    }

    /// Each move as its text, the cells of its route, the cells that change, and their new pieces.
    fn line<'m>(
        &mut self,
        start: Setup,
        moves: impl IntoIterator<Item = &'m Action>,
    ) -> Vec<Value> {
        let mut before = self.pieces(start);
        let step = |action: &Action| {
            self.board.play_one(None, action).ok()?;
            let after = self.present_pieces();
            let cell_of = |&square| self.cells.iter().position(|&cell| cell == Some(square));
            let route: Vec<_> = action.squares().iter().filter_map(cell_of).collect();
            let changed: Vec<_> = (0..after.len()).filter(|&it| before[it] != after[it]).collect();
            let pieces: String = changed.iter().map(|&cell| after[cell]).collect();
            before = after;
            Some(json!([action.to_string(), route, changed, pieces]))
        };
        moves.into_iter().map_while(step).collect()
    }
}
