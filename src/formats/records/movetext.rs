//! The grammar that PGN and PDN share: tag pairs, then moves with comments and variations.

use anyhow::{Error, Result, anyhow};

use super::builder::{RecordBuilder, Start, Written, WrittenNote};
use super::moves::{head, move_number, moves_at, opening_name, opens_game, written};
use super::notes::Note;
use super::results::{is_plausible, points};
use super::tokens::{Token, comment, token};
use super::{quest, tags, transcript, tree};
use crate::game::Action;
use crate::platform::text::quoted;

/// More tags than any real game has.
const MAX_TAGS: usize = 200;
/// So many lines of bare moves are searched for a sign that they are one game.
const PASTED_LINES: usize = 40;
/// The NAG of an only move. PDN 3.0 has the star only for the end of a game.
const ONLY_MOVE: &str = "$7";

/// Whether a number and a move begin `text`. Three moves after a line's only number are a
/// transcript in a numbered list.
pub(super) fn is_numbered(text: &str) -> bool {
    move_number(text).is_ok_and(|(rest, _)| {
        let moves = rest.trim_start_matches(|c: char| c.is_whitespace() || c == '.');
        let has_number = || head(moves).split_whitespace().any(|word| move_number(word).is_ok());
        let is_list = || moves_at(head(moves)) > 2 && !has_number();
        written(moves, false).is_ok() && !moves.starts_with('-') && !is_list()
    })
}

/// Whether a line has a comment in braces or a variation, which no transcript has.
pub(super) fn is_annotated(line: &str) -> bool {
    let mut insides = line.split('(').skip(1).map(str::trim_start);
    line.contains('{') || insides.any(|it| moves_at(it) > 0 || move_number(it).is_ok())
}

/// Whether the lines after the first go on with its game, up to an annotation or a result.
pub(super) fn runs_on(text: &str) -> bool {
    let lines = text.lines().skip(1).take(PASTED_LINES).map(|line| head(line).trim());
    let goes_on = |line: &&str| {
        (line.starts_with(['(', '{']) || moves_at(line) > 0)
            && !(opens_game(line) || tree::begins(line) || quest::begins(line))
    };
    let ends = |line: &str| {
        let last = line.rsplit(' ').next().unwrap_or(line);
        matches!(token(last, None), Ok((_, Token::Result | Token::Star)))
    };
    lines.filter(|line| !line.is_empty()).take_while(goes_on).any(|it| is_annotated(it) || ends(it))
}

#[derive(Default)]
struct Reading<'a> {
    builder: RecordBuilder,
    tag_names: Vec<&'a str>,
    /// How many variations are open.
    depth: usize,
    /// How many moves of the main line have followed its last number, if it has any.
    since_number: Option<usize>,
    /// The text of the main line's last move.
    last_move: &'a str,
    /// Words are passed over after the last move, but a move after one may have been meant by it.
    word: Option<&'a str>,
    /// Whether the last token was a word in a variation, which the next one joins in a comment.
    is_in_prose: bool,
    /// The first. The game is read to its end even so, to find the next.
    fault: Option<Error>,
}

pub(super) fn read(text: &str, is_draughts: Option<bool>) -> (&str, Option<Result<RecordBuilder>>) {
    let (mut game, mut rest, mut end) = (Reading::default(), text, None);
    loop {
        let next = rest.trim_start();
        let (space, is_first) = (&rest[..rest.len() - next.len()], next.len() == text.len());
        rest = next;
        if !is_first && game.is_over_before(rest, space.contains('\n')) {
            break;
        }
        if let Some(after) = game.after_remark(rest).filter(|_| !space.is_empty()) {
            rest = after;
            continue;
        }
        let Ok((after, token)) = token(rest, game.builder.is_draughts().or(is_draughts)) else {
            break;
        };
        if game.belongs_to_next(&token, after) {
            break;
        }
        let spelling = &rest[..rest.len() - after.len()];
        rest = after;
        let is_end = game.depth == 0
            && match token {
                Token::Star => !game.is_only_move(rest, space.is_empty() && !is_first),
                Token::Result => !game.has_more_moves(rest),
                _ => false,
            };
        if is_end {
            end = Some(spelling);
            rest = game.after_last_comments(rest);
            break;
        }
        game.take_note(&token, spelling);
        game.take_in(token, spelling);
    }
    (rest, Some(game.finish(end)))
}

impl<'a> Reading<'a> {
    fn is_bare(&self) -> bool {
        self.tag_names.is_empty() && self.depth == 0
    }

