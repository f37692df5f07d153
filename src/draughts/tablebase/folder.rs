//! Opening, generating and verifying the tablebase in a folder, whichever game it is of.

use super::file::{BadTablebase, Slice};
use super::generator::{Progress, build};
use super::index::Index;
use super::material::Material;
use super::set::Slices;
use super::verify::{Statistics, verify};

use crate::draughts::rules::Rules;
use crate::search::Tablebase;

pub(crate) trait TablebaseFolder: Tablebase {
    /// The most pieces for which tables can be built.
    fn limit(&self) -> u32;

    /// The bytes of a slice, which are a little more than its positions.
    fn size(&self, material: Material) -> u64;

    /// The most pieces for which the folder has a file.
    fn pieces_on_disk(&self) -> Option<u32>;

    /// Takes in every sound slice of up to so many pieces, and tells what is wrong with the others.
    fn load_all(&mut self, pieces: u32) -> Vec<BadTablebase>;

    /// Builds the slice unless it was loaded. Those before it in `Material::up_to` must be there.
    fn provide(&mut self, material: Material, progress: Progress) -> Result<(), BadTablebase>;

    /// A slice that was not loaded has no counts, and nothing to verify.
    fn statistics(&self, material: Material) -> Option<Statistics>;

    fn verify(&self, material: Material, progress: Progress) -> Result<(), BadTablebase>;
}

impl<R: Rules> TablebaseFolder for Slices<R> {
    fn limit(&self) -> u32 {
        R::RULES.tablebase_pieces
    }

    fn size(&self, material: Material) -> u64 {
        Index::<R>::new(material).entries() as u64
    }

    fn pieces_on_disk(&self) -> Option<u32> {
        let exists = |&material: &Material| Slice::<R>::path(&self.folder, material).exists();
        let all = if self.folder.is_dir() {
            Material::up_to(R::RULES.tablebase_pieces)
        } else {
            Vec::new()
        };
        all.into_iter().rfind(exists).map(Material::pieces)
    }

    fn load_all(&mut self, pieces: u32) -> Vec<BadTablebase> {
        Material::up_to(pieces)
            .into_iter()
            .filter_map(|material| self.load(material).err())
            .collect()
    }

    fn provide(&mut self, material: Material, progress: Progress) -> Result<(), BadTablebase> {
        if self.slice(material).is_none() {
            build(self, material, progress)?;
            self.load(material)?;
            self.load(material.swapped())?;
        }
        Ok(())
    }

    fn statistics(&self, material: Material) -> Option<Statistics> {
        self.slice(material).map(Statistics::of)
    }

    fn verify(&self, material: Material, progress: Progress) -> Result<(), BadTablebase> {
        self.slice(material).map_or(Ok(()), |slice| verify(self, slice, progress))
    }
}
