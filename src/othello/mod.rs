//! Othello.

mod board;
mod classic;
mod kernels;
mod layout;
mod notation;
mod policy;
mod solver;
mod trained;

pub(crate) use board::Board;
pub(crate) use classic::Classic;
