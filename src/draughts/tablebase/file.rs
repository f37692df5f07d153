//! The file of one slice: a header, a byte for each position, and a checksum of both.
#![allow(unsafe_code)]

use std::cmp::Reverse;
use std::fs::File;
use std::io;
use std::ops::Range;
use std::path::{Path, PathBuf};

use memmap2::Mmap;
use thiserror::Error;

use super::index::Index;
use super::material::Material;
use crate::draughts::rules::Rules;
use crate::game::Goal;
use crate::game::header::{BadFile, Header, Kind};
use crate::platform::files;
use crate::search::Wdl;

const KIND: Kind = Kind { name: "table", version: 1 };
const LOSS: u8 = Wdl::MAX_DISTANCE + 1;

#[derive(Debug, Error)]
pub(crate) enum BadTablebase {
    #[error("{} is missing", .0.display())]
    Missing(PathBuf),
    #[error("cannot use {}: {}", .0.display(), .1)]
    Unusable(PathBuf, BadFile),
    #[error("cannot write {}: {}", .0.display(), .1)]
    Unwritable(PathBuf, io::Error),
    #[error("{}: the entry of {} does not follow from its successors", .0.display(), .1)]
    Inconsistent(PathBuf, String),
    #[error("there is too little memory for the slice {0}")]
    OutOfMemory(Material),
    #[error("interrupted: the same command goes on from here")]
    Interrupted,
}

pub(super) struct Slice<R> {
    pub(super) index: Index<R>,
    map: Mmap,
    entries: Range<usize>,
}

impl<R: Rules> Slice<R> {
    pub(super) fn path(folder: &Path, material: Material) -> PathBuf {
        folder.join(format!("{}-{material}.table", R::RULES.name))
    }

    /// Reads the whole file once, so that nothing of a damaged one is ever used.
    pub(super) fn open(folder: &Path, material: Material) -> Result<Self, BadTablebase> {
        let path = Self::path(folder, material);
        match files::open(&path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                Err(BadTablebase::Missing(path))
            }
            file => Self::map(file, material).map_err(|cause| BadTablebase::Unusable(path, cause)),
        }
    }

    fn map(file: io::Result<File>, material: Material) -> Result<Self, BadFile> {
        // SAFETY: this program replaces a table only by renaming a new file over it, which leaves
        // a mapped one as it is. The manual asks users not to write into tables that are in use.
        let map = unsafe { Mmap::map(&file?) }?;
        let (index, mut rest) = (Index::new(material), &map[..]);
        let header = Header::read(KIND, &mut rest)?;
        header.expect(R::RULES.name, Goal::Win)?;
        if header.details != material.to_string() {
            return Err(BadFile::Mismatch { found: header.details, wanted: material.to_string() });
        }
        let start = map.len() - rest.len();
        let entries = start..start + index.entries();
        let (checked, checksum) = map.split_at_checked(entries.end).ok_or(BadFile::Cut)?;
        if crc32fast::hash(checked).to_le_bytes() != checksum {
            return Err(BadFile::Damaged);
        }
        Ok(Self { index, map, entries })
    }

    pub(super) fn save(
        folder: &Path,
        material: Material,
        entries: &[u8],
    ) -> Result<(), BadTablebase> {
        let (game, details) = (R::RULES.name.into(), material.to_string());
        let header = Header { kind: KIND, game, goal: Goal::Win, details }.to_string();
        let path = Self::path(folder, material);
        let checksum = files::checksum([header.as_bytes(), entries]).to_le_bytes();
        files::save(&path, [header.as_bytes(), entries, &checksum])
            .map_err(|cause| BadTablebase::Unwritable(path, cause))
    }

    #[inline(always)]
    pub(super) fn entries(&self) -> &[u8] {
        &self.map[self.entries.clone()]
    }
}

#[inline(always)]
pub(super) fn encode(wdl: Wdl) -> u8 {
    match wdl {
        Wdl::Draw => 0,
        Wdl::Win(Reverse(plies)) => plies,
        Wdl::Loss(plies) => LOSS + plies,
    }
}

#[inline(always)]
pub(super) fn decode(entry: u8) -> Wdl {
    match entry {
        0 => Wdl::Draw,
        1..LOSS => Wdl::Win(Reverse(entry)),
        LOSS.. => Wdl::Loss(entry - LOSS),
    }
}
