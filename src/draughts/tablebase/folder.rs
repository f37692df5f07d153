//! Opening, generating and verifying the tablebase in a folder, whichever game it is of.

use super::fault::BadTablebase;
use super::generator::build;
use super::groups::{Done, Progress};
use super::index::Index;
use super::material::Material;
use super::packing::expand;
use super::set::Slices;
use super::slice::{Check, Slice};
use super::statistics::Statistics;
use super::verify::verify;
use crate::draughts::rules::{Checkers, Rules};
use crate::search::Tablebase;

/// Among the largest slices, those in which a side has more pieces than this are left out. They are
/// seldom in doubt.
const LARGEST_ARMY_AT_THE_LIMIT: u32 = 4;

pub(crate) trait TablebaseFolder: Tablebase {
    /// The most pieces for which tables can be built.
    fn limit(&self) -> u32;

    /// The slices of up to so many pieces, in the order in which they are built.
    fn materials(&self, pieces: u32) -> Vec<Material> {
        let mut all = Material::up_to(pieces);
        all.retain(|it| {
            it.pieces() < self.limit() || it.largest_army() <= LARGEST_ARMY_AT_THE_LIMIT
        });
        all
    }

    /// The entries of a slice, which are a little more than its positions.
    fn size(&self, material: Material) -> u64;

    /// The most pieces for which the folder has a file of ours.
    fn pieces_on_disk(&self) -> Option<u32>;

    /// Takes in every sound slice of up to so many pieces, and tells what is wrong with the others.
    fn load_all(&mut self, pieces: u32, check: Check) -> Vec<BadTablebase>;

    /// Takes in all that a search can use of the folder, and tells what is wrong with the rest.
    fn load_for_play(&mut self) -> Vec<BadTablebase>;

    /// Adds the slices that are built in. They come before those of the folder.
    fn add_built_in(&mut self, files: &'static [u8]);

    /// Leaves out the slices of version 1, so that they are built again.
    fn drop_old_slices(&mut self);

    /// Builds the slice unless it was loaded. Those before it in `materials` must be there.
    fn provide(&mut self, material: Material, progress: Progress) -> Done;

    /// A slice that was not loaded has no counts, and nothing to verify.
    fn statistics(&self, material: Material) -> Option<Statistics>;

    /// Checks every entry, or a `sample` of so many.
    fn verify(&mut self, material: Material, sample: Option<usize>, progress: Progress) -> Done;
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
        let all = self.folder.is_dir().then(|| self.materials(self.limit()))?;
        all.into_iter().rfind(exists).map(Material::pieces)
    }

    fn load_all(&mut self, pieces: u32, check: Check) -> Vec<BadTablebase> {
        let all = self.materials(pieces).into_iter();
        all.filter_map(|material| self.load(material, check).err()).collect()
    }

    fn load_for_play(&mut self) -> Vec<BadTablebase> {
        let mut faults = self.load_all(self.pieces_on_disk().unwrap_or(0), Check::Quick);
        if R::RULES.name == Checkers::RULES.name {
            faults.extend(self.checkerboard.load(&self.folder));
        }
        faults
    }

    fn add_built_in(&mut self, files: &'static [u8]) {
        self.load_built_in(files);
        self.doubt_old_wins();
    }

    fn drop_old_slices(&mut self) {
        for material in self.materials(self.limit()) {
            self.slot(material).take_if(|slice| slice.is_old());
        }
    }

    fn provide(&mut self, material: Material, progress: Progress) -> Done {
        if self.slice(material).is_none() {
            self.expand(Material::up_to(material.pieces() - 1), progress)?;
            build(self, material, progress)?;
            self.load(material, Check::Quick)?;
            self.load(material.swapped(), Check::Quick)?;
        }
        Ok(())
    }

    fn statistics(&self, material: Material) -> Option<Statistics> {
        self.slice(material).map(|slice| slice.statistics)
    }

    fn verify(&mut self, material: Material, sample: Option<usize>, progress: Progress) -> Done {
        let pair = [material, material.swapped()];
        if sample.is_none() {
            // Of the slices with as many pieces, only those in use stay in memory.
            for other in Material::of_size(material.pieces()).iter().filter(|it| !pair.contains(it))
            {
                self.slot(*other).iter_mut().for_each(|slice| slice.expanded = None);
            }
            self.expand([Material::up_to(material.pieces() - 1), pair.into()].concat(), progress)?;
        }
        self.slice(material).map_or(Ok(()), |slice| verify(self, slice, sample, progress))
    }
}

impl<R: Rules> Slices<R> {
    fn expand(&mut self, materials: Vec<Material>, progress: Progress) -> Done {
        for material in materials {
            let entries = match self.slice(material).map(|slice| expand(self, slice, progress)) {
                None | Some(Ok(None) | Err(BadTablebase::Unsettled(_))) => continue,
                Some(entries) => entries?,
            };
            if let Some(slice) = self.slot(material) {
                slice.expanded = entries;
            }
        }
        Ok(())
    }
}
