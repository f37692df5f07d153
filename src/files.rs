//! Saving a file wholly or not at all.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use tempfile::NamedTempFile;

/// Writes `parts` one after another. If that fails, whatever was at `path` is untouched.
pub(crate) fn save<'a>(path: &Path, parts: impl IntoIterator<Item = &'a [u8]>) -> io::Result<()> {
    let mut writer = BufWriter::new(draft(path)?);
    parts.into_iter().try_for_each(|part| writer.write_all(part))?;
    let file = writer.into_inner()?;
    file.as_file().sync_all()?;
    file.persist(path)?;
    Ok(())
}

/// Tells whether `save` could begin, so that a wrong path is found before hours of work.
pub(crate) fn check_writable(path: &Path) -> io::Result<()> {
    draft(path).map(drop)
}

/// A file beside `path`, since only a rename within one file system is atomic.
fn draft(path: &Path) -> io::Result<NamedTempFile> {
    if path.metadata().is_ok_and(|metadata| !metadata.is_file()) {
        return Err(io::Error::other("it is not a regular file"));
    }
    // The library's own files are private to their owner, which a saved one should not be.
    tempfile::Builder::new().make_in(path.parent().unwrap_or(path), |path| File::create_new(path))
}
