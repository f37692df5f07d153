//! Endgame tables: the result of every position with few pieces. `docs/tables.md` is the manual.
//!
//! A *slice* holds the positions of one balance of material, with White to move. Within it, a
//! *block* holds those in which the men stand alike.

mod audit;
mod block;
mod builder;
mod file;
mod index;
mod material;
mod set;
#[cfg(test)]
mod tests;
mod workshop;

pub(crate) use audit::Census;
pub(crate) use file::BadTable;
pub(crate) use material::Material;
pub(crate) use set::Tables;
pub(crate) use workshop::Workshop;
