//! The last empty squares, searched without a table or an evaluation. Scores are in discs.

use super::board::Discs;
use crate::cpu::Cpu;
use crate::game::{Goal, bit, squares};

/// With more empty squares than this, the transposition table of the general search pays.
pub(super) const MAX_EMPTIES: i32 = 9;

/// With no more empty squares than this, sorting costs more than it saves.
const UNSORTED_EMPTIES: i32 = 5;

const QUADRANTS: [u64; 4] = [0x0f0f_0f0f, 0xf0f0_f0f0, 0x0f0f_0f0f << 32, 0xf0f0_f0f0 << 32];

/// Below any final margin.
const WORST: i32 = -65;

pub(super) struct Solver<C> {
    cpu: C,
    goal: Goal,
    pub(super) nodes: u64,
}

impl<C: Cpu> Solver<C> {
    #[inline(always)]
    pub(super) fn new(cpu: C, goal: Goal) -> Self {
        Self { cpu, goal, nodes: 0 }
    }

    /// A null-window search: the result is a lower bound of the mover's final score if it is above
    /// `alpha`, and an upper bound if not.
    #[inline(always)]
    pub(super) fn test(&mut self, discs: Discs, alpha: i32) -> i32 {
        self.nodes += 1;
        if discs.empties() == 1 {
            return self.last_square(discs);
        }
        self.cpu.enter(
            #[inline(always)]
            move || self.expand(discs, alpha),
        )
    }

    #[inline(always)]
    fn expand(&mut self, discs: Discs, alpha: i32) -> i32 {
        let placements = discs.placements(self.cpu);
        if placements == 0 {
            let passed = discs.after_passing();
            return match passed.placements(self.cpu) {
                0 => self.goal.sign() * discs.margin(),
                _ => -self.test(passed, -alpha - 1),
            };
        }
        // Moving first in a quadrant with an odd number of empty squares tends to win its last one.
        let mut odd = 0;
        for quadrant in QUADRANTS {
            odd |= quadrant * u64::from((discs.empty() & quadrant).count_ones() % 2);
        }
        if discs.empties() <= UNSORTED_EMPTIES {
            self.odd_first(discs, placements, odd, alpha)
        } else {
            self.fastest_first(discs, placements, odd, alpha)
        }
    }

    #[inline(always)]
    fn odd_first(&mut self, discs: Discs, placements: u64, odd: u64, alpha: i32) -> i32 {
        let mut best = WORST;
        for group in [placements & odd, placements & !odd] {
            for square in squares(group) {
                best = best.max(-self.test(discs.after_placing(self.cpu, square), -alpha - 1));
                if best > alpha {
                    return best;
                }
            }
        }
        best
    }

    /// Tries first the moves that leave the fewest replies, since their trees are smallest.
    #[inline(always)]
    fn fastest_first(&mut self, discs: Discs, placements: u64, odd: u64, alpha: i32) -> i32 {
        let mut children = [(0, discs); MAX_EMPTIES as usize];
        let mut count = 0;
        for square in squares(placements) {
            let child = discs.after_placing(self.cpu, square);
            let cost = 2 * child.weighted_mobility(self.cpu) - i32::from(odd & bit(square) != 0);
            let mut slot = count;
            while slot > 0 && children[slot - 1].0 > cost {
                children[slot] = children[slot - 1];
                slot -= 1;
            }
            children[slot] = (cost, child);
            count += 1;
        }
        let mut best = WORST;
        for &(_, child) in &children[..count] {
            best = best.max(-self.test(child, -alpha - 1));
            if best > alpha {
                break;
            }
        }
        best
    }

    #[inline(always)]
    fn last_square(&self, discs: Discs) -> i32 {
        let square = discs.empty().trailing_zeros() as usize;
        let lead = 2 * discs.own.count_ones() as i32 - 63;
        let margin = match discs.flips(self.cpu, square) {
            0 => match discs.after_passing().flips(self.cpu, square) {
                0 => lead + lead.signum(),
                flips => lead - 1 - 2 * flips.count_ones() as i32,
            },
            flips => lead + 1 + 2 * flips.count_ones() as i32,
        };
        self.goal.sign() * margin
    }
}
