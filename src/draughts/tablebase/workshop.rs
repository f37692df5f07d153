//! What can be done with a folder of tables, whichever game they are of.

use std::any::Any;
use std::sync::Arc;

use super::audit::{Census, verify};
use super::builder::{Progress, build};
use super::file::{BadTable, Slice};
use super::index::Index;
use super::material::Material;
use super::set::Tables;
use crate::draughts::board::Board;
use crate::draughts::rules::Rules;
use crate::search::Endings;

pub(crate) trait Workshop: Send + Sync {
    /// The most pieces for which tables can be built.
    fn limit(&self) -> u32;

    /// The bytes of a slice, which are a little more than its positions.
    fn size(&self, material: Material) -> u64;

    /// The most pieces for which the folder has a file.
    fn pieces_on_disk(&self) -> Option<u32>;

    /// Takes in every sound slice of up to so many pieces, and tells what is wrong with the others.
    fn load_all(&mut self, pieces: u32) -> Vec<BadTable>;

    /// Builds the slice unless it was loaded. Those before it in `Material::up_to` must be there.
    fn provide(&mut self, material: Material, progress: Progress) -> Result<(), BadTable>;

    /// A slice that was not loaded has no counts, and nothing to verify.
    fn census(&self, material: Material) -> Option<Census>;

    fn verify(&self, material: Material, progress: Progress) -> Result<(), BadTable>;

    /// An `Arc<dyn Endings>` of the game's board, for its search.
    fn into_endings(self: Box<Self>) -> Arc<dyn Any + Send + Sync>;
}

impl<R: Rules> Workshop for Tables<R> {
    fn limit(&self) -> u32 {
        R::TABLE_PIECES
    }

    fn size(&self, material: Material) -> u64 {
        Index::<R>::new(material).entries() as u64
    }

    fn pieces_on_disk(&self) -> Option<u32> {
        let exists = |&material: &Material| Slice::<R>::path(&self.folder, material).exists();
        let all = if self.folder.is_dir() { Material::up_to(R::TABLE_PIECES) } else { Vec::new() };
        all.into_iter().rfind(exists).map(Material::pieces)
    }

    fn load_all(&mut self, pieces: u32) -> Vec<BadTable> {
        Material::up_to(pieces)
            .into_iter()
            .filter_map(|material| self.load(material).err())
            .collect()
    }

    fn provide(&mut self, material: Material, progress: Progress) -> Result<(), BadTable> {
        if self.slice(material).is_none() {
            build(self, material, progress)?;
            self.load(material)?;
            self.load(material.swapped())?;
        }
        Ok(())
    }

    fn census(&self, material: Material) -> Option<Census> {
        self.slice(material).map(Census::of)
    }

    fn verify(&self, material: Material, progress: Progress) -> Result<(), BadTable> {
        self.slice(material).map_or(Ok(()), |slice| verify(self, slice, progress))
    }

    fn into_endings(self: Box<Self>) -> Arc<dyn Any + Send + Sync> {
        Arc::new(Arc::new(*self) as Arc<dyn Endings<Board<R>>>)
    }
}
