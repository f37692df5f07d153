//! Fitting the figures that steer the search. Each result is the text of a file in `data`.

mod deviations;
mod ranking;

pub(crate) use deviations::Deviations;
pub(crate) use ranking::Rankings;
