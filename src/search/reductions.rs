//! Late move reductions (LMR): how much less deeply a move is searched at first.

use super::history::HISTORY_LIMIT;
use super::params::Params;
use super::score::{Depth, Score};

/// A reduction is worked out in 256ths of a ply.
const PLY: i32 = 256;
/// A greater deficit is reduced no further.
const MAX_DEFICIT: i32 = 2 * Score::UNIT;

/// Natural logarithms in 32nds, as sums of the steps from one number to the next.
const LOGARITHMS: [u8; 64] = {
    let (mut table, mut number, mut sum) = ([0; 64], 2, 0.0);
    while number < table.len() {
        let ratio = 1.0 / (2 * number - 1) as f64;
        sum += 2.0 * (ratio + ratio * ratio * ratio / 3.0);
        table[number] = (32.0 * sum + 0.5) as u8;
        number += 1;
    }
    table
};

/// What decides the reduction of a move.
#[derive(Clone, Copy)]
pub(super) struct LateMove {
    pub(super) depth: Depth,
    /// The moves before it.
    pub(super) tried: usize,
    pub(super) is_pv: bool,
    pub(super) is_tactical: bool,
    pub(super) history: i32,
    /// How far the node's static evaluation is below alpha, or 0.
    pub(super) deficit: i32,
}

impl Params {
    #[inline(always)]
    pub(super) fn reduction(&self, late: LateMove) -> Depth {
        let ln = |number: usize| i32::from(LOGARITHMS[number.min(LOGARITHMS.len() - 1)]);
        let mut reduction = self.lmr_deficit * late.deficit.min(MAX_DEFICIT) / Score::UNIT
            - self.lmr_tactical * i32::from(late.is_tactical);
        if late.tried > 0 {
            reduction += self.lmr_base
                + self.lmr_scale * ln(late.depth as usize) * ln(late.tried + 1) / 1024
                - self.lmr_pv * i32::from(late.is_pv)
                - self.lmr_history * late.history / HISTORY_LIMIT;
        }
        (reduction / PLY).min(late.depth - 2).max(0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_table_holds_the_logarithms() {
        for (number, &entry) in (0..).zip(&LOGARITHMS).skip(1) {
            assert!((f64::from(entry) - 32.0 * f64::from(number).ln()).abs() < 0.6, "{number}");
        }
    }

    #[test]
    fn a_reduction_grows_with_lateness_depth_and_deficit_and_leaves_a_ply() {
        let params = Params { lmr_scale: 128, lmr_history: 256, lmr_deficit: 256, ..Params::ZERO };
        let late = LateMove {
            depth: 8,
            tried: 2,
            is_pv: false,
            is_tactical: false,
            history: 0,
            deficit: 0,
        };
        let changed = [
            late,
            LateMove { tried: 0, ..late },
            LateMove { tried: 9, ..late },
            LateMove { depth: 50, ..late },
            LateMove { history: HISTORY_LIMIT, ..late },
            LateMove { tried: 0, deficit: 100, ..late },
            LateMove { depth: 3, deficit: 900, ..late },
        ];
        assert_eq!(changed.map(|late| params.reduction(late)), [1, 0, 2, 2, 0, 1, 1]);
    }
}
