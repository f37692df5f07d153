//! Othello.

mod board;
pub(crate) mod calibration;
mod classic;
mod kernels;
mod layout;
mod notation;
mod params;
mod policy;
mod probcut;
mod solver;
mod trained;

pub(crate) use board::Board;
