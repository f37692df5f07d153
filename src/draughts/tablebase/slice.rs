//! One slice that is open for probing.

use std::path::{Path, PathBuf};
use std::sync::Once;

use log::warn;
use memmap2::MmapMut;

use super::cache::BlockCache;
use super::entry::Precision;
use super::fault::BadTablebase;
use super::file::{Bytes, SMALL_FILE, Subject, TableFile};
use super::index::Index;
use super::material::Material;
use super::statistics::Statistics;
use crate::draughts::rules::Rules;
use crate::game::header::BadFile;
use crate::platform::memory::map_file;
use crate::search::Probe;

/// How much of a file is checked when it is opened. Each block is checked when it is read anyway.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Check {
    Quick,
    Whole,
}

pub(super) struct Slice<R> {
    pub(super) index: Index<R>,
    pub(super) file: TableFile,
    pub(super) statistics: Statistics,
    pub(super) precision: Precision,
    probes: [Probe; 256],
    /// Every entry, those of captures too. Building and verifying need that speed.
    pub(super) expanded: Option<MmapMut>,
    damage: Once,
}

impl<R: Rules> Slice<R> {
    pub(super) fn path(folder: &Path, material: Material) -> PathBuf {
        folder.join(format!("{}-{material}.table", R::RULES.name))
    }

    pub(super) fn subject(index: &Index<R>) -> Subject {
        Subject { game: R::RULES.name, slice: index.material.to_string(), entries: index.entries() }
    }

    pub(super) fn open(
        folder: &Path,
        material: Material,
        check: Check,
    ) -> Result<Self, BadTablebase> {
        let path = Self::path(folder, material);
        let open = || {
            let slice = Self::read(Bytes::Mapped(map_file(&path)?), material)?;
            // Version 1 has no other checksum than that of the whole.
            let whole =
                check == Check::Whole || slice.is_old() || slice.file.length() <= SMALL_FILE;
            if slice.file.is_sound(whole) { Ok(slice) } else { Err(BadFile::Damaged) }
        };
        open().map_err(|cause| BadTablebase::of(path, cause))
    }

    pub(super) fn read(bytes: Bytes, material: Material) -> Result<Self, BadFile> {
        let index = Index::new(material);
        let (file, limit) = (TableFile::read(bytes, &Self::subject(&index))?, index.draw_limit());
        let (step, statistics) = match &file.blocks {
            Some(blocks) => (blocks.step, blocks.statistics),
            None => (1, count_old(file.data(), index.positions_in_all(), limit)),
        };
        let precision = Precision { step, limit, may_be_cursed: false };
        let (probes, damage) = (precision.probes(), Once::new());
        Ok(Self { index, file, statistics, precision, probes, expanded: None, damage })
    }

    /// Whether it is of version 1.
    pub(super) fn is_old(&self) -> bool {
        self.file.blocks.is_none()
    }

    pub(super) fn doubt_wins(&mut self) {
        self.precision.may_be_cursed = true;
        self.probes = self.precision.probes();
    }

    /// Whether the entries of positions with a capture can be read.
    #[inline(always)]
    pub(super) fn holds_captures(&self) -> bool {
        self.expanded.is_some() || self.is_old()
    }

    #[inline(always)]
    pub(super) fn probe(&self, cache: &BlockCache, index: usize) -> Probe {
        let entry = match &self.expanded {
            Some(entries) => Some(entries[index]),
            None if self.is_old() => Some(self.file.data()[index]),
            None => cache.entry(self.index.material.number(), index, |number, block| {
                self.file.decode(number, block).or_else(|| self.report_damage())
            }),
        };
        entry.map_or(Probe::UNKNOWN, |entry| self.probes[usize::from(entry)])
    }

    #[cold]
    fn report_damage(&self) -> Option<()> {
        let name = Self::path(Path::new(""), self.index.material);
        self.damage.call_once(|| warn!("a damaged part of {} is left out", name.display()));
        None
    }
}

fn count_old(entries: &[u8], positions: u64, limit: u8) -> Statistics {
    // Several tables of counts keep a run of equal entries from waiting on one of them.
    let mut tables = [[0; 256]; 4];
    for entries in entries.chunks(tables.len()) {
        for (counts, &entry) in tables.iter_mut().zip(entries) {
            counts[usize::from(entry)] += 1;
        }
    }
    let mut counts = std::array::from_fn(|entry| tables.iter().map(|counts| counts[entry]).sum());
    // Unused entries look like draws.
    counts[0] = positions.saturating_sub(counts[1..].iter().sum());
    Statistics::of(&counts, limit)
}
