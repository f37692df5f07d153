//! The slices of one game that a folder holds.

use std::path::{Path, PathBuf};

use super::file::{BadTablebase, Slice, decode};
use super::material::Material;
use crate::draughts::board::Board;
use crate::draughts::rules::Rules;
use crate::game::{Packing, Position, Setup};
use crate::platform::cpu::{Cpu, dispatch};
use crate::search::{Tablebase, Wdl};

pub(crate) struct Slices<R> {
    pub(super) folder: PathBuf,
    by_material: Vec<Option<Slice<R>>>,
    max_pieces: u32,
}

impl<R: Rules> Slices<R> {
    pub(crate) fn empty(folder: &Path) -> Self {
        let by_material = std::iter::repeat_with(|| None).take(Material::NUMBERS).collect();
        Self { folder: folder.into(), by_material, max_pieces: 0 }
    }

    /// Takes in a slice, if its file is sound.
    pub(super) fn load(&mut self, material: Material) -> Result<(), BadTablebase> {
        self.by_material[material.number()] = Some(Slice::open(&self.folder, material)?);
        self.max_pieces = self.max_pieces.max(material.pieces());
        Ok(())
    }

    pub(super) fn slice(&self, material: Material) -> Option<&Slice<R>> {
        self.by_material[material.number()].as_ref()
    }

    #[inline(always)]
    pub(super) fn wdl(&self, board: &Board<R>) -> Option<Wdl> {
        if board.own == 0 {
            return Some(Wdl::Loss(0));
        }
        if board.other == 0 || board.pieces() > self.max_pieces {
            return None;
        }
        let slice = self.slice(Material::of(board))?;
        Some(decode(slice.entries()[slice.index.of(&board.with_white_to_move())]))
    }
}

impl<R: Rules> Tablebase for Slices<R> {
    fn max_pieces(&self) -> u32 {
        self.max_pieces
    }

    fn probe(&self, position: Setup) -> Option<Wdl> {
        dispatch!(|cpu| cpu.enter(
            #[inline(always)]
            || self.wdl(&Board::from_setup(position)?)
        ))
    }
}
