//! CheckerBoard's `enginecommand`. It only notes settings, as a search may be running meanwhile.

use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::board::move_list;
use crate::engine::Variant;
use crate::game::{Action, Setup};
use crate::platform::text::{quoted, unquoted};
use crate::platform::threads::cores;
use crate::player::Skill;
use crate::protocol::arguments::{first_word, number};
use crate::protocol::dialect::{NAME, VERSION};
use crate::search::MAX_THREADS;

#[derive(Clone)]
pub(super) struct Settings {
    pub(super) variant: Variant,
    hashsize: u32,
    searchthreads: u32,
    /// From 0 to 3: no book, all kinds of moves, good moves, and the best.
    book: u32,
    bookfile: String,
    skill: Option<Skill>,
    enable_wld: u32,
    dbpath: String,
    pub(super) allscores: u32,
    /// The position after the last capture or man's move, and the moves since.
    pub(super) history: Option<(Setup, Vec<Action>)>,
}

impl Settings {
    pub(super) fn new(variant: Variant) -> Self {
        Self {
            variant,
            hashsize: 64,
            searchthreads: 1,
            book: 2,
            bookfile: String::new(),
            skill: None,
            enable_wld: 1,
            // CheckerBoard runs its engines in its own folder, and keeps its database there.
            dbpath: "db".into(),
            allscores: 0,
            history: None,
        }
    }

    /// The player's options and their values.
    pub(super) fn options(&self) -> [(&'static str, String); 6] {
        let file = if self.bookfile.is_empty() { "on" } else { &self.bookfile };
        let folder = if Path::new(&self.dbpath).is_dir() { &self.dbpath } else { "auto" };
        [
            ("hash", self.hashsize.to_string()),
            ("threads", self.searchthreads.to_string()),
            ("book", if self.book == 0 { "off" } else { file }.into()),
            ("variety", ["auto", "0.15", "auto", "0"][self.book as usize].into()),
            ("skill", self.skill()),
            ("tables", if self.enable_wld == 0 { "off" } else { folder }.into()),
        ]
    }

    /// There is no reply to a command that is not known.
    pub(super) fn obey(&mut self, command: &str) -> Option<Result<String>> {
        let (verb, rest) = first_word(command);
        let (name, value) = first_word(rest);
        Some(match (&*verb.to_ascii_lowercase(), &*name.to_ascii_lowercase()) {
            ("name", _) => Ok(format!("{NAME} {VERSION}")),
            ("about", _) => Ok(format!("{NAME} {VERSION}\n\n{}.", env!("CARGO_PKG_DESCRIPTION"))),
            // An empty name says that there is no help file.
            ("help", _) => Ok(String::new()),
            ("get", "protocolversion") => Ok("2".into()),
            ("get", "gametype") => Ok(self.variant.spec().game_type.into()),
            ("get", "cpus") => Ok(cores().to_string()),
            ("get", "movelist") => self.move_list(value),
            ("get", "bookfile" | "dbpath") => Ok(self.path(name).clone()),
            ("get", "skill") => Ok(self.skill()),
            ("get", name) => Ok(self.number(name)?.0.to_string()),
            ("set", "gamehist") => self.set_history(value).map(|()| "history set".into()),
            ("set", "bookfile" | "dbpath") => {
                *self.path(name) = unquoted(value).into();
                Ok(format!("{name} set"))
            }
            ("set", "skill") => self.set_skill(value),
            ("set", name) => {
                let (setting, least, most) = self.number(name)?;
                let value = number(value, least..=most).inspect(|&value| *setting = value);
                value.map(|value| format!("{name} set to {value}"))
            }
            _ => return None,
        })
    }

    /// A setting with its least and its greatest value.
    fn number(&mut self, name: &str) -> Option<(&mut u32, u32, u32)> {
        match name {
            "hashsize" => Some((&mut self.hashsize, 1, 1 << 20)),
            "searchthreads" => Some((&mut self.searchthreads, 1, MAX_THREADS.into())),
            "book" => Some((&mut self.book, 0, 3)),
            "enable_wld" => Some((&mut self.enable_wld, 0, 1)),
            "allscores" => Some((&mut self.allscores, 0, 1)),
            _ => None,
        }
    }

    fn skill(&self) -> String {
        self.skill.map_or("off".into(), |skill| skill.to_string())
    }

    fn set_skill(&mut self, text: &str) -> Result<String> {
        self.skill = (!text.eq_ignore_ascii_case("off")).then(|| text.parse()).transpose()?;
        Ok(format!("skill set to {}", self.skill()))
    }

    fn path(&mut self, name: &str) -> &mut String {
        if name.eq_ignore_ascii_case("dbpath") { &mut self.dbpath } else { &mut self.bookfile }
    }

    fn move_list(&self, fen: &str) -> Result<String> {
        // CheckerBoard's first probe has a white man on its crowning row, and Black has no piece.
        if fen == "B:W1:B" {
            return Ok("movelist 0".into());
        }
        let list = move_list(self.variant, self.variant.read_position(fen)?);
        ensure!(list.len() < 1024, "the list is too long for a reply");
        Ok(list)
    }

    fn set_history(&mut self, text: &str) -> Result<()> {
        self.history = None;
        let (fen, moves) = first_word(text);
        let start = self.variant.read_position(fen).with_context(|| quoted(fen))?;
        self.history = Some((start, Action::read_all(moves)?));
        Ok(())
    }
}