    /// Whether the last move is the `Result` tag's `4-6` or the like. One after a number is a move.
    fn ends_in_result(&self) -> bool {
        let is_result = |result| points(self.last_move) == Some(result);
        self.depth == 0
            && self.since_number != Some(1)
            && self.builder.points.is_some_and(is_result)
    }

    /// Whether the next game may begin here without a tag.
    fn may_end(&self) -> bool {
        self.is_bare() || self.ends_in_result()
    }

    /// Whether a game of another format, or the next of a list of games, begins with `text`.
    fn is_over_before(&self, text: &str, is_new_line: bool) -> bool {
        if tree::is_root(text) || quest::begins_object(text) {
            return true;
        }
        let is_complete = self.since_number.is_none_or(|moves| moves >= 2);
        let is_listed = || self.may_end() && is_complete && opens_game(head(text));
        is_new_line
            && !self.builder.moves.is_empty()
            && (transcript::has_position(head(text)) || is_listed())
    }

    fn belongs_to_next(&self, token: &Token, after: &str) -> bool {
        let has_moves = !self.builder.moves.is_empty();
        match *token {
            // Edax writes the date twice.
            Token::Tag(name, _) => {
                let is_again = self.tag_names.iter().any(|seen| seen.eq_ignore_ascii_case(name));
                has_moves || (is_again && !name.eq_ignore_ascii_case("Date"))
            }
            Token::Number("1.") => {
                has_moves && self.may_end() && !after.trim_start().starts_with(['.', '…'])
            }
            _ => false,
        }
    }

