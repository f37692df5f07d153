//! The endgame tablebase: the result of every position with few pieces. `docs/tables.md` is the manual.
//!
//! A *slice* holds the positions of one balance of material, with White to move. Within it, a
//! *block* holds those in which the men stand alike.

mod file;
mod folder;
mod generator;
mod index;
mod material;
mod retrograde;
mod set;
#[cfg(test)]
mod tests;
mod verify;

pub(crate) use file::BadTablebase;
pub(crate) use folder::TablebaseFolder;
pub(crate) use material::Material;
pub(crate) use set::Slices;
pub(crate) use verify::Statistics;
