//! Which move to try first: one that is likely to get above the threshold, and has a small tree.
//!
//! A move's rank is a weighted sum of its traits. Higher in the tree more of them are worth their
//! cost, and each grade has its own weights, which `negaply calibrate` fits.

use crate::game::bit;
use crate::othello::board::{CORNERS, Discs};
use crate::othello::kernels::neighbours;
use crate::platform::cpu::Cpu;

/// From the replies to the move, and its square.
pub(in crate::othello) const QUICK: usize = 6;
/// Also from the evaluation after it.
pub(in crate::othello) const CAREFUL: usize = QUICK + 5 + KNEES.len() - 1;
/// Also from the evaluation after each reply.
pub(in crate::othello) const THOROUGH: usize = CAREFUL + BURDENS;

/// The empty squares from which moves are ranked thoroughly.
pub(in crate::othello) const THOROUGH_EMPTIES: i32 = 16;

const WEIGHTS: ([i32; QUICK], [i32; CAREFUL], [i32; THOROUGH]) = include!("../data/ranking.in");

/// The leads, in hundredths of a disc, between which each further disc counts the same.
const KNEES: [i32; 6] = [-3200, -600, 0, 600, 1400, 4000];
const BURDENS: usize = 4;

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
pub(super) struct Outlook {
    /// How far above the threshold it ends, in hundredths of a disc.
    pub(super) lead: i32,
    /// Guesses at the work of refuting all replies. A count of them would not tell a hopeless
    /// reply from a good one.
    burdens: [f32; BURDENS],
}

impl Outlook {
    pub(super) const NO_REPLY_YET: Self = Self::of_lead(i32::MAX);

    #[inline(always)]
    pub(super) const fn of_lead(lead: i32) -> Self {
        Self { lead, burdens: [0.0; BURDENS] }
    }

    /// Takes in the position after a reply, and the lead there.
    #[inline(always)]
    pub(super) fn add_reply(&mut self, cpu: impl Cpu, after: Discs, lead: i32) {
        let [own, other] = counts([after.placements(cpu), after.after_passing().placements(cpu)]);
        // In 256ths of a doubling.
        let exponents = [-lead / 6, -lead * 5 / 8, -lead / 4 - 40 * own, -lead / 6 + 50 * other];
        for (burden, exponent) in self.burdens.iter_mut().zip(exponents) {
            // The bits of a float are nearly its logarithm, and the same on every machine.
            *burden += f32::from_bits(((exponent + (127 << 8)) << 15) as u32);
        }
        self.lead = self.lead.min(lead);
    }
}

/// What the moves of one position share.
pub(super) struct Ranker {
    discs: Discs,
    odd: u64,
    /// The squares with no empty one beside them.
    lone: u64,
}

impl Ranker {
    #[inline(always)]
    pub(super) fn new(discs: Discs) -> Self {
        Self { discs, odd: odd_quadrants(discs.empty()), lone: !neighbours(discs.empty()) }
    }

    #[inline(always)]
    pub(super) fn quick(&self, cpu: impl Cpu, square: usize, child: Discs) -> i32 {
        weighed(&self.quick_traits(cpu, square, child), WEIGHTS.0)
    }

    #[inline(always)]
    pub(super) fn informed(
        &self,
        cpu: impl Cpu,
        square: usize,
        child: Discs,
        outlook: Outlook,
    ) -> i32 {
        let traits = self.traits(cpu, square, child, outlook);
        match self.discs.empties() {
            ..THOROUGH_EMPTIES => weighed(&traits, WEIGHTS.1),
            _ => weighed(&traits, WEIGHTS.2),
        }
    }

    #[inline(always)]
    fn quick_traits(&self, cpu: impl Cpu, square: usize, child: Discs) -> [i32; QUICK] {
        let replies = child.placements(cpu);
        let [all, corners, lone] = counts([replies, replies & CORNERS, replies & self.lone]);
        let is_in = |set: u64| (set >> square & 1) as i32;
        [all, corners, lone, i32::from(replies == 0), is_in(self.odd), is_in(CORNERS)]
    }

    #[inline(always)]
    pub(super) fn traits(
        &self,
        cpu: impl Cpu,
        square: usize,
        child: Discs,
        outlook: Outlook,
    ) -> [i32; THOROUGH] {
        let further = counts([
            bit(square) & self.lone,
            bit(square) & neighbours(self.discs.empty() & CORNERS),
            (child.own ^ self.discs.other) & EDGES,
            neighbours(child.other) & child.empty(),
            child.after_passing().placements(cpu),
        ]);
        let mut traits = [0; THOROUGH];
        traits[..QUICK].copy_from_slice(&self.quick_traits(cpu, square, child));
        traits[QUICK..][..further.len()].copy_from_slice(&further);
        for (part, &[from, to]) in
            traits[QUICK + further.len()..].iter_mut().zip(KNEES.array_windows())
        {
            *part = outlook.lead.max(from).min(to) >> 4;
        }
        for (logarithm, burden) in traits[CAREFUL..].iter_mut().zip(outlook.burdens) {
            *logarithm = (burden.to_bits() >> 19) as i32;
        }
        traits
    }
}

#[inline(always)]
fn weighed<const N: usize>(traits: &[i32], weights: [i32; N]) -> i32 {
    let mut sum = 0;
    for index in 0..N {
        sum += traits[index] * weights[index];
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
