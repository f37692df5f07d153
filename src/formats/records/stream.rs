//! The written games of a text file, read through a window so that memory stays bounded.

use std::io::Read;

use anyhow::{Result, anyhow, bail};

use super::builder::{RecordBuilder, WrittenNote};
use super::detection::{Found, Reader, detect, is_sure};
use super::moves::head;
use super::notes::Note;
use super::sgf;
use super::tokens::comment;
use crate::platform::encoding::Decoder;
use crate::platform::text::quoted;

/// The most text that one game may have. So much is always kept in view.
const MAX_GAME: usize = 1 << 20;

/// The first game must begin within so many lines of title.
const TITLE_LINES: usize = 1000;

pub(super) struct TextStream {
    decoder: Decoder<'static>,
    window: String,
    /// How much of the window has been read.
    used: usize,
    has_more: bool,
    previous: Option<Reader>,
    /// The line that has been reached, from 1.
    line: usize,
    /// The line on which the last game began.
    pub(super) game_line: usize,
    /// How many lines were neither a game nor a comment, and the first of them.
    titles: usize,
    first_title: String,
    /// The comments since the last game, which PGN and PDN put before the next one's tags.
    preface: Vec<String>,
    preface_bytes: usize,
}

impl TextStream {
    /// Goes to the first game.
    pub(super) fn open(input: impl Read + 'static) -> Result<Self> {
        let mut stream = Self {
            decoder: Decoder::new(input, sgf::declared_encodings)?,
            window: String::new(),
            used: 0,
            has_more: true,
            previous: None,
            line: 1,
            game_line: 1,
            titles: 0,
            first_title: String::new(),
            preface: Vec::new(),
            preface_bytes: 0,
        };
        // Before tags or properties, a line is judged as strictly as it would be after them.
        stream.skip_space()?;
        let lines = stream.text().lines().map(str::trim_start).filter(|line| !line.is_empty());
        let has_sure_sign = lines.take(TITLE_LINES).any(is_sure);
        stream.previous = has_sure_sign.then_some(Reader::Tree);
        while stream.skip_space()? && stream.titles < TITLE_LINES {
            // Bytes that are no text may look like a move by chance.
            if head(stream.text()).contains(|c: char| c.is_ascii_control() && !c.is_whitespace()) {
                break;
            }
            let (rest, is_title) = match detect(stream.text(), stream.previous) {
                Found::Game(_) => return Ok(stream),
                Found::Comment(rest) => {
                    let rest = rest.len();
                    stream.keep_comment();
                    (rest, false)
                }
                Found::Title(rest) => (rest.len(), true),
            };
            stream.advance(rest, is_title)?;
        }
        bail!(
            "it holds no game in a known format: transcript, board, FEN, GGF, SGF, PGN, PDN, WTHOR or Othello Quest"
        )
    }

    pub(super) fn next_record(
        &mut self,
        is_draughts: Option<bool>,
    ) -> Result<Option<Result<RecordBuilder>>> {
        while self.skip_space()? {
            let text = &self.window[self.used..];
            let found = detect(text, self.previous);
            let is_comment = matches!(found, Found::Comment(_));
            let ((rest, mut builder), is_title) = match found {
                Found::Game(reader) => {
                    (self.previous.insert(reader).read(text, is_draughts), false)
                }
                Found::Comment(rest) => ((rest, None), false),
                Found::Title(rest) => ((rest, None), true),
            };
            let rest = rest.len();
            if is_comment {
                self.keep_comment();
            } else if let Some(builder) = &mut builder {
                let preface = std::mem::take(&mut self.preface).into_iter();
                self.preface_bytes = 0;
                if let (Ok(builder), Some(Reader::Movetext)) = (builder, self.previous) {
                    let notes = preface.map(|text| (0, WrittenNote::Plain(Note::Comment(text))));
                    builder.notes.splice(..0, notes);
                }
            }
            self.game_line = self.line;
            if self.advance(rest, is_title)? {
                return Ok(Some(Err(anyhow!("it is longer than {} MiB", MAX_GAME >> 20))));
            } else if builder.is_some() {
                return Ok(builder);
            }
        }
        Ok(None)
    }

    /// Names the text so far that was neither a game nor a comment.
    pub(super) fn passed_over(&self) -> Option<String> {
        let first = &self.first_title;
        match self.titles {
            0 => None,
            1 => Some(format!("{first} is no game, and was passed over")),
            count => {
                Some(format!("{count} lines are no games and were passed over, first {first}"))
            }
        }
    }

    /// Keeps the comment that the text begins with, up to the size of a game in all.
    fn keep_comment(&mut self) {
        if let Ok((_, text)) = comment(&self.window[self.used..]) {
            self.preface_bytes += text.len() + 1;
            self.preface.extend((self.preface_bytes <= MAX_GAME).then(|| text.trim().into()));
        }
    }

    fn text(&self) -> &str {
        &self.window[self.used..]
    }

    /// Goes on until `rest` bytes of the window are left, and tells whether that was more than a
    /// game may have.
    fn advance(&mut self, rest: usize, is_title: bool) -> Result<bool> {
        let passed = &self.window[self.used..self.window.len() - rest];
        if is_title && head(passed).contains(char::is_alphanumeric) {
            if self.titles == 0 {
                self.first_title = format!("line {} ({})", self.line, quoted(head(passed).trim()));
            }
            self.titles += 1;
        }
        let is_too_long = passed.len() > MAX_GAME;
        let is_torn = is_too_long && rest == 0 && !passed.ends_with('\n');
        self.consume(passed.len());
        if is_torn {
            self.skip_line()?;
        }
        Ok(is_too_long)
    }

    fn consume(&mut self, length: usize) {
        self.line += self.text()[..length].matches('\n').count();
        self.used += length;
    }

    fn fill(&mut self) -> Result<()> {
        while self.has_more && self.window.len() - self.used <= MAX_GAME {
            self.window.drain(..std::mem::take(&mut self.used));
            self.has_more = self.decoder.read_into(&mut self.window)?;
        }
        Ok(())
    }

    /// Tells whether any text is left.
    fn skip_space(&mut self) -> Result<bool> {
        loop {
            self.fill()?;
            match self.text().len() - self.text().trim_start().len() {
                0 => return Ok(!self.text().is_empty()),
                length => self.consume(length),
            }
        }
    }

    /// Skips the rest of a line that the window could not hold, lest it be taken for a game.
    fn skip_line(&mut self) -> Result<()> {
        loop {
            self.fill()?;
            let end = self.text().find('\n');
            self.consume(end.unwrap_or(self.text().len()));
            if end.is_some() || !self.has_more {
                return Ok(());
            }
        }
    }
}
