//! The games of a file, one after another, in bounded memory.

use std::io::{Cursor, Read};
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail};

use super::builder::RecordBuilder;
use super::record::GameRecord;
use super::wthor::{self, Wthor};
use super::{movetext, quest, transcript, tree};
use crate::engine::Variant;
use crate::platform::encoding::Decoder;
use crate::platform::files;

/// The most text that one game may have. So much is always kept in view.
const MAX_GAME: usize = 1 << 20;

/// The first game must begin within so many lines that are not blank.
const TITLE_LINES: usize = 1000;

/// Reads the first game of a text, and gives what follows it. There is no game if only titles,
/// comments or white space were passed over.
type Reader = fn(&str) -> (&str, Option<Result<RecordBuilder>>);

/// Tells whether a format's games begin with the first line of a text.
type Sign = fn(&str) -> bool;

const TREE: (Sign, Reader) = (tree::begins, tree::read);
const MOVETEXT: (Sign, Reader) = (movetext::begins, movetext::read);
const READERS: [(Sign, Reader); 4] =
    [TREE, MOVETEXT, (quest::begins, quest::read), (transcript::begins, transcript::read)];

pub(crate) struct Collection {
    source: Source,
    /// The number of the last game that was read.
    pub(crate) count: u64,
    /// The game of the last record, as a collection tends to be of one.
    likely: Variant,
    /// Whether a line of the title is a legal game, as when files of two formats were joined.
    pub(crate) has_game_in_title: bool,
}

enum Source {
    Text(Text, Reader),
    Wthor(Wthor),
}

struct Text {
    decoder: Decoder<'static>,
    window: String,
    /// How much of the window has been read.
    used: usize,
    has_more: bool,
}

/// Game `number` of a file, from 1. `likely` is its variant where the file does not tell.
pub(crate) fn load(path: &Path, number: u64, likely: Variant) -> Result<GameRecord> {
    let find = || {
        let mut games = Collection { likely, ..Collection::open(files::open(path)?, path)? };
        while let Some(record) = games.next_game()? {
            if games.count == number {
                return record.context(format!("game {number}"));
            }
        }
        bail!("there is no game {number}, as it has {}", games.count)
    };
    find().map_err(|cause| anyhow!("cannot load {}: {cause:#}", path.display()))
}

impl Collection {
    /// Tells the format from the content. `path` serves only to find WTHOR's name files.
    pub(crate) fn open(mut input: impl Read + 'static, path: &Path) -> Result<Self> {
        let mut start = Vec::new();
        input.by_ref().take(wthor::HEADER as u64).read_to_end(&mut start)?;
        let (source, has_game_in_title) = if wthor::begins(&start) {
            (Source::Wthor(Wthor::open(&start, Box::new(input), path)?), false)
        } else {
            let decoder = Decoder::new(Cursor::new(start).chain(input))?;
            let mut text = Text { decoder, window: String::new(), used: 0, has_more: true };
            let reader = text.skip_title()?;
            let has_game = text.window[..text.used].lines().any(transcript::is_legal_game);
            (Source::Text(text, reader), has_game)
        };
        Ok(Self { source, count: 0, likely: Variant::Othello, has_game_in_title })
    }

    /// After a bad game the next can be read. After an error of the file itself, none can.
    pub(crate) fn next_game(&mut self) -> Result<Option<Result<GameRecord>>> {
        let builder = match &mut self.source {
            Source::Text(text, reader) => text.next_record(*reader)?,
            Source::Wthor(wthor) => wthor.next_record()?,
        };
        let Some(builder) = builder else { return Ok(None) };
        let record = builder.and_then(|builder| builder.replay(self.likely));
        self.count += 1;
        self.likely = record.as_ref().map_or(self.likely, GameRecord::variant);
        Ok(Some(record))
    }
}

impl Text {
    fn fill(&mut self) -> Result<()> {
        while self.has_more && self.window.len() - self.used <= MAX_GAME {
            self.window.drain(..std::mem::take(&mut self.used));
            self.has_more = self.decoder.read_into(&mut self.window)?;
        }
        Ok(())
    }

    /// Goes to the first line on which any format's games begin, and gives that format's reader.
    fn skip_title(&mut self) -> Result<Reader> {
        self.fill()?;
        // Bytes that are no text may look like a move by chance.
        let is_text =
            |line: &&str| !line.contains(|c: char| c.is_ascii_control() && !c.is_whitespace());
        let lines = self.window.split_inclusive('\n').take_while(is_text);
        let starts =
            lines.scan(0, |end, line| Some((std::mem::replace(end, *end + line.len()), line)));
        let starts = starts.filter(|(_, line)| !line.trim().is_empty());
        let starts: Vec<_> = starts.map(|(start, _)| start).take(TITLE_LINES).collect();
        let text = |&at: &usize| self.window[at..].trim_start();
        // Properties and tags are sure signs, and a title may happen to look like any other format.
        let readers =
            match starts.iter().map(text).find(|it| tree::begins(it) || movetext::has_tag(it)) {
                Some(sure) if tree::begins(sure) => &[TREE][..],
                Some(_) => &[MOVETEXT],
                None => &READERS,
            };
        for start in &starts {
            if let Some(&(_, reader)) = readers.iter().find(|(begins, _)| begins(text(start))) {
                self.used = *start;
                return Ok(reader);
            }
        }
        bail!(
            "it holds no game in a known format: transcript, board, FEN, GGF, SGF, PGN, PDN, WTHOR or Othello Quest"
        )
    }

    fn next_record(&mut self, reader: Reader) -> Result<Option<Result<RecordBuilder>>> {
        loop {
            self.fill()?;
            let text = &self.window[self.used..];
            if text.is_empty() {
                return Ok(None);
            }
            let (rest, builder) = reader(text);
            let length = text.len() - rest.len();
            let is_too_long = length > MAX_GAME && !text[..length].trim().is_empty();
            let is_torn = is_too_long && rest.is_empty() && !text.ends_with('\n');
            self.used += length;
            if is_torn {
                self.skip_line()?;
            }
            if is_too_long {
                return Ok(Some(Err(anyhow!("it is longer than {} MiB", MAX_GAME >> 20))));
            } else if builder.is_some() {
                return Ok(builder);
            }
        }
    }

    /// Skips the rest of a line that the window could not hold, lest it be taken for a game.
    fn skip_line(&mut self) -> Result<()> {
        loop {
            self.fill()?;
            let end = self.window[self.used..].find('\n');
            self.used = end.map_or(self.window.len(), |end| self.used + end);
            if end.is_some() || !self.has_more {
                return Ok(());
            }
        }
    }
}
