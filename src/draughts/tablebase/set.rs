//! The slices of one game that are open, and probing them.

use std::path::{Path, PathBuf};

use super::cache::BlockCache;
use super::checkerboard::Database;
use super::fault::BadTablebase;
use super::file::Bytes;
use super::material::Material;
use super::slice::{Check, Slice};
use crate::draughts::board::Board;
use crate::draughts::rules::Rules;
use crate::game::{Goal, Packing, Position, Setup};
use crate::platform::cpu::{Cpu, dispatch};
use crate::search::{Probe, Tablebase, Wdl};

/// CheckerBoard's database leaves out positions with a threat. So many quiet moves may settle one.
const THREAT_PLIES: u32 = 3;

pub(crate) struct Slices<R> {
    pub(super) folder: PathBuf,
    by_material: Vec<Option<Box<Slice<R>>>>,
    pub(super) checkerboard: Database,
    cache: BlockCache,
    max_pieces: u32,
}

impl<R: Rules> Slices<R> {
    pub(crate) fn empty(folder: &Path) -> Self {
        let by_material = std::iter::repeat_with(|| None).take(Material::NUMBERS).collect();
        let (checkerboard, cache) = Default::default();
        Self { folder: folder.into(), by_material, checkerboard, cache, max_pieces: 0 }
    }

    /// Takes in a slice, if its file is sound.
    pub(super) fn load(&mut self, material: Material, check: Check) -> Result<(), BadTablebase> {
        self.insert(Slice::open(&self.folder, material, check)?);
        Ok(())
    }

    /// Takes in files that follow each other in the order of `Material::up_to`.
    pub(super) fn load_built_in(&mut self, mut files: &'static [u8]) {
        for material in (2..).flat_map(Material::of_size) {
            let Ok(slice) = Slice::read(Bytes::BuiltIn(files), material) else { return };
            files = &files[slice.file.length()..];
            self.insert(slice);
        }
    }

    fn insert(&mut self, slice: Slice<R>) {
        let material = slice.index.material;
        self.max_pieces = self.max_pieces.max(material.pieces());
        self.by_material[material.number()] = Some(slice.into());
    }

    /// Version 1 does not say which wins a later phase curses. So its wins are no proof in a slice
    /// that can lead to a cursed one, or to one that is not here to tell.
    pub(super) fn doubt_old_wins(&mut self) {
        if self.by_material.iter().flatten().any(|slice| slice.is_old()) {
            let mut cursed = Material::up_to(self.max_pieces.min(Material::MAX_ARMY + 1));
            cursed.retain(|&it| self.slice(it).is_none_or(|slice| slice.statistics.cursed > 0));
            for slice in self.by_material.iter_mut().flatten().filter(|slice| slice.is_old()) {
                if cursed.iter().any(|&later| slice.index.material.can_become(later)) {
                    slice.doubt_wins();
                }
            }
        }
    }

    pub(super) fn slice(&self, material: Material) -> Option<&Slice<R>> {
        self.by_material[material.number()].as_deref()
    }

    pub(super) fn slot(&mut self, material: Material) -> &mut Option<Box<Slice<R>>> {
        &mut self.by_material[material.number()]
    }

    #[inline(always)]
    pub(super) fn probe_board(&self, cpu: impl Cpu, board: &Board<R>) -> Probe {
        self.probe_within(cpu, board, THREAT_PLIES)
    }

    #[inline(always)]
    fn probe_within(&self, cpu: impl Cpu, board: &Board<R>, quiet_plies: u32) -> Probe {
        if board.own == 0 {
            return Probe::exact(Wdl::Loss(0));
        }
        let is_held = board.other != 0 && board.pieces() <= self.max_pieces;
        match is_held.then(|| self.slice(Material::of(board))).flatten() {
            Some(slice) if slice.holds_captures() || board.capturers() == 0 => {
                slice.probe(&self.cache, slice.index.of(&board.with_white_to_move()))
            }
            _ if board.capturers() != 0 => self.best_move(cpu, board, quiet_plies),
            _ if board.pieces() > self.checkerboard.max_pieces => Probe::UNKNOWN,
            _ if board.with_turn_passed().capturers() == 0 => {
                self.checkerboard.probe(&self.cache, board.setup())
            }
            _ if quiet_plies > 0 => self.best_move(cpu, board, quiet_plies - 1),
            _ => Probe::UNKNOWN,
        }
    }

    /// The value of a position from those of its successors.
    #[inline(always)]
    pub(super) fn of_successors(&self, cpu: impl Cpu, board: &Board<R>) -> Probe {
        self.best_move(cpu, board, THREAT_PLIES)
    }

    #[inline(never)]
    fn best_move(&self, cpu: impl Cpu, board: &Board<R>, quiet_plies: u32) -> Probe {
        cpu.enter(
            #[inline(always)]
            || {
                let (mut value, mut moves) = (Probe::exact(Wdl::Loss(0)), Vec::with_capacity(32));
                let limit = board.draw_limit(Goal::Win).unwrap_or(0);
                board.generate(cpu, &mut moves);
                for mv in moves {
                    let next = board.after(cpu, mv);
                    let after = self.probe_within(cpu, &next, quiet_plies);
                    let restarted = next.restarts_count(board, Goal::Win);
                    value = value.max(after.for_last_mover(restarted, limit));
                    if value.worst == Probe::UNKNOWN.best {
                        break;
                    }
                }
                value
            },
        )
    }
}

impl<R: Rules> Tablebase for Slices<R> {
    fn max_pieces(&self) -> u32 {
        self.max_pieces.max(self.checkerboard.max_pieces)
    }

    fn probe(&self, position: Setup) -> Probe {
        dispatch!(|cpu| cpu.enter(
            #[inline(always)]
            || match Board::from_setup(position) {
                Some(board) => self.probe_board(cpu, &board),
                None => Probe::UNKNOWN,
            }
        ))
    }
}
