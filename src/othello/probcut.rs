//! Multi-ProbCut's model: the standard deviation of a deep search's score from a shallow one's.
//! `negaply calibrate` fits it.

use crate::search::{Depth, Sigmas};

pub(super) const MIDGAME_TERMS: usize = 11;
pub(super) const ENDING_TERMS: usize = 6;

/// The logarithm of a standard deviation is the sum of these times the terms.
const COEFFICIENTS: ([f64; MIDGAME_TERMS], [f64; ENDING_TERMS]) = include!("data/deviations.in");

/// The shallow search is two plies deeper for every so many plies of the deep one.
const MIDGAME_STEP: Depth = 4;
const ENDING_STEP: Depth = 3;
/// The last plies are so cheap to solve that they add no depth to the shallow search.
const CHEAP_EMPTIES: Depth = 8;

/// By empty squares, then by depth.
pub(super) struct SigmaTable(Vec<[Sigmas; 64]>);

impl SigmaTable {
    pub(super) fn new() -> Self {
        let sigmas = |empties: i32, depth: Depth| {
            if !(1..=empties).contains(&depth) {
                return Sigmas::default();
            }
            let shallow = shallow_depth(empties, depth);
            let [of_static_eval, of_shallow_search] =
                [0, shallow].map(|shallow| sigma(empties, shallow, depth));
            Sigmas { of_static_eval, of_shallow_search, shallow_depth: shallow }
        };
        Self(
            (0..=64)
                .map(|empties| std::array::from_fn(|depth| sigmas(empties, depth as Depth)))
                .collect(),
        )
    }

    #[inline(always)]
    pub(super) fn get(&self, empties: i32, depth: Depth) -> Option<Sigmas> {
        self.0
            .get(empties as usize)?
            .get(depth as usize)
            .copied()
            .filter(|it| it.of_static_eval > 0)
    }
}

/// Scores swing from odd depths to even ones, so both searches have the same parity.
fn shallow_depth(empties: i32, depth: Depth) -> Depth {
    match depth {
        ..=2 => 0,
        _ if depth == empties => (depth - CHEAP_EMPTIES).max(0) / ENDING_STEP * 2 + depth % 2,
        _ => depth / MIDGAME_STEP * 2 + depth % 2,
    }
}

fn sigma(empties: i32, shallow: Depth, depth: Depth) -> i32 {
    let sum = |terms: &[f64], factors: &[f64]| terms.iter().zip(factors).map(|(a, b)| a * b).sum();
    let logarithm: f64 = if depth == empties {
        sum(&ending_terms(empties, shallow), &COEFFICIENTS.1)
    } else {
        sum(&midgame_terms(empties, shallow, depth), &COEFFICIENTS.0)
    };
    logarithm.exp().round() as i32
}

/// Depths enter as logarithms, which stay sensible far beyond those that can be measured.
pub(super) fn midgame_terms(empties: i32, shallow: Depth, depth: Depth) -> [f64; MIDGAME_TERMS] {
    let stage = f64::from(empties.clamp(12, 52) - 32) / 20.0;
    let (gap, log_shallow) = (f64::from(depth - shallow).ln(), f64::from(shallow + 2).ln());
    let parity = f64::from((depth - shallow) % 2);
    let square = stage * stage;
    [
        1.0,
        stage,
        square,
        square * stage,
        gap,
        gap * stage,
        gap * log_shallow,
        1.0 / f64::from(depth - shallow),
        log_shallow,
        log_shallow * stage,
        parity,
    ]
}

/// For a search to the end.
pub(super) fn ending_terms(empties: i32, shallow: Depth) -> [f64; ENDING_TERMS] {
    let (gap, log_shallow) = (f64::from(empties - shallow), f64::from(shallow + 2).ln());
    [
        1.0,
        f64::from(empties.min(20)).ln(),
        1.0 / gap,
        log_shallow,
        f64::from(shallow + 8).ln(),
        gap % 2.0,
    ]
}
