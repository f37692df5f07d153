//! An Elo difference, with its interval.

use std::f64::consts::LN_10;
use std::fmt;

use super::pentanomial::Pentanomial;

/// The deviations that hold 95% of a normal distribution.
const DEVIATIONS: f64 = 1.959_964;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::arena) struct Elo {
    pub(in crate::arena) lead: f64,
    /// Half the width of the 95% interval.
    pub(in crate::arena) error: f64,
}

impl Elo {
    /// `None` before the first pair.
    pub(in crate::arena) fn of(counts: Pentanomial) -> Option<Self> {
        let pairs = Some(counts.pairs()).filter(|&pairs| pairs > 0.0)?;
        let points: f64 = counts.results(0.0).iter().map(|(score, count)| score * count).sum();
        // A clean sweep counts as if one game had been drawn, which keeps the lead finite.
        let mean = points.clamp(0.25, pairs - 0.25) / pairs;
        // One more pair, spread over all results, keeps a few equal pairs from looking certain.
        let squares = counts.results(0.2).map(|(score, count)| (score - mean).powi(2) * count);
        let deviation = squares.iter().sum::<f64>().sqrt() / pairs;
        // Wilson's interval for the score is symmetric in log-odds, and so in Elo.
        let reach = 2.0 * (DEVIATIONS * deviation / (2.0 * mean * (1.0 - mean))).asinh();
        let [lead, error] = [(mean / (1.0 - mean)).ln(), reach].map(|odds| odds * 400.0 / LN_10);
        Some(Self { lead, error })
    }
}

impl fmt::Display for Elo {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{:+.1} +/- {:.1}", self.lead, self.error)
    }
}
