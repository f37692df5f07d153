//! The trained Othello evaluation: patterns, and the counts of moves and empty squares.

use std::sync::OnceLock;

use super::board::{Board, Discs};
use super::layout::{COUNT_SLOTS, LANES, LAYOUT, Layout, PATTERNS};
use crate::cpu::{Cpu, dispatch};
use crate::search::{Evaluator, Score};
use crate::weights::{Features, Indices, Link};

/// Positions this close in their number of empty squares share one blend of the knots.
const STAGE_EMPTIES: usize = 3;
const STAGES_BETWEEN_KNOTS: usize = 3;
/// The last stage begins at 54 empty squares, and takes all the opening before it.
const STAGES: usize = (Board::KNOTS - 1) * STAGES_BETWEEN_KNOTS + 1;

/// The slots, rounded up to a power of two so that a mask can stand in for a bounds check.
const TABLE_SIZE: usize = 1 << 18;

pub(crate) struct Trained {
    layout: &'static Layout,
    weights: Vec<i16>,
    /// Each stage's weight for each slot, blended when the stage is first reached.
    stages: [OnceLock<Box<[i16; TABLE_SIZE]>>; STAGES],
}

impl Trained {
    #[cold]
    fn blend(&self, stage: usize) -> Box<[i16; TABLE_SIZE]> {
        let (knot, steps) = (stage / STAGES_BETWEEN_KNOTS, (stage % STAGES_BETWEEN_KNOTS) as i32);
        let next = (knot + 1).min(Board::KNOTS - 1);
        let blend = |knots: &[i16]| {
            let (from, to) = (i32::from(knots[knot]), i32::from(knots[next]));
            (from + (to - from) * steps / STAGES_BETWEEN_KNOTS as i32) as i16
        };
        let blended: Vec<i16> = self.weights.chunks_exact(Board::KNOTS).map(blend).collect();
        let mut table: Box<[i16; TABLE_SIZE]> = bytemuck::zeroed_box();
        for (slot, &feature) in table.iter_mut().zip(&self.layout.features) {
            *slot = blended[feature as usize];
        }
        table
    }
}

impl Evaluator<Board> for Trained {
    /// The mover's discs are the positive ones.
    type State = Indices<LANES>;

    #[inline(always)]
    fn state(&self, board: &Board) -> Self::State {
        self.layout.patterns.indices(board.discs.own, board.discs.other)
    }

    #[inline(always)]
    fn update(&self, state: &Self::State, before: &Board, after: &Board) -> Self::State {
        let (before, after, patterns) = (before.discs, after.discs, &self.layout.patterns);
        let mut indices = Indices::ZERO;
        indices.add(state, -1);
        patterns.add(&mut indices, after.other & before.empty(), -1);
        patterns.add(&mut indices, after.other & before.other, -2);
        indices
    }

    #[inline(always)]
    fn evaluate(&self, cpu: impl Cpu, board: &Board, indices: &Self::State) -> Score {
        let stage = stage(board.discs);
        let table = self.stages[stage].get_or_init(|| self.blend(stage));
        let mut sum = 0;
        visit_slots(
            cpu,
            self.layout,
            board.discs,
            indices,
            #[inline(always)]
            |slot| sum += i32::from(table[slot % TABLE_SIZE]),
        );
        Board::estimate(sum)
    }
}

impl Features for Board {
    type Trained = Trained;

    const PATTERN_SET: &str = "shapes-46";
    const KNOTS: usize = 7;
    const RESOLUTION: i32 = 1;
    const LINK: Link = Link::Margin { scale: 600.0 };

    fn feature_count() -> usize {
        LAYOUT.feature_count
    }

    fn phase(&self) -> f32 {
        stage(self.discs) as f32 / STAGES_BETWEEN_KNOTS as f32
    }

    fn features(&self, mut visit: impl FnMut(usize, i32)) {
        let (layout, discs) = (&*LAYOUT, self.discs);
        dispatch!(|cpu| cpu.enter(
            #[inline(always)]
            || {
                let indices = layout.patterns.indices(discs.own, discs.other);
                visit_slots(cpu, layout, discs, &indices, |slot| {
                    visit(layout.features[slot] as usize, 1);
                });
            }
        ));
    }

    fn trained(weights: Vec<i16>) -> Trained {
        Trained { layout: &LAYOUT, weights, stages: [const { OnceLock::new() }; STAGES] }
    }
}

#[inline(always)]
fn stage(discs: Discs) -> usize {
    (discs.empties() as usize / STAGE_EMPTIES).min(STAGES - 1)
}

#[inline(always)]
fn visit_slots(
    cpu: impl Cpu,
    layout: &Layout,
    discs: Discs,
    indices: &Indices<LANES>,
    mut visit: impl FnMut(usize),
) {
    for (centre, index) in layout.centres.iter().zip(indices.0).take(PATTERNS) {
        visit((centre + i32::from(index)) as usize);
    }
    let sets = [discs.placements(cpu), discs.after_passing().placements(cpu), discs.empty()];
    for (first, set) in COUNT_SLOTS.into_iter().zip(sets) {
        visit(first + set.count_ones() as usize);
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::game::testing::{reachable, seeded};
    use crate::game::{Position, bit, squares};
    use crate::othello::layout::transformed;

    fn sorted_features(board: &Board) -> Vec<usize> {
        let mut features = Vec::new();
        board.features(|feature, _| features.push(feature));
        features.sort_unstable();
        features
    }

    #[test]
    fn the_constants_fit_the_shapes() {
        assert_eq!(LAYOUT.centres.iter().filter(|&&centre| centre > 0).count(), PATTERNS);
        assert!(LAYOUT.features.len() <= TABLE_SIZE);
    }

    proptest! {
        #![proptest_config(seeded(100))]

        #[test]
        fn symmetric_positions_have_the_same_features(board in reachable::<Board>(60), symmetry in 1..8_usize) {
            let image = |set| squares(set).map(|square| bit(transformed(square, symmetry))).sum();
            let twin = Board::new(board.by_color().map(image), board.turn());
            prop_assert_eq!(sorted_features(&twin), sorted_features(&board));
        }
    }
}
