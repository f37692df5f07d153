//! Telling the format of the next game in a text. Files get joined, so each game may have its own.

use anyhow::Result;

use super::builder::RecordBuilder;
use super::moves::{has_prose, head, moves_at, opens_game};
use super::results::result;
use super::tokens::{ESCAPED_LINE_END, comment, has_tag, set_up};
use super::{movetext, quest, transcript, tree};
use crate::platform::text::first_line;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Reader {
    /// GGF and SGF.
    Tree,
    Json,
    /// PGN and PDN.
    Movetext,
    Transcript,
}

/// What a text begins with. All but a game come with the text that follows them.
pub(super) enum Found<'a> {
    Game(Reader),
    Comment(&'a str),
    Title(&'a str),
}

impl Reader {
    /// Reads the first game of a text, and gives what follows it. There is no game if only
    /// punctuation was passed over. `is_draughts` is what the user has said of games that do not tell.
    pub(super) fn read(
        self,
        text: &str,
        is_draughts: Option<bool>,
    ) -> (&str, Option<Result<RecordBuilder>>) {
        match self {
            Self::Tree => tree::read(text),
            Self::Json => quest::read(text),
            Self::Movetext => movetext::read(text, is_draughts),
            Self::Transcript => transcript::read(text, is_draughts),
        }
    }
}

/// Properties and tags are sure signs, while a title may happen to look like moves.
pub(super) fn is_sure(text: &str) -> bool {
    tree::begins(text) || has_tag(text)
}

/// `text` begins with no white space. What has no sign of its own is taken for a damaged game of
/// the `previous` format if it could be one, so that it is reported.
pub(super) fn detect(text: &str, previous: Option<Reader>) -> Found<'_> {
    let (line, after) = (head(text), |reader| previous == Some(reader));
    if tree::begins(text) || (after(Reader::Tree) && tree::has_properties(line) && !has_tag(text)) {
        return Found::Game(Reader::Tree);
    }
    if has_tag(text) && !transcript::has_position(line) {
        return Found::Game(Reader::Movetext);
    }
    if quest::begins(text) || (after(Reader::Json) && text.starts_with(['{', '[', ']', ','])) {
        return Found::Game(Reader::Json);
    }
    if let Ok((rest, _)) = comment(text) {
        return Found::Comment(rest);
    }
    if text.starts_with('#') || text.starts_with("//") {
        return Found::Comment(first_line(text).1);
    }
    if transcript::has_position(line) || transcript::has_labels(text) {
        return Found::Game(Reader::Transcript);
    }
    if after(Reader::Movetext)
        && let Some(rest) = text
            .strip_prefix('*')
            .or(text.strip_prefix(ESCAPED_LINE_END))
            .or(result(text, false).ok().map(|it| it.0))
    {
        return Found::Comment(rest);
    }
    if is_movetext(text, previous) {
        return Found::Game(Reader::Movetext);
    }
    if is_transcript(text, previous) {
        return Found::Game(Reader::Transcript);
    }
    let mut places = line.match_indices(['(', ' ']).map(|(at, _)| text[at..].trim_start());
    let is_game =
        |it: &&str| tree::is_root(it) || (it.starts_with("1.") && movetext::is_numbered(it));
    Found::Title(places.find(is_game).unwrap_or_else(|| first_line(text).1))
}

fn is_movetext(text: &str, previous: Option<Reader>) -> bool {
    let (line, is_list) = (head(text), previous == Some(Reader::Transcript));
    let is_pasted = || movetext::is_annotated(line) || (!is_list && movetext::runs_on(text));
    (movetext::is_numbered(text) && (!is_list || text.starts_with("1.")))
        || set_up(line).is_ok()
        || (previous == Some(Reader::Movetext) && text.starts_with(['[', '{']))
        || (moves_at(transcript::leading_moves(line)) > 0 && is_pasted())
}

fn is_transcript(text: &str, previous: Option<Reader>) -> bool {
    let line = head(text);
    let is_heading = || moves_at(line) == 0 && is_sure(first_line(text).1.trim_start());
    match previous {
        Some(Reader::Transcript) => !is_heading(),
        None => transcript::begins(line),
        Some(reader) => {
            let moves = transcript::leading_moves(line);
            moves_at(moves) > 1
                || (opens_game(moves) && !has_prose(line))
                || (reader == Reader::Movetext && moves_at(moves) > 0 && !has_prose(line))
        }
    }
}
