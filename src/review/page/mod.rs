//! Reviews as one page of HTML that needs no other file.
//!
//! Each game is a block of JSON, so the page is written as the reviews come. Users' text is only in
//! those blocks, and the script never takes it for HTML.

mod data;

use std::path::Path;

use anyhow::{Context, Result};
use serde_json::{Value, json};

use super::judge::Review;
use super::standings::Standings;
use crate::formats::records::refuse_game_file;
use crate::platform::files::AtomicFile;

/// How many moves besides the best the board shows.
pub(crate) const RUNNERS_UP: usize = 2;

const SKELETON: &str = include_str!("page.html");
const STYLE: &str = include_str!("page.css");
const SCRIPT: &str = include_str!("page.js");

/// A page that takes its place only once it is whole.
pub(crate) struct Page {
    file: AtomicFile,
    failure: String,
}

impl Page {
    pub(crate) fn begin(path: &Path) -> Result<Self> {
        refuse_game_file(path)?;
        let failure = format!("cannot write {}", path.display());
        let mut page = Self { file: AtomicFile::new(path).context(failure.clone())?, failure };
        page.write(&SKELETON.replacen(
            "</head>",
            &format!("<style>\n{STYLE}</style>\n</head>"),
            1,
        ))?;
        Ok(page)
    }

    /// `number` is that of the game in its file.
    pub(crate) fn add(&mut self, number: u64, review: &Review) -> Result<()> {
        self.write(&block("game", &data::game(number, review)))
    }

    pub(crate) fn keep(mut self, standings: &Standings) -> Result<()> {
        self.write(&block("standings", &json!(standings.rows())))?;
        self.write(&format!("<script type=\"module\">\n{SCRIPT}</script>\n"))?;
        self.file.keep().context(self.failure)
    }

    fn write(&mut self, text: &str) -> Result<()> {
        self.file.write(text.as_bytes()).with_context(|| self.failure.clone())
    }
}

/// Without a `<`, no text can end the block or open a comment in it.
fn block(class: &str, value: &Value) -> String {
    let text = value.to_string().replace('<', "\\u003c");
    format!("<script type=\"application/json\" class=\"{class}\">{text}</script>\n")
}
