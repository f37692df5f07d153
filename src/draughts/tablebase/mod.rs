//! The endgame tablebase: the result of every position with few pieces. `docs/tables.md` is the manual.
//!
//! A *slice* holds the positions of one balance of material, with White to move. Within it, a
//! *group* holds those in which the men stand alike. Files are compressed in *blocks* of equal size.

mod cache;
mod checkerboard;
mod codec;
mod entry;
mod fault;
mod file;
mod folder;
mod generator;
mod groups;
mod index;
mod levels;
mod material;
mod packing;
mod placements;
mod retrograde;
mod set;
mod slice;
mod statistics;
#[cfg(test)]
mod tests;
mod verify;

pub(crate) use fault::BadTablebase;
pub(crate) use folder::TablebaseFolder;
#[cfg(any(test, fuzzing))]
pub(crate) use material::Material;
pub(crate) use set::Slices;
pub(crate) use slice::Check;
pub(crate) use statistics::Statistics;
