//! Reading a book in any form that can be imported, which its first bytes tell.

use std::io::{BufRead, BufReader};
use std::path::Path;

use anyhow::Result;

use super::entry::BookRow;
use super::store::BookFile;
use super::{edax, packed, text};
use crate::formats::edax_book;
use crate::platform::database::{self, IfAbsent};
use crate::platform::files;
use crate::platform::lines::file_lines;

/// Hands `take` each row in turn. Only a text or a packed book is held in memory.
pub(crate) fn for_each_row(path: &Path, take: &mut dyn FnMut(BookRow) -> Result<()>) -> Result<()> {
    let mut input = BufReader::new(files::open(path)?);
    if input.fill_buf()?.starts_with(database::MAGIC) {
        return BookFile::open(path, IfAbsent::Fail)?.for_new_rows(take);
    }
    for_each_exported_row(input, take)
}

/// The same for what an export has written.
pub(crate) fn for_each_exported_row(
    mut input: impl BufRead,
    take: &mut dyn FnMut(BookRow) -> Result<()>,
) -> Result<()> {
    match input.fill_buf()? {
        start if start.starts_with(edax_book::MAGIC) => edax::read(input, take),
        start if start.starts_with(packed::OPENING) => packed::read(input, take),
        _ => {
            let lines = file_lines(input).map(|line| Ok(line?.whole()?.to_owned()));
            text::read(lines)?.into_iter().try_for_each(take)
        }
    }
}
