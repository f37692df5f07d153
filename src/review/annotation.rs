//! A review as notes in its game: marks, comments and the better lines.

use super::judge::{Review, ReviewedMove};
use crate::formats::records::{Annotations, GameRecord, Note, notes_after, with_depths};
use crate::game::Color;

/// Begins each line of our comments, so that a later review can replace them.
const SIGNATURE: &str = "negaply: ";
/// How much of a better line is written.
const LINE_PLIES: usize = 8;

pub(crate) fn annotated(review: &Review) -> GameRecord {
    let (old, missing) = (review.record.notes(), review.missing());
    let mut notes = Vec::new();
    for number in 0..=review.record.game.plies() {
        let own = notes_after(old, number);
        let new = match number.checked_sub(missing + 1) {
            Some(index) => with_verdict(review, &review.plies[index], users_notes(own)),
            None if missing == 0 => {
                let names = review.names();
                let sides = [Color::Black, Color::White]
                    .map(|color| signed(&format!("{}: {}", names[color], review.summary(color))));
                let effort = signed(&format!("reviewed at {}", review.effort));
                users_notes(own)
                    .into_iter()
                    .map(|(_, note)| note)
                    .chain([effort])
                    .chain(sides)
                    .collect()
            }
            None => own.iter().map(|(_, note)| note.clone()).collect(),
        };
        notes.extend(new.into_iter().map(|note| (number, note)));
    }
    let mut record = review.record.clone();
    record.tags.annotations = Annotations::new(&*record.game, notes);
    record
}

fn signed(text: &str) -> Note {
    Note::Comment(format!("{SIGNATURE}{text}"))
}

fn with_verdict(review: &Review, ply: &ReviewedMove, notes: Vec<(usize, Note)>) -> Vec<Note> {
    let has_mark = with_depths(&notes).any(|note| matches!(note, (0, Note::Mark(_))));
    let mut notes: Vec<_> = notes.into_iter().map(|(_, note)| note).collect();
    let Some(mark) = review.mark(ply) else { return notes };
    if !has_mark {
        notes.insert(0, Note::Mark(mark.into()));
    }
    let (ReviewedMove { score, best_score, loss, .. }, unit) = (ply, review.unit());
    notes.extend([signed(&format!("{score}, which loses {loss:.2} {unit}")), Note::Open]);
    // Passes are moves, so the sides always take turns.
    let colors = [ply.color, !ply.color].into_iter().cycle();
    let line = ply.lines.iter().take(1).flat_map(|line| &line.pv).take(LINE_PLIES);
    for (index, (color, action)) in colors.zip(line).enumerate() {
        notes.push(Note::Move(color, action.clone()));
        notes.extend((index == 0).then(|| signed(&best_score.to_string())));
    }
    notes.push(Note::Close);
    notes
}

/// The notes without those of an earlier review. A line of ours stays if the user has added a note.
pub(super) fn users_notes(notes: &[(usize, Note)]) -> Vec<(usize, Note)> {
    let is_ours = |line: &str| line.starts_with(SIGNATURE);
    let (mut kept, mut rest) = (Vec::new(), notes);
    while let [(ply, note), after @ ..] = rest {
        rest = after;
        match (note, after) {
            (Note::Open, [(_, Note::Move(..)), (_, Note::Comment(text)), line @ ..])
                if is_ours(text) && !text.contains('\n') =>
            {
                let moves = line.iter().take_while(|it| matches!(it.1, Note::Move(..))).count();
                match &line[moves..] {
                    [(_, Note::Close), after @ ..] if moves < LINE_PLIES => rest = after,
                    _ => kept.push((*ply, Note::Open)),
                }
            }
            // SGF has all the comments on a move in one.
            (Note::Comment(text), _) if text.lines().any(is_ours) => {
                let lines: Vec<_> = text.lines().filter(|line| !is_ours(line)).collect();
                kept.extend((!lines.is_empty()).then(|| (*ply, Note::Comment(lines.join("\n")))));
            }
            _ => kept.push((*ply, note.clone())),
        }
    }
    kept
}
