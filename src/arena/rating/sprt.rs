//! The sequential probability ratio test, in its generalised form: each hypothesis fixes only the
//! mean score, and stands for the likeliest distribution of pair results with that mean.

use std::str::FromStr;

use anyhow::{Context, Error, Result, ensure};
use nom::character::complete::{char, space0};
use nom::multi::separated_list1;
use nom::number::complete::double;
use serde::{Deserialize, Serialize};

use super::pentanomial::{Pentanomial, expected_score};
use crate::platform::text::parse_all;

const DEFAULT_ERROR_RATE: f64 = 0.05;
const MAX_ELO: f64 = 1000.0;
/// Stands in for results that have not occurred, so that every mean has a distribution.
const PRIOR: f64 = 1e-3;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Sprt {
    pub(in crate::arena) elo0: f64,
    pub(in crate::arena) elo1: f64,
    /// The chance to accept H1 when H0 is true.
    alpha: f64,
    /// The chance to accept H0 when H1 is true.
    beta: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub(in crate::arena) enum Hypothesis {
    H0,
    H1,
}

impl Sprt {
    pub(in crate::arena) fn check(self) -> Result<()> {
        let is_ordered = -MAX_ELO <= self.elo0 && self.elo0 < self.elo1 && self.elo1 <= MAX_ELO;
        ensure!(is_ordered, "ELO0 must be below ELO1, and both within {MAX_ELO} of zero");
        let is_rate = |rate| 0.0 < rate && rate < 0.5;
        ensure!(is_rate(self.alpha) && is_rate(self.beta), "ALPHA and BETA lie between 0 and 0.5");
        Ok(())
    }

    /// The logarithm of how much likelier the results are under H1 than under H0.
    pub(in crate::arena) fn llr(self, counts: Pentanomial) -> f64 {
        misfit(counts, expected_score(self.elo0)) - misfit(counts, expected_score(self.elo1))
    }

    /// The ratios at which H0 and H1 are accepted.
    pub(in crate::arena) fn bounds(self) -> [f64; 2] {
        [self.beta / (1.0 - self.alpha), (1.0 - self.beta) / self.alpha].map(f64::ln)
    }

    pub(in crate::arena) fn accepted(self, counts: Pentanomial) -> Option<Hypothesis> {
        let ([lower, upper], llr) = (self.bounds(), self.llr(counts));
        (llr <= lower).then_some(Hypothesis::H0).or((llr >= upper).then_some(Hypothesis::H1))
    }
}

/// The log-likelihood that is lost by holding the mean to `mean`.
///
/// The best distribution with that mean divides each frequency by `1 + tilt * (score - mean)`, for
/// the one tilt that makes the mean come out right. The mean falls as the tilt grows.
fn misfit(counts: Pentanomial, mean: f64) -> f64 {
    let results = counts.results(PRIOR).map(|(score, count)| (score - mean, count));
    let (mut low, mut high) = (-1.0 / (1.0 - mean), 1.0 / mean);
    for _ in 0..48 {
        let tilt = f64::midpoint(low, high);
        let excess: f64 = results.iter().map(|(gap, count)| count * gap / (1.0 + tilt * gap)).sum();
        *(if excess > 0.0 { &mut low } else { &mut high }) = tilt;
    }
    results.iter().map(|(gap, count)| count * (f64::midpoint(low, high) * gap).ln_1p()).sum()
}

impl FromStr for Sprt {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let numbers = parse_all(separated_list1((space0, char(','), space0), double), text.trim());
        let sprt = match numbers.as_deref() {
            Some(&[elo0, elo1]) => {
                Some(Self { elo0, elo1, alpha: DEFAULT_ERROR_RATE, beta: DEFAULT_ERROR_RATE })
            }
            Some(&[elo0, elo1, alpha, beta]) => Some(Self { elo0, elo1, alpha, beta }),
            _ => None,
        };
        let sprt = sprt.context("write ELO0,ELO1 or ELO0,ELO1,ALPHA,BETA, such as 0,10")?;
        sprt.check().map(|()| sprt)
    }
}
