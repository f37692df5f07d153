//! What the player knows beforehand: its opening book and its tablebases.
//!
//! What the user names is read at once, off the clock. The rest is opened when a game first needs it,
//! so that starting stays cheap.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use log::warn;

use crate::book::{Book, BookFile, BookKey};
use crate::draughts::TablebaseFolder;
use crate::engine::{Variant, default_tablebase_folder};
use crate::platform::database::IfAbsent;
use crate::platform::text::unquoted;
use crate::search::Tablebase;

pub(super) struct Books {
    /// The option's value.
    pub(super) name: String,
    is_builtin: bool,
    /// All those of a file, and the built-in ones that have been needed.
    by_game: HashMap<BookKey, Book>,
}

impl Books {
    pub(super) fn builtin() -> Self {
        Self { name: "on".into(), is_builtin: true, by_game: HashMap::new() }
    }

    pub(super) fn named(name: &str) -> Result<Self> {
        let (name, books) = match &*name.to_ascii_lowercase() {
            "on" => return Ok(Self::builtin()),
            "off" => ("off", Vec::new()),
            _ => (name, BookFile::open(Path::new(unquoted(name)), IfAbsent::Fail)?.read_books()?),
        };
        let by_game = books.into_iter().map(|book| (book.book_key, book)).collect();
        Ok(Self { name: name.into(), is_builtin: false, by_game })
    }

    pub(super) fn of(&mut self, book_key: BookKey) -> &Book {
        self.by_game.entry(book_key).or_insert_with(|| {
            if self.is_builtin { Book::builtin(book_key) } else { Book::empty(book_key) }
        })
    }
}

pub(super) struct Tablebases {
    /// The option's value.
    pub(super) name: String,
    folder: Option<PathBuf>,
    /// Whether the folder has been found to hold any table.
    has_files: bool,
    opened: HashMap<Variant, Option<Box<dyn TablebaseFolder>>>,
    /// What the user should know: why slices were left out, or that there are none.
    pub(super) remarks: Vec<String>,
}

impl Tablebases {
    pub(super) fn usual() -> Self {
        Self::at("auto", default_tablebase_folder())
    }

    /// Opens the tablebase of every game now, to tell what is wrong with them.
    pub(super) fn named(name: &str) -> Result<Self> {
        let mut tablebases = match &*name.to_ascii_lowercase() {
            "auto" => Self::usual(),
            "off" => Self::at("off", None),
            _ => {
                let folder = Path::new(unquoted(name));
                let shown = folder.display();
                ensure!(folder.is_dir(), "cannot use the tables {shown}: it is no folder");
                Self::at(name, Some(folder.into()))
            }
        };
        for variant in Variant::ALL {
            tablebases.open(variant);
        }
        if let Some(folder) = &tablebases.folder
            && !tablebases.has_files
        {
            tablebases.remarks.push(format!("there are no tables in {}", folder.display()));
        }
        Ok(tablebases)
    }

    fn at(name: &str, folder: Option<PathBuf>) -> Self {
        Self {
            name: name.into(),
            folder,
            has_files: false,
            opened: HashMap::new(),
            remarks: Vec::new(),
        }
    }

    pub(super) fn open(&mut self, variant: Variant) {
        self.opened.entry(variant).or_insert_with(|| {
            let folder = self.folder.as_deref().unwrap_or(Path::new(""));
            let mut tablebase = variant.tablebase(folder).filter(|_| self.name != "off")?;
            let faults =
                self.folder.as_ref().map(|_| tablebase.load_for_play()).unwrap_or_default();
            self.has_files |= tablebase.max_pieces() > 0 || !faults.is_empty();
            for fault in faults {
                warn!("{fault}");
                self.remarks.push(format!("left out: {fault}"));
            }
            tablebase.add_built_in(variant.spec().endings);
            Some(tablebase)
        });
    }

    pub(super) fn of(&self, variant: Variant) -> Option<&dyn Tablebase> {
        Some(self.opened.get(&variant)?.as_deref()?)
    }
}
