//! One game a line: its moves, a position, or both. This takes in board strings, OBF and FEN.

use anyhow::{Result, anyhow};
use nom::branch::alt;
use nom::bytes::complete::{is_a, tag_no_case, take_while};
use nom::character::complete::{one_of, space0};
use nom::combinator::{opt, recognize, verify};
use nom::multi::many_m_n;
use nom::{IResult, Parser};

use super::builder::{RecordBuilder, Start};
use super::labels::Labels;
use super::moves::{gap, has_prose, head, move_number, moves_at, opening_name, written};
use super::notes::Note;
use super::record::GameRecord;
use super::results::{is_plausible, points, result};
use super::tags::name_opening;
use super::tokens::has_tag;
use crate::game::Color;
use crate::platform::text::{first_line, joined, quoted, unquoted};

/// So much of a line tells a title from a game.
const TITLE_LENGTH: usize = 100;
/// Begins a line that names the game of the next one.
const VARIANT_LABEL: &str = "Variant:";

/// Whether a line is meant as a game, even if it is a bad one, rather than as a title.
pub(super) fn begins(line: &str) -> bool {
    let line = content(line);
    let has_run = line.char_indices().take(TITLE_LENGTH).any(|(at, _)| moves_at(&line[at..]) > 1);
    has_position(line) || has_run || (moves_at(line) > 0 && !has_prose(line))
}

/// A `FEN` tag counts only if a semicolon and moves follow it, and else begins a game of PDN.
pub(super) fn has_position(line: &str) -> bool {
    let line = content(line);
    // A rule of dashes or stars is made of cells too.
    let is_rule = line.bytes().all(|byte| Some(byte) == line.bytes().next());
    let has_moves = |rest| moves_at(leading_moves(gap(rest))) > 0;
    position(line).is_ok_and(|(rest, _)| !is_rule && (!has_tag(line) || has_moves(rest)))
}

/// Whether `Key: value` lines and then a game begin `text`.
pub(super) fn has_labels(text: &str) -> bool {
    Labels::read(text).is_some_and(|(_, rest)| {
        let line = head(rest);
        has_position(line) || moves_at(content(line)) > 0
    })
}

/// A line from where its first move would stand.
pub(super) fn leading_moves(line: &str) -> &str {
    let line = content(line);
    move_number(line).map_or(line, |(rest, _)| rest.trim_start())
}

pub(super) fn read(text: &str, is_draughts: Option<bool>) -> (&str, Option<Result<RecordBuilder>>) {
    let parse = |line: &str| parse(line, is_draughts);
    let before = Labels::read(text).filter(|_| has_labels(text));
    let (line, rest) = first_line(before.as_ref().map_or(text, |(_, rest)| rest));
    // Zebra has the cells, the mover in words and a comment, each on its line.
    let (mover, after) = first_line(rest.trim_start());
    let is_mover = mover.len() < TITLE_LENGTH && mover.trim().to_lowercase().ends_with(" to move");
    if is_mover && !begins(mover) && position(content(line)).is_ok() {
        let after = after.trim_start();
        let has_comment = !begins(head(after)) && !after.starts_with(['[', '(', '{']);
        let rest = if has_comment { first_line(after).1 } else { after };
        return (rest, Some(parse(&format!("{line} {mover}"))));
    }
    if content(line).is_empty() {
        return (rest, None);
    }
    let after = || Labels::read(rest).filter(|_| !rest.trim_start().starts_with(VARIANT_LABEL));
    let labelled = before.map(|(labels, _)| (labels, rest)).or_else(after);
    let Some((labels, rest)) = labelled else { return (rest, Some(parse(line))) };
    (rest, Some(parse(line).and_then(|mut builder| labels.add_to(&mut builder).map(|()| builder))))
}

pub(super) fn write(record: &GameRecord) -> String {
    let moves = record.plies_without_passes().into_iter().map(|(_, action)| action);
    let moves = joined(moves, if record.variant().is_draughts() { " " } else { "" });
    let start = record.game.custom_start().map(|start| record.variant().write_position(start));
    // A blank line would be no game.
    let line = match start.or_else(|| moves.is_empty().then(|| record.game.board_text())) {
        Some(position) => format!("{position};{moves}\n"),
        None => moves + "\n",
    };
    if record.variant().spec().is_usual {
        line
    } else {
        format!("{VARIANT_LABEL} {}\n{line}", record.game.title())
    }
}

fn parse(line: &str, is_draughts: Option<bool>) -> Result<RecordBuilder> {
    let remark = line.find(['#', '%']).or(line.find("//")).map(|start| &line[start..]);
    let (line, mut builder) = (content(line), RecordBuilder::default());
    let (rest, start) = opt(position).parse(line).unwrap_or((line, None));
    let mut rest = gap(rest);
    if let Some(start) = start {
        // What follows a position of OBF is scores, which the notation knows.
        let has_scores = rest.contains(':') && !start.contains(':');
        builder.start = Some(Start::Text(if has_scores { line } else { start }.into()));
        rest = if has_scores { "" } else { rest };
    }
    let mut is_apart = start.is_some();
    while !rest.is_empty() {
        let is_draughts = builder.is_draughts().or(is_draughts);
        let after = if is_apart && let Some(name) = opening_name(rest) {
            name_opening(&mut builder, name);
            ""
        } else if is_apart && let Ok(("", text)) = result(rest, is_draughts == Some(false)) {
            builder.add_result(text);
            ""
        } else if let Ok((after, written)) = written(rest, is_draughts == Some(true)) {
            builder.moves.push((None, written));
            if is_apart && after.is_empty() && points(rest).is_some_and(is_plausible) {
                builder.possible_result = Some(rest.into());
            }
            let unmarked = after.trim_start_matches(['!', '?']);
            if unmarked.len() < after.len() {
                builder.note(Note::Mark(after[..after.len() - unmarked.len()].into()));
            }
            unmarked.trim_start_matches(['!', '?', '*'])
        } else if let Ok((after, _)) = move_number(rest) {
            after
        } else if is_apart && rest == "*" {
            ""
        } else {
            let word = quoted(rest.split_whitespace().next().unwrap_or(rest));
            return Err(anyhow!("move {}: cannot read {word} as a move", builder.moves.len() + 1));
        };
        rest = gap(after);
        is_apart = rest.len() < after.len() && !builder.moves.is_empty();
    }
    if let Some(remark) = remark {
        builder.note(Note::Comment(remark.trim_start_matches(['#', '%', '/']).trim().into()));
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
