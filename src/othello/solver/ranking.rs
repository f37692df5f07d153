//! The scores by which the solver orders moves. The best first move is likely to get above the
//! threshold, and has a small tree.
//!
//! A move's rank is a weighted sum of its features. Higher in the tree more of them are worth their
//! cost, and each set has its own weights, which `negaply calibrate` fits.

use crate::game::bit;
use crate::othello::board::{Board, CORNERS, Discs};
use crate::othello::kernels::neighbours;
use crate::platform::cpu::Cpu;
use crate::search::Evaluator;

// The sizes of the three sets of features. Each set begins with the one before.

/// The replies to the move, and its square.
pub(in crate::othello) const QUICK: usize = 6;
/// Also the evaluation after it.
pub(in crate::othello) const CAREFUL: usize = QUICK + 5 + KNEES.len() - 1;
/// Also the evaluation after each reply.
pub(in crate::othello) const THOROUGH: usize = CAREFUL + TREE_SIZES;

/// The empty squares from which moves are ranked thoroughly.
pub(in crate::othello) const THOROUGH_EMPTIES: i32 = 16;

/// The weights for the three sets of features.
pub(in crate::othello) const DEFAULT_CALIBRATION: [(&str, &[f64]); 3] = [
    ("ordering_quick", &[-1600., -691., -675., -2198., 229., 361.]),
    (
        "ordering_careful",
        &[
            -700., -60., -451., -350., 23., 174., -205., -145., -4., -84., 92., 20., 27., 38., 23.,
            20.,
        ],
    ),
    (
        "ordering_thorough",
        &[
            -282., -8., 164., -893., 13., 66., -48., -182., 28., -52., -25., 17., 30., 17., 13.,
            9., -4., -8., -15., -20.,
        ],
    ),
];

#[derive(Clone, Copy)]
pub(super) struct OrderingWeights([[i32; THOROUGH]; 3]);

impl OrderingWeights {
    pub(super) fn of(evaluator: &impl Evaluator<Board>) -> Self {
        Self(DEFAULT_CALIBRATION.map(|(name, default)| {
            let weights = evaluator.calibration(name).unwrap_or(default);
            std::array::from_fn(|index| weights.get(index).map_or(0, |&weight| weight as i32))
        }))
    }
}

/// The lead counts piecewise linearly. These are the ends of the pieces, in hundredths of a disc.
const KNEES: [i32; 6] = [-3200, -600, 0, 600, 1400, 4000];
const TREE_SIZES: usize = 4;

const QUADRANT: u64 = 0x0f0f_0f0f;
const EDGES: u64 = 0xff81_8181_8181_81ff;

/// The quadrants with an odd number of empty squares.
#[inline(always)]
pub(super) fn odd_quadrants(empty: u64) -> u64 {
    // Folds each quadrant's parity into its lowest bit.
    let mut parity = empty ^ empty >> 16;
    parity ^= parity >> 8;
    parity ^= parity >> 2;
    parity ^= parity >> 1;
    (parity & 0x11_0000_0011) * QUADRANT
}

/// What the evaluation expects of a move.
#[derive(Clone, Copy)]
pub(super) struct MoveEstimate {
    /// How far above the threshold it ends, in hundredths of a disc.
    pub(super) lead: i32,
    /// Estimates of the tree that refutes all replies. A count of them would not tell a hopeless
    /// reply from a good one.
    tree_sizes: [f32; TREE_SIZES],
}

impl MoveEstimate {
    pub(super) const NO_REPLY_YET: Self = Self::of_lead(i32::MAX);

    #[inline(always)]
    pub(super) const fn of_lead(lead: i32) -> Self {
        Self { lead, tree_sizes: [0.0; TREE_SIZES] }
    }

    /// Takes in the position after a reply, and the lead there.
    #[inline(always)]
    pub(super) fn add_reply(&mut self, cpu: impl Cpu, after: Discs, lead: i32) {
        let [own, other] = counts([after.placements(cpu), after.after_passing().placements(cpu)]);
        // In 256ths of a doubling.
        let exponents = [-lead / 6, -lead * 5 / 8, -lead / 4 - 40 * own, -lead / 6 + 50 * other];
        for (tree_size, exponent) in self.tree_sizes.iter_mut().zip(exponents) {
            // The bits of a float are nearly its logarithm, and the same on every machine.
            *tree_size += f32::from_bits(((exponent + (127 << 8)) << 15) as u32);
        }
        self.lead = self.lead.min(lead);
    }
}

/// What the moves of one position share.
pub(super) struct Ranker<'a> {
    weights: &'a OrderingWeights,
    discs: Discs,
    odd: u64,
    /// The squares with no empty one beside them.
    lone: u64,
}

impl<'a> Ranker<'a> {
    #[inline(always)]
    pub(super) fn new(weights: &'a OrderingWeights, discs: Discs) -> Self {
        Self { weights, discs, odd: odd_quadrants(discs.empty()), lone: !neighbours(discs.empty()) }
    }

    #[inline(always)]
    pub(super) fn quick(&self, square: usize, replies: u64) -> i32 {
        weighed::<QUICK>(&self.quick_features(square, replies), &self.weights.0[0])
    }

    #[inline(always)]
    pub(super) fn informed(
        &self,
        cpu: impl Cpu,
        square: usize,
        child: Discs,
        estimate: MoveEstimate,
    ) -> i32 {
        let features = self.features(cpu, square, child, estimate);
        match self.discs.empties() {
            ..THOROUGH_EMPTIES => weighed::<CAREFUL>(&features, &self.weights.0[1]),
            _ => weighed::<THOROUGH>(&features, &self.weights.0[2]),
        }
    }

    #[inline(always)]
    fn quick_features(&self, square: usize, replies: u64) -> [i32; QUICK] {
        let [all, corners, lone] = counts([replies, replies & CORNERS, replies & self.lone]);
        let is_in = |set: u64| (set >> square & 1) as i32;
        [all, corners, lone, i32::from(replies == 0), is_in(self.odd), is_in(CORNERS)]
    }

    #[inline(always)]
    pub(super) fn features(
        &self,
        cpu: impl Cpu,
        square: usize,
        child: Discs,
        estimate: MoveEstimate,
    ) -> [i32; THOROUGH] {
        let further = counts([
            bit(square) & self.lone,
            bit(square) & neighbours(self.discs.empty() & CORNERS),
            (child.own ^ self.discs.other) & EDGES,
            neighbours(child.other) & child.empty(),
            child.after_passing().placements(cpu),
        ]);
        let mut features = [0; THOROUGH];
        features[..QUICK].copy_from_slice(&self.quick_features(square, child.placements(cpu)));
        features[QUICK..][..further.len()].copy_from_slice(&further);
        for (part, &[from, to]) in
            features[QUICK + further.len()..].iter_mut().zip(KNEES.array_windows())
        {
            *part = estimate.lead.max(from).min(to) >> 4;
        }
        for (logarithm, tree_size) in features[CAREFUL..].iter_mut().zip(estimate.tree_sizes) {
            *logarithm = (tree_size.to_bits() >> 19) as i32;
        }
        features
    }
}

#[inline(always)]
fn weighed<const N: usize>(features: &[i32], weights: &[i32; THOROUGH]) -> i32 {
    let mut sum = 0_i32;
    for index in 0..N {
        sum = sum.wrapping_add(features[index].wrapping_mul(weights[index]));
    }
    sum
}

#[inline(always)]
fn counts<const N: usize>(sets: [u64; N]) -> [i32; N] {
    let mut counts = [0; N];
    for index in 0..N {
        counts[index] = sets[index].count_ones() as i32;
    }
    counts
}
