//! Strength from results. The unit is the pair of games with one opening: its two results are not
//! independent, since a lopsided opening is won once by each side.

mod elo;
mod pentanomial;
mod sprt;
#[cfg(test)]
mod tests;

pub(super) use elo::Elo;
pub(super) use pentanomial::Pentanomial;
pub(super) use sprt::Hypothesis;
pub(crate) use sprt::Sprt;
