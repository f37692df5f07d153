//! Opening files, and saving one wholly or not at all.

use std::fs::{File, Permissions};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

/// Opens a regular file. Opening a pipe could wait for ever, and a device may have no end.
pub(crate) fn open(path: &Path) -> io::Result<File> {
    require_regular(path)?;
    File::open(path)
}

pub(crate) fn checksum<'a>(parts: impl IntoIterator<Item = &'a [u8]>) -> u32 {
    let mut hasher = crc32fast::Hasher::new();
    parts.into_iter().for_each(|part| hasher.update(part));
    hasher.finalize()
}

/// Writes `parts` one after another. If that fails, whatever was at `path` is untouched.
pub(crate) fn save<'a>(path: &Path, parts: impl IntoIterator<Item = &'a [u8]>) -> io::Result<()> {
    let mut file = AtomicFile::new(path)?;
    parts.into_iter().try_for_each(|part| file.write(part))?;
    file.keep()
}

/// A file that takes its place only once it is whole. Dropped before, it leaves no trace.
pub(crate) struct AtomicFile {
    path: PathBuf,
    writer: BufWriter<File>,
    temporary: TempPath,
}

impl AtomicFile {
    pub(crate) fn new(path: &Path) -> io::Result<Self> {
        require_regular(path)?;
        // A link stays a link, and the file behind it is replaced.
        let path = path.canonicalize().unwrap_or_else(|_| path.into());
        let permissions = path.metadata().map(|old| old.permissions()).ok();
        if permissions.as_ref().is_some_and(Permissions::readonly) {
            return Err(io::Error::other("it is read-only"));
        }
        // Only a rename within one file system is atomic. The library's own files are private to
        // their owner, which a saved one should not be.
        let (file, temporary) = tempfile::Builder::new()
            .make_in(path.parent().unwrap_or(&path), |path| File::create_new(path))?
            .into_parts();
        permissions.map_or(Ok(()), |old| file.set_permissions(old))?;
        Ok(Self { path, writer: BufWriter::new(file), temporary })
    }

    pub(crate) fn write(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.writer.write_all(bytes)
    }

    pub(crate) fn keep(self) -> io::Result<()> {
        self.writer.into_inner()?.sync_all()?;
        Ok(self.temporary.persist(self.path)?)
    }
}

/// Tells whether `save` could begin, so that a wrong path is found before hours of work.
pub(crate) fn check_writable(path: &Path) -> io::Result<()> {
    AtomicFile::new(path).map(drop)
}

pub(crate) fn is_same(one: &Path, other: &Path) -> bool {
    let resolved = |path: &Path| path.canonicalize().or_else(|_| std::path::absolute(path)).ok();
    resolved(one) == resolved(other)
}

/// A path that names nothing passes.
pub(crate) fn require_regular(path: &Path) -> io::Result<()> {
    if path.metadata().is_ok_and(|metadata| !metadata.is_file()) {
        return Err(io::Error::other("it is not a regular file"));
    }
    Ok(())
}