    /// A game without tags may end its line as a transcript does, with a comment or a name.
    fn after_remark(&mut self, text: &'a str) -> Option<&'a str> {
        if !self.is_bare() || text.starts_with(|c: char| c.is_ascii_digit()) {
            return None;
        }
        if text.starts_with('#') || text.starts_with("//") {
            let (line, rest) = text.split_at(text.find('\n').unwrap_or(text.len()));
            self.builder.note(Note::Comment(line.trim_start_matches(['#', '/']).trim().into()));
            return Some(rest);
        }
        let Ok((_, Token::Word(_))) = token(text, None) else { return None };
        let line = head(text);
        let name = opening_name(line).filter(|_| !self.builder.moves.is_empty())?;
        tags::name_opening(&mut self.builder, name);
        Some(&text[line.len()..])
    }

    /// Whether a star marks an only move, as the game goes on after it.
    fn is_only_move(&self, after: &str, is_attached: bool) -> bool {
        match next_token(after) {
            Some(Token::Number(number)) => number != "1." && !self.builder.moves.is_empty(),
            Some(Token::Move(_)) => {
                let is_listed =
                    head(after).trim().is_empty() && opens_game(head(after.trim_start()));
                is_attached || (self.since_number == Some(1) && !is_listed)
            }
            Some(Token::Open | Token::Close | Token::Result | Token::Star) => true,
            Some(Token::SetUp(_)) => is_attached,
            _ => false,
        }
    }

    /// Whether the numbers go on after a result. Those of a set-up game may begin anywhere, but
    /// tags come before them.
    fn has_more_moves(&mut self, after: &str) -> bool {
        let goes_on = self.since_number.is_some()
            && matches!(next_token(after), Some(Token::Number(it)) if !it.starts_with("1."))
            && is_numbered(after.trim_start());
        if goes_on {
            self.fail("moves follow the result");
        }
        goes_on
    }

    /// Comments after the result are the game's if they begin on its line, or if they end the file.
    fn after_last_comments(&mut self, mut text: &'a str) -> &'a str {
        loop {
            let next = text.trim_start();
            let is_same_line = !text[..text.len() - next.len()].contains('\n');
            match comment(next) {
                Ok((rest, inside))
                    if next.starts_with('{')
                        && !quest::begins_object(next)
                        && (is_same_line || rest.trim_start().is_empty()) =>
                {
                    self.builder.note(Note::Comment(inside.trim().into()));
                    text = rest;
                }
                _ => return text,
            }
        }
    }

    fn take_note(&mut self, token: &Token, spelling: &str) {
        use WrittenNote::Plain;
        let (builder, is_in_variation) = (&mut self.builder, self.depth > 0);
        let is_prose =
            is_in_variation && matches!(token, Token::Word(_) | Token::Result | Token::Tag(..));
        let was_prose = std::mem::replace(&mut self.is_in_prose, is_prose);
        let note = match (token, &mut builder.notes[..]) {
            (_, [.., (_, Plain(Note::Comment(prose)))]) if is_prose && was_prose => {
                return prose.extend([" ", spelling]);
            }
            _ if is_prose => Plain(Note::Comment(spelling.into())),
            (Token::Comment(text), _) => Plain(Note::Comment(text.trim().into())),
            (Token::Mark, _) if spelling.starts_with(['!', '?', '$']) => {
                Plain(Note::Mark(spelling.into()))
            }
            (Token::Star, _) => Plain(Note::Mark(ONLY_MOVE.into())),
            (Token::Open, _) => Plain(Note::Open),
            // A mark may stand in parentheses, and an empty pair says nothing.
            (Token::Close, [.., (_, Plain(Note::Open)), (_, Plain(Note::Mark(_)))]) => {
                return drop(builder.notes.remove(builder.notes.len() - 2));
            }
            (Token::Close, [.., (_, Plain(Note::Open))]) => return drop(builder.notes.pop()),
            (Token::Close, _) => Plain(Note::Close),
            (Token::Move(written), _) if is_in_variation => {
                WrittenNote::Move(written.clone(), spelling.replace(' ', ""))
            }
            (Token::SetUp(fen), _) if is_in_variation => {
                WrittenNote::Move(Written::SetUp((*fen).into()), spelling.into())
            }
            _ => return,
        };
        builder.notes.push((builder.moves.len(), note));
    }

    fn take_in(&mut self, token: Token<'a>, spelling: &'a str) {
        match token {
            Token::Open => self.depth += 1,
            Token::Close if self.depth > 0 => self.depth -= 1,
            Token::Close => self.fail("a variation is closed that was not open"),
            Token::Word(word) if word.starts_with('{') => self.fail("a comment is not closed"),
            Token::Comment(_) | Token::Mark | Token::Star | Token::Result => {}
            _ if self.depth > 0 => {}
            Token::Number(_) => self.since_number = Some(0),
            Token::Tag(name, value) => {
                self.tag_names.extend((self.tag_names.len() < MAX_TAGS).then_some(name));
                self.word = None;
                if let Err(fault) = tags::take_tag(&mut self.builder, name, &value) {
                    self.fault.get_or_insert(fault);
                }
            }
            Token::SetUp(fen) if self.builder.moves.is_empty() => {
                self.builder.start = Some(Start::Text(fen.into()));
            }
            Token::SetUp(fen) => self.builder.moves.push((None, Written::SetUp(fen.into()))),
            Token::Move(written) => {
                if let Some(word) = self.word {
                    self.fail(&format!("cannot read {} as a move", quoted(word)));
                }
                self.builder.moves.push((None, written));
                (self.last_move, self.since_number) =
                    (spelling, self.since_number.map(|it| it + 1));
            }
            Token::Word(word)
                if word.starts_with('[') || word.contains(|c: char| c.is_ascii_digit()) =>
            {
                self.fail(&format!("cannot read {}", quoted(word)));
            }
            Token::Word(word) => self.word = self.word.or(Some(word)),
        }
    }

    /// `end` is the result or the star that ended the game.
    fn finish(mut self, end: Option<&str>) -> Result<RecordBuilder> {
        if let Some(word) = self.word.filter(|word| word.len() <= 2) {
            self.fail(&format!("cannot read {} as a move", quoted(word)));
        }
        if self.depth > 0 {
            self.fail("a variation is not closed");
        }
        let (is_result, builder) = (self.ends_in_result(), &mut self.builder);
        let is_last =
            matches!(builder.moves.last(), Some((_, Written::Action(Action::Travel { .. }))));
        match (end, points(self.last_move).filter(|_| is_last)) {
            (Some(result), _) if result != "*" => builder.add_result(result),
            (None, Some(_)) if is_result => _ = builder.moves.pop(),
            (_, Some(last)) if builder.points.map_or(is_plausible(last), |it| it == last) => {
                builder.possible_result = Some(self.last_move.into());
            }
            _ => {}
        }
        self.fault.map_or(Ok(self.builder), Err)
    }

    fn fail(&mut self, cause: &str) {
        self.fault.get_or_insert_with(|| anyhow!("move {}: {cause}", self.builder.moves.len() + 1));
    }
}

/// The next token that is no comment and no mark, unless another format comes first.
fn next_token(mut text: &str) -> Option<Token<'_>> {
    loop {
        text = text.trim_start();
        if tree::begins(text) || quest::begins_object(text) || transcript::has_position(head(text))
        {
            return None;
        }
        match token(text, None).ok()? {
            (rest, Token::Comment(_) | Token::Mark) => text = rest,
            (_, token) => return Some(token),
        }
    }
}
