//! The results of game pairs, and the score that an Elo difference predicts.

/// How many pairs gave an engine 0, ½, 1, 1½ and 2 points.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(in crate::arena) struct Pentanomial(pub(in crate::arena) [u64; 5]);

impl Pentanomial {
    pub(super) fn pairs(self) -> f64 {
        self.0.iter().sum::<u64>() as f64
    }

    /// Each result as a score from 0 to 1, with its count plus `prior`.
    pub(super) fn results(self, prior: f64) -> [(f64, f64); 5] {
        std::array::from_fn(|index| (index as f64 / 4.0, self.0[index] as f64 + prior))
    }
}

/// The score that the logistic model expects of a lead in Elo.
pub(super) fn expected_score(elo: f64) -> f64 {
    1.0 / (1.0 + 10_f64.powf(-elo / 400.0))
}
