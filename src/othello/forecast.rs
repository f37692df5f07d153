//! How far a deep search tends to land from a shallow one. `negaply calibrate` fits the model.

use crate::search::{Depth, Forecast};

pub(super) const MIDGAME_TERMS: usize = 11;
pub(super) const ENDING_TERMS: usize = 6;

/// The logarithm of a deviation is the sum of these times the terms.
const COEFFICIENTS: ([f64; MIDGAME_TERMS], [f64; ENDING_TERMS]) = include!("data/deviations.in");

/// A probe is two plies deeper for every so many plies of the search.
const MIDGAME_STEP: Depth = 4;
const ENDING_STEP: Depth = 3;
/// The last plies are so cheap to solve that they earn the probe no depth.
const UNPROBED_EMPTIES: Depth = 8;

/// By empty squares, then by depth.
pub(super) struct Forecasts(Vec<[Forecast; 64]>);

impl Forecasts {
    pub(super) fn new() -> Self {
        let forecast = |empties: i32, depth: Depth| {
            if !(1..=empties).contains(&depth) {
                return Forecast::default();
            }
            let probe = probe_depth(empties, depth);
            let [from_evaluation, from_probe] =
                [0, probe].map(|probe| deviation(empties, probe, depth));
            Forecast { from_evaluation, probe, from_probe }
        };
        Self(
            (0..=64)
                .map(|empties| std::array::from_fn(|depth| forecast(empties, depth as Depth)))
                .collect(),
        )
    }

    #[inline(always)]
    pub(super) fn get(&self, empties: i32, depth: Depth) -> Option<Forecast> {
        self.0
            .get(empties as usize)?
            .get(depth as usize)
            .copied()
            .filter(|it| it.from_evaluation > 0)
    }
}

/// Scores swing from odd depths to even ones, so a probe has the parity of the search.
fn probe_depth(empties: i32, depth: Depth) -> Depth {
    match depth {
        ..=2 => 0,
        _ if depth == empties => (depth - UNPROBED_EMPTIES).max(0) / ENDING_STEP * 2 + depth % 2,
        _ => depth / MIDGAME_STEP * 2 + depth % 2,
    }
}

fn deviation(empties: i32, probe: Depth, depth: Depth) -> i32 {
    let sum = |terms: &[f64], factors: &[f64]| terms.iter().zip(factors).map(|(a, b)| a * b).sum();
    let logarithm: f64 = if depth == empties {
        sum(&ending_terms(empties, probe), &COEFFICIENTS.1)
    } else {
        sum(&midgame_terms(empties, probe, depth), &COEFFICIENTS.0)
    };
    logarithm.exp().round() as i32
}

/// Depths enter as logarithms, which stay sensible far beyond those that can be measured.
pub(super) fn midgame_terms(empties: i32, probe: Depth, depth: Depth) -> [f64; MIDGAME_TERMS] {
    let stage = f64::from(empties.clamp(12, 52) - 32) / 20.0;
    let (gap, probed) = (f64::from(depth - probe).ln(), f64::from(probe + 2).ln());
    let parity = f64::from((depth - probe) % 2);
    let square = stage * stage;
    [
        1.0,
        stage,
        square,
        square * stage,
        gap,
        gap * stage,
        gap * probed,
        1.0 / f64::from(depth - probe),
        probed,
        probed * stage,
        parity,
    ]
}

/// For a search to the end.
pub(super) fn ending_terms(empties: i32, probe: Depth) -> [f64; ENDING_TERMS] {
    let (gap, probed) = (f64::from(empties - probe), f64::from(probe + 2).ln());
    [1.0, f64::from(empties.min(20)).ln(), 1.0 / gap, probed, f64::from(probe + 8).ln(), gap % 2.0]
}
