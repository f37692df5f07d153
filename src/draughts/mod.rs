//! English checkers and international draughts: one implementation, specialised by [`Rules`].

mod board;
mod captures;
mod classic;
mod fen;
mod geometry;
mod kings;
mod notation;
mod policy;
mod rules;
mod tablebase;
#[cfg(test)]
mod tests;
mod trained;

pub(crate) use board::Board;
pub(crate) use classic::Classic;
pub(crate) use geometry::number_at;
pub(crate) use rules::{Checkers, International};
pub(crate) use tablebase::{BadTablebase, Material, Slices, Statistics, TablebaseFolder};
