//! Othello Quest's record in JSON, and a plain JSON list of moves.

use anyhow::{Context, Result, anyhow, ensure};
use serde_json::{Deserializer, Value};

use super::draft::Draft;
use super::sheet::{Tags, tidy};
use super::transcript::first_line;
use crate::engine::Variant;
use crate::game::{Action, ByColor};
use crate::text::quoted;

pub(super) fn begins(text: &str) -> bool {
    let inside = text.trim_start_matches(|c: char| c.is_whitespace() || "[{".contains(c));
    text.starts_with(['[', '{']) && inside.starts_with('"')
}

pub(super) fn read(text: &str) -> (&str, Option<Result<Draft>>) {
    // A list of records is taken apart here, so that it may be of any length.
    let is_list_of_moves =
        text.strip_prefix('[').is_some_and(|it| it.trim_start().starts_with('"'));
    if let Some(rest) = text.strip_prefix(|c: char| c.is_whitespace() || "[],".contains(c))
        && !is_list_of_moves
    {
        return (rest, None);
    }
    if !text.starts_with(['{', '[']) {
        return (first_line(text).1, None);
    }
    let mut records = Deserializer::from_str(text).into_iter::<Value>();
    match records.next() {
        Some(Ok(record)) => (&text[records.byte_offset()..], Some(draft(&record))),
        _ => (
            text.find("\n{").map_or("", |next| &text[next..]),
            Some(Err(anyhow!("it is not whole JSON"))),
        ),
    }
}

fn draft(record: &Value) -> Result<Draft> {
    let record = record.pointer("/args/0").unwrap_or(record);
    let text = |pointer| record.pointer(pointer).and_then(Value::as_str).unwrap_or("");
    // The types differ in their clock, but for those that end in another size of board.
    let kind = text("/gtype");
    let is_usual = kind.is_empty() || (kind.starts_with("reversi") && !kind.ends_with(['0', '6']));
    ensure!(is_usual, "the game {} is not supported", quoted(kind));

    let tags = Tags {
        names: ByColor { black: "/players/0/name", white: "/players/1/name" }
            .map(|it| tidy(text(it))),
        date: tidy(&text("/created").split('T').next().unwrap_or("").replace('-', ".")),
        ..Tags::default()
    };
    let mut draft = Draft { variant: Some(Variant::Othello), tags, ..Draft::default() };
    let moves = record.pointer("/position/moves").or(Some(record).filter(|it| it.is_array()));
    let moves = moves.context("it has no position with moves, as Othello Quest writes")?;
    for list in record.pointer("/position/startPos").into_iter().chain([moves]) {
        for entry in list.as_array().map_or(std::slice::from_ref(list), Vec::as_slice) {
            // An entry without a move only says how the game ended.
            let actions = match entry.get("m").unwrap_or(entry).as_str().unwrap_or("") {
                "-" => vec![Action::Pass],
                text => Action::read_all(text)
                    .with_context(|| format!("move {}", draft.moves.len() + 1))?,
            };
            for action in actions {
                draft.add(None, action);
            }
        }
    }
    Ok(draft)
}
