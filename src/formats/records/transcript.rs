//! One game a line: its moves, a position, or both. This takes in board strings, OBF and FEN.

use anyhow::{Result, anyhow};
use nom::branch::alt;
use nom::bytes::complete::{is_a, tag_no_case, take_while};
use nom::character::complete::{one_of, space0};
use nom::combinator::{opt, recognize, verify};
use nom::multi::many_m_n;
use nom::{IResult, Parser};

use super::builder::{RecordBuilder, Start};
use super::moves::{gap, move_number, moves_at};
use super::record::GameRecord;
use crate::engine::Variant;
use crate::game::{Action, Color};
use crate::platform::text::{first_line, joined, quoted, unquoted};

/// So much of a line tells a title from a game.
const TITLE_LENGTH: usize = 100;

/// Whether the first line is meant as a game, even if it is a bad one, rather than as a title.
pub(super) fn begins(text: &str) -> bool {
    let line = content(first_line(text).0);
    let has_prose = line.as_bytes().windows(3).any(|run| run.iter().all(u8::is_ascii_alphabetic));
    let has_run = line.char_indices().take(TITLE_LENGTH).any(|(at, _)| moves_at(&line[at..]) > 1);
    // A rule of dashes or stars is made of cells too.
    let is_rule = line.bytes().all(|byte| Some(byte) == line.bytes().next());
    (position(line).is_ok() && !is_rule) || has_run || (moves_at(line) > 0 && !has_prose)
}

pub(super) fn read(text: &str) -> (&str, Option<Result<RecordBuilder>>) {
    let (line, rest) = first_line(text.trim_start());
    // Zebra has the cells, the mover in words and a comment, each on its line.
    let (mover, after) = first_line(rest.trim_start());
    if mover.trim().to_ascii_lowercase().ends_with(" to move")
        && !begins(mover)
        && position(content(line)).is_ok()
    {
        let after = after.trim_start();
        let rest = if begins(after) { after } else { first_line(after).1 };
        return (rest, Some(parse(&format!("{line} {mover}"))));
    }
    (rest, (!content(line).is_empty()).then(|| parse(line)))
}

/// The game on one line, or `None` if that is blank or a comment.
pub(crate) fn read_line(line: &str, variant: Variant) -> Option<Result<GameRecord>> {
    let replay = |builder| RecordBuilder { variant: Some(variant), ..builder }.replay(variant);
    (!content(line).is_empty()).then(|| parse(line).and_then(replay))
}

pub(super) fn is_legal_game(line: &str) -> bool {
    begins(line) && parse(line).and_then(|builder| builder.replay(Variant::Othello)).is_ok()
}

pub(super) fn write(record: &GameRecord) -> String {
    let moves = record.plies_without_passes().into_iter().map(|(_, action)| action);
    let moves = joined(moves, if record.variant().is_draughts() { " " } else { "" });
    let start = record.game.custom_start().map(|start| record.variant().write_position(start));
    // A blank line would be no game.
    match start.or_else(|| moves.is_empty().then(|| record.game.board_text())) {
        Some(position) => format!("{position};{moves}\n"),
        None => moves + "\n",
    }
}

fn parse(line: &str) -> Result<RecordBuilder> {
    let (line, mut builder) = (content(line), RecordBuilder::default());
    let (rest, start) = opt(position).parse(line).unwrap_or((line, None));
    let mut rest = gap(rest);
    if let Some(start) = start {
        // What follows a position of OBF is scores, which the notation knows.
        let has_scores = rest.contains(':');
        builder.start = Some(Start::Text(if has_scores { line } else { start }.into()));
        rest = if has_scores { "" } else { rest };
    }
    while !rest.is_empty() {
        if let Ok((after, action)) = Action::parse(rest) {
            builder.add(None, action);
            rest = gap(after);
        } else if let Ok((after, _)) = move_number(rest) {
            rest = gap(after);
        } else {
            let word = quoted(rest.split_whitespace().next().unwrap_or(rest));
            return Err(anyhow!("move {}: cannot read {word} as a move", builder.moves.len() + 1));
        }
    }
    Ok(builder)
}

/// What is meant as a position. Whether it is a sound one is for the notation to say.
fn position(line: &str) -> IResult<&str, &str> {
    let fen_tag = opt((is_a("["), space0, tag_no_case("FEN"), is_a(" \"")));
    let fen = (
        fen_tag,
        one_of("BWbw"),
        space0,
        is_a(":"),
        verify(take_while(|c| c != ';'), |sides: &str| sides.contains(':')),
    );
    let cell = (one_of("XxOo*-.bBwW01"), space0);
    let words = (Color::parse_word, opt(tag_no_case(" to move")));
    let mover = alt((recognize(words), recognize(one_of("XxOo*-.bBwW01"))));
    alt((recognize(fen), recognize((many_m_n(32, 64, cell), opt(mover))))).parse(line)
}

/// A line without its comment, and without what a spreadsheet puts round it.
fn content(line: &str) -> &str {
    let line =
        ["#", "%", "//"].iter().fold(line, |line, mark| line.split(mark).next().unwrap_or(line));
    let line = unquoted(line.trim_matches(|c: char| c.is_whitespace() || c == ','));
    if line.starts_with(';') { "" } else { line }
}
