//! Replaying a written game's variations by the rules.

use super::builder::{Written, WrittenNote};
use super::notes::Note;
use crate::engine::Game;
use crate::game::{Action, Setup};

/// Where a line stands. There is no position after an illegal move.
#[derive(Clone, Copy)]
struct Line {
    /// Where a variation would begin.
    before_move: Option<Setup>,
    now: Option<Setup>,
}

/// `written` has the notes with their plies, and `read` tells what a written move means. An illegal
/// variation does not spoil its game, so its moves are kept as text.
pub(super) fn replay(
    game: &dyn Game,
    written: impl Iterator<Item = (usize, WrittenNote)>,
    read: impl Fn(&Written) -> Option<Action>,
) -> Vec<(usize, Note)> {
    let (positions, mut board) = (game.positions(), game.variant().game(game.goal()));
    let (mut notes, mut open) = (Vec::new(), Vec::<Line>::new());
    for (ply, note) in written {
        match (note, open.last_mut()) {
            (WrittenNote::Plain(note), line) => {
                if note == Note::Open {
                    let main = positions.get(ply.saturating_sub(1)).copied();
                    let start = line.map_or(main, |line| line.before_move);
                    open.push(Line { before_move: start, now: start });
                } else if note == Note::Close {
                    open.pop();
                }
                notes.push((ply, note));
            }
            (WrittenNote::Move(written, spelling), Some(line)) => {
                let is_legal = line.now.zip(read(&written)).is_some_and(|(now, action)| {
                    board.set_up(now).is_ok() && board.play_one(None, &action).is_ok()
                });
                // A forced pass may have come with the move.
                if is_legal && let [.., before, now] = board.positions()[..] {
                    *line = Line { before_move: Some(before), now: Some(now) };
                    let plies = board.movers().into_iter().zip(board.history());
                    notes.extend(plies.map(|(color, action)| (ply, Note::Move(color, action))));
                } else {
                    *line = Line { before_move: line.now, now: None };
                    notes.push((ply, Note::Unplayable(spelling)));
                }
            }
            (WrittenNote::Move(..), None) => {}
        }
    }
    notes
}

/// Names the first illegal move. Those after a set-up are not replayed, and may well be legal.
pub(super) fn remark(notes: &[(usize, Note)]) -> Option<String> {
    let (ply, spelling) = notes.iter().find_map(|(ply, note)| match note {
        Note::Unplayable(spelling) => Some((ply, spelling)),
        _ => None,
    })?;
    let is_set_up = spelling.starts_with('/');
    (!is_set_up)
        .then(|| format!("a variation after ply {ply} has the illegal move '{spelling:.40}'"))
}
