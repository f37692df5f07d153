//! Every kind of draughts: one implementation, specialised by [`Rules`].

mod board;
mod captures;
mod classic;
mod fen;
mod geometry;
mod kings;
mod notation;
mod params;
mod policy;
#[cfg(test)]
mod pruning_tests;
mod rules;
#[cfg(test)]
mod rules_tests;
mod runaways;
mod streak;
mod tablebase;
#[cfg(test)]
mod tests;
mod trained;

pub(crate) use board::Board;
pub(crate) use rules::*;
#[cfg(fuzzing)]
pub(crate) use tablebase::Material;
pub(crate) use tablebase::{BadTablebase, Check, Slices, Statistics, TablebaseFolder};
