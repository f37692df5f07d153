//! Fitting the figures that steer the search. A weights file holds them as its calibration.

mod deviations;
mod ranking;

pub(crate) use deviations::Deviations;
pub(crate) use ranking::Rankings;
