//! Writing the moves of PGN and PDN together with their notes.

use super::notes::{Note, notes_after, usual_mark};
use super::quest;
use super::record::GameRecord;

/// The pieces between which a line may break. `spelt` gives a move the format's spelling.
pub(super) fn words(record: &GameRecord, spelt: impl Fn(String) -> String) -> Vec<String> {
    let (plies, notes) = (record.plies(), record.notes());
    let skipped =
        usize::from(plies.first().is_some_and(|it| it.0 != record.variant().start().turn));
    let line = Line { next: skipped, has_move: false };
    let mut text = Movetext { words: Vec::new(), line, outer: Vec::new(), last: Last::Other };
    for ply in 0..=plies.len() {
        if ply > 0 {
            text.add_move(&spelt(plies[ply - 1].1.to_string()));
        }
        for (_, note) in notes_after(notes, ply) {
            match note {
                Note::Move(_, action) => text.add_move(&spelt(action.to_string())),
                Note::Unplayable(spelling) => text.add_move(spelling),
                Note::Comment(comment) => text.add(braced(comment), Last::Other),
                Note::Mark(mark) => text.add_mark(mark),
                Note::Open => text.open(),
                Note::Close => text.close(),
            }
        }
    }
    text.words
}

struct Movetext {
    words: Vec<String>,
    line: Line,
    /// The lines that the present one is a variation of.
    outer: Vec<Line>,
    last: Last,
}

#[derive(Clone, Copy)]
struct Line {
    /// The next ply, from 0 for the first mover's first.
    next: usize,
    has_move: bool,
}

/// What was written last.
#[derive(Clone, Copy, PartialEq)]
enum Last {
    Move,
    Mark,
    Open,
    Other,
}

impl Movetext {
    fn add(&mut self, word: String, kind: Last) {
        match self.words.last_mut() {
            Some(open) if self.last == Last::Open && kind != Last::Open => *open += &word,
            _ => self.words.push(word),
        }
        self.last = kind;
    }

    fn attach(&mut self, text: &str, kind: Last) {
        self.words.last_mut().into_iter().for_each(|word| *word += text);
        self.last = kind;
    }

    fn add_move(&mut self, spelling: &str) {
        let number = self.line.next / 2 + 1;
        let word = match self.last {
            _ if self.line.next.is_multiple_of(2) => format!("{number}. {spelling}"),
            Last::Move | Last::Mark => spelling.into(),
            Last::Open | Last::Other => format!("{number}... {spelling}"),
        };
        self.line = Line { next: self.line.next + 1, has_move: true };
        self.add(word, Last::Move);
    }

    /// Only a NAG may stand apart from its move.
    fn add_mark(&mut self, mark: &str) {
        let kind =
            if matches!(self.last, Last::Move | Last::Mark) { Last::Mark } else { Last::Other };
        match usual_mark(mark) {
            _ if mark.starts_with('$') => self.add(mark.into(), kind),
            _ if self.last == Last::Move => self.attach(mark, kind),
            Some(index) => self.add(format!("${}", index + 1), kind),
            None => self.add(braced(mark), Last::Other),
        }
    }

    fn open(&mut self) {
        self.outer.push(self.line);
        self.line =
            Line { next: self.line.next - usize::from(self.line.has_move), has_move: false };
        self.add("(".into(), Last::Open);
    }

    fn close(&mut self) {
        self.line = self.outer.pop().unwrap_or(self.line);
        self.attach(")", Last::Other);
    }
}

/// A comment has no escapes, so whatever would end it or begin another game is changed.
fn braced(comment: &str) -> String {
    let text = format!("{{{}}}", comment.replace('}', ")").replace("\n[", "\n ["));
    if quest::begins_object(&text) { text.replacen('"', "'", 2) } else { text }
}
