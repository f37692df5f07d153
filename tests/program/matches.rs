//! `negaply match`.
