//! Simultaneous perturbation stochastic approximation (SPSA).
//!
//! All parameters are shifted at once, each up or down by chance, and that set plays the one with the
//! opposite shifts. Every parameter then moves a little towards the winner's value.

use rand::RngExt;

use crate::game::random::Random;
use crate::search::Params;

const COUNT: usize = Params::NAMES.len();
/// The rates of all pairs of a run add up to half of this, unless that makes the first too large.
const TOTAL_RATE: f64 = 120.0;
const MAX_RATE: f64 = 0.05;

pub(crate) struct Spsa {
    values: [f64; COUNT],
    steps: [i32; COUNT],
    pairs: u64,
    played: u64,
}

/// Two sets of parameters that are to play each other.
pub(crate) struct Trial {
    pub(crate) sides: [Params; 2],
    /// From the present values to the first side.
    shifts: [f64; COUNT],
}

impl Spsa {
    pub(crate) fn new(start: Params, steps: Params, pairs: u64) -> Self {
        Self { values: start.values().map(f64::from), steps: steps.values(), pairs, played: 0 }
    }

    pub(crate) fn params(&self) -> Params {
        rounded_down(&self.values.map(|value| value + 0.5))
    }

    pub(crate) fn trial(&self, random: &mut Random) -> Trial {
        let shifts = self.steps.map(|step| f64::from(if random.random() { step } else { -step }));
        // Rounding by chance lets a fraction of a small parameter count.
        let fractions: [f64; COUNT] = std::array::from_fn(|_| random.random());
        let side = |sign: f64| {
            rounded_down(&std::array::from_fn(|i| self.values[i] + sign * shifts[i] + fractions[i]))
        };
        Trial { sides: [side(1.0), side(-1.0)], shifts }
    }

    /// `result` is the first side's wins less its losses. The rate falls evenly to zero.
    pub(crate) fn update(&mut self, trial: &Trial, result: f64) {
        let left = 1.0 - self.played as f64 / self.pairs as f64;
        let rate = (TOTAL_RATE / self.pairs as f64).min(MAX_RATE) * left;
        for (value, shift) in self.values.iter_mut().zip(trial.shifts) {
            *value = (*value + rate * shift * result).clamp(0.0, Params::MAX.into());
        }
        self.played += 1;
    }
}

fn rounded_down(values: &[f64; COUNT]) -> Params {
    let mut values = values.iter().copied();
    Params::ZERO.map(|_, _| values.next().unwrap_or(0.0) as i32)
}

#[cfg(test)]
#[test]
fn noisy_results_lead_to_the_best_values_and_leave_the_others() {
    let start = Params { futility: 100, singular: 10, iir_depth: 4, ..Params::ZERO };
    let mut spsa = Spsa::new(start, Params { futility: 10, singular: 5, ..Params::ZERO }, 5000);
    let random = &mut crate::game::random::generator(Some(1));
    let loss = |it: Params| f64::from((it.futility - 70).pow(2) + 4 * (it.singular - 20).pow(2));
    for _ in 0..5000 {
        let trial = spsa.trial(random);
        let chance = 0.5 + (loss(trial.sides[1]) - loss(trial.sides[0])) / 10_000.0;
        spsa.update(&trial, if random.random::<f64>() < chance { 1.0 } else { -1.0 });
    }
    let tuned = spsa.params();
    assert!(
        (65..=75).contains(&tuned.futility) && (17..=23).contains(&tuned.singular),
        "{tuned:?}"
    );
    assert_eq!(tuned.iir_depth, 4);
}
