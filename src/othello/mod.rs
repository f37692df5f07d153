//! Othello.

mod board;
mod classic;
mod kernels;
mod notation;
mod policy;
mod solver;

pub(crate) use board::Board;
pub(crate) use classic::Classic;
