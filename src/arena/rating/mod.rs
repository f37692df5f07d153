//! Strength from results. The unit is the pair of games with one opening: its two results are not
//! independent, since a lopsided opening is won once by each side.

mod elo;
mod sprt;
#[cfg(test)]
mod tests;

pub(super) use elo::Elo;
pub(super) use sprt::Hypothesis;
pub(crate) use sprt::Sprt;

/// How many pairs gave an engine 0, ½, 1, 1½ and 2 points.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Pentanomial(pub(super) [u64; 5]);

impl Pentanomial {
    fn pairs(self) -> f64 {
        self.0.iter().sum::<u64>() as f64
    }

    /// Each result as a score from 0 to 1, with its count plus `prior`.
    fn results(self, prior: f64) -> [(f64, f64); 5] {
        std::array::from_fn(|index| (index as f64 / 4.0, self.0[index] as f64 + prior))
    }
}

/// The score that the logistic model expects of a lead in Elo.
fn expected_score(elo: f64) -> f64 {
    1.0 / (1.0 + 10_f64.powf(-elo / 400.0))
}
