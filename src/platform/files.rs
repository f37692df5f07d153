//! Opening files, and saving one wholly or not at all.

use std::fs::{File, Permissions};
use std::io::{self, BufWriter, Read, Write};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

/// How each file begins that took work to make, and what it holds.
const KINDS: [(&str, &str); 8] = [
    ("SQLite format 3", "a book or another database"),
    ("negaply book ", "a book as text"),
    ("negaply packed ", "a packed book"),
    ("XADEKOOB", "an Edax book"),
    ("negaply samples ", "samples"),
    ("negaply weights ", "weights"),
    ("negaply table ", "an endgame table"),
    ("{\"negaply_journal\"", "a match journal"),
];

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

/// Copies wholly or not at all.
pub(crate) fn copy(from: &Path, to: &Path) -> io::Result<()> {
    let mut file = AtomicFile::new(to)?;
    refuse_other_kind(to, b"")?;
    io::copy(&mut open(from)?, &mut file.writer)?;
    file.keep()
}

/// The first of `FILE.1.bak`, `FILE.2.bak` and so on that does not exist.
pub(crate) fn free_backup_name(path: &Path) -> PathBuf {
    let mut names = (1..).map(|number| path.with_added_extension(format!("{number}.bak")));
    names.find(|name| !name.exists()).unwrap_or_default()
}

/// Appends to `file`, which is open at `path`. What a full disk leaves of `bytes` is cut off again.
pub(crate) fn append(mut file: &File, path: &Path, bytes: &[u8]) -> io::Result<()> {
    let length = file.metadata()?.len();
    // Windows lets no handle that appends cut.
    let cut = || File::options().write(true).open(path)?.set_len(length);
    file.write_all(bytes).inspect_err(|_| _ = cut())
}

/// Fails if `path` holds one of the [`KINDS`], unless what is to be written begins as that does.
pub(crate) fn refuse_other_kind(path: &Path, new: &[u8]) -> io::Result<()> {
    let mut old = Vec::new();
    _ = open(path).and_then(|file| file.take(32).read_to_end(&mut old));
    match KINDS.iter().find(|(opening, _)| old.starts_with(opening.as_bytes())) {
        Some((opening, kind)) if !new.starts_with(opening.as_bytes()) => {
            Err(io::Error::other(format!("it holds {kind}, which would be lost")))
        }
        _ => Ok(()),
    }
}

/// A file that takes its place only once it is whole. Dropped before, it leaves no trace.
pub(crate) struct AtomicFile {
    path: PathBuf,
    writer: BufWriter<File>,
    temporary: TempPath,
    is_begun: bool,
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
        Ok(Self { path, writer: BufWriter::new(file), temporary, is_begun: false })
    }

    /// The first bytes must tell what kind of file it is.
    pub(crate) fn write(&mut self, bytes: &[u8]) -> io::Result<()> {
        if !std::mem::replace(&mut self.is_begun, true) {
            refuse_other_kind(&self.path, bytes)?;
        }
        self.writer.write_all(bytes)
    }

    pub(crate) fn keep(self) -> io::Result<()> {
        self.writer.into_inner()?.sync_all()?;
        Ok(self.temporary.persist(self.path)?)
    }
}

/// Tells whether a file could be saved that begins with `opening`, so that a wrong path is found
/// before hours of work.
pub(crate) fn check_writable(path: &Path, opening: &[u8]) -> io::Result<()> {
    AtomicFile::new(path)?.write(opening)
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
