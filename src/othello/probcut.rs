//! Multi-ProbCut's model: the standard deviation of a deep search's score from a shallow one's.
//! `negaply calibrate` fits it.

use crate::eval::Calibration;
use crate::search::{Depth, Sigmas};

pub(super) const MIDGAME_TERMS: usize = 11;
pub(super) const ENDING_TERMS: usize = 6;

/// The logarithm of a standard deviation is the sum of these coefficients times the terms.
pub(super) const DEFAULT_CALIBRATION: [(&str, &[f64]); 2] = [
    (
        "probcut_midgame",
        &[5.3492, -0.3772, 0.1863, -0.018, 0.2748, 0.0038, -0.0093, 0.1533, -0.2646, -0.06, 0.0808],
    ),
    ("probcut_ending", &[8.1444, -0.5334, -1.658, -0.212, 0.029, -0.0437]),
];

/// No score strays further, whatever a file's coefficients say.
const MAX_SIGMA: f64 = 12_800.0;

/// The shallow search is two plies deeper for every so many plies of the deep one.
const MIDGAME_STEP: Depth = 4;
const ENDING_STEP: Depth = 3;
/// The last plies are so cheap to solve that they add no depth to the shallow search.
const CHEAP_EMPTIES: Depth = 8;

/// By empty squares, then by depth.
pub(super) struct SigmaTable(Vec<[Sigmas; 64]>);

impl SigmaTable {
    pub(super) fn new(calibration: &Calibration) -> Self {
        let coefficients = DEFAULT_CALIBRATION
            .map(|(name, default)| calibration.get(name).map_or(default, Vec::as_slice));
        let sigmas = |empties: i32, depth: Depth| {
            if !(1..=empties).contains(&depth) {
                return Sigmas::default();
            }
            let shallow = shallow_depth(empties, depth);
            let [of_static_eval, of_shallow_search] =
                [0, shallow].map(|shallow| sigma(coefficients, empties, shallow, depth));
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
        let sigmas = *self.0.get(empties as usize)?.get(depth.min(empties) as usize)?;
        // Depth beyond the end of the game makes up for reductions, in the shallow search as well.
        let shallow_depth = sigmas.shallow_depth + (depth - empties).max(0) / MIDGAME_STEP * 2;
        (sigmas.of_static_eval > 0).then_some(Sigmas { shallow_depth, ..sigmas })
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

fn sigma([midgame, ending]: [&[f64]; 2], empties: i32, shallow: Depth, depth: Depth) -> i32 {
    let sum = |terms: &[f64], factors: &[f64]| terms.iter().zip(factors).map(|(a, b)| a * b).sum();
    let logarithm: f64 = if depth == empties {
        sum(&ending_terms(empties, shallow), ending)
    } else {
        sum(&midgame_terms(empties, shallow, depth), midgame)
    };
    logarithm.exp().min(MAX_SIGMA).round() as i32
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
