//! Othello Quest's record in JSON, and a plain JSON list of moves.

use anyhow::{Context, Result, anyhow, bail, ensure};
use nom::bytes::complete::{take_till, take_while_m_n};
use nom::character::complete::{char, multispace0, one_of};
use nom::{IResult, Parser};
use serde_json::{Deserializer, Value};

use super::builder::RecordBuilder;
use super::record::{Tags, tidy};
use crate::game::{Action, ByColor};
use crate::platform::text::quoted;

/// A record, a list of records, or a list of moves.
pub(super) fn begins(text: &str) -> bool {
    let brackets = take_while_m_n(0, 200, |c: char| c.is_whitespace() || c == '[');
    let mut moves = (char('['), multispace0, string, multispace0, one_of(",]"));
    (brackets, object).parse(text).is_ok() || moves.parse(text).is_ok()
}

/// A comment of PDN has a brace too, but hardly a quotation and a colon after it.
pub(super) fn begins_object(text: &str) -> bool {
    object(text).is_ok()
}

fn object(text: &str) -> IResult<&str, ()> {
    (char('{'), multispace0, string, multispace0, char(':')).map(drop).parse(text)
}

fn string(text: &str) -> IResult<&str, ()> {
    (char('"'), take_till(|c| c == '"' || c == '\n'), char('"')).map(drop).parse(text)
}

pub(super) fn read(text: &str) -> (&str, Option<Result<RecordBuilder>>) {
    // A list of records is taken apart here, so that it may be of any length.
    let is_list_of_moves =
        text.strip_prefix('[').is_some_and(|it| it.trim_start().starts_with('"'));
    if let Some(rest) = text.strip_prefix(|c: char| c.is_whitespace() || "[],".contains(c))
        && !is_list_of_moves
    {
        return (rest, None);
    }
    let mut records = Deserializer::from_str(text).into_iter::<Value>();
    match records.next() {
        Some(Ok(record)) => (&text[records.byte_offset()..], Some(parse(&record))),
        _ => match text.find("\n{") {
            Some(next) => (&text[next..], Some(Err(anyhow!("it is not whole JSON")))),
            None => {
                ("", Some(Err(anyhow!("it is not whole JSON, so nothing after it can be read"))))
            }
        },
    }
}

fn parse(record: &Value) -> Result<RecordBuilder> {
    ensure!(record.pointer("/args/1/position").is_none(), "it wraps more than one record");
    let record = record.pointer("/args/0").or(record.get("args")).unwrap_or(record);
    let text = |pointer| record.pointer(pointer).and_then(Value::as_str).unwrap_or("");
    // The types differ in their clock, but for those that end in another size of board.
    let kind = text("/gtype");
    let is_usual = kind.is_empty() || (kind.starts_with("reversi") && !kind.ends_with(['0', '6']));
    ensure!(is_usual, "the game {} is not supported", quoted(kind));

    let names = ByColor { black: "/players/0/name", white: "/players/1/name" };
    let date = tidy(&text("/created").split(['T', ' ']).next().unwrap_or("").replace('-', "."));
    let tags = Tags { names: names.map(|it| tidy(text(it))), date, ..Tags::default() };
    let mut builder = RecordBuilder::othello(tags);
    let moves = record.pointer("/position/moves").or(Some(record).filter(|it| it.is_array()));
    let moves = moves.context("it has no position with moves, as Othello Quest writes")?;
    for list in record.pointer("/position/startPos").into_iter().chain([moves]) {
        for entry in list.as_array().map_or(std::slice::from_ref(list), Vec::as_slice) {
            let number = builder.moves.len() + 1;
            let actions = match entry.get("m").unwrap_or(entry).as_str() {
                Some("-") => vec![Action::Pass],
                Some(text) => Action::read_all(text).with_context(|| format!("move {number}"))?,
                // Such an entry only says how the game ended.
                None if entry.is_null() || entry.get("s").is_some() => Vec::new(),
                None => {
                    bail!("move {number}: cannot read {} as a move", quoted(&entry.to_string()))
                }
            };
            for action in actions {
                builder.add(None, action);
            }
        }
    }
    Ok(builder)
}
