//! The trained Othello evaluation: patterns, and the counts of moves and empty squares.

use std::alloc;

use memmap2::MmapMut;

use super::board::{Board, Discs};
use super::layout::{
    CENTRES, CORNER_PATTERNS, COUNT_SLOTS, FIRST_SLOTS, LANES, LAYOUT, Layout, PATTERNS,
};
use super::params::CLASSIC_PARAMS;
use super::probcut::{self, SigmaTable};
use super::solver::ranking;
use crate::eval::{
    Calibration, Embedding, Features, Indices, Network, PatternSet, Prediction, Vector,
    add_embedding,
};
use crate::game::Goal;
use crate::platform::cpu::Cpu;
use crate::platform::memory::huge_zeroed;
use crate::search::{Depth, Evaluator, Params, Policy, Score, Sigmas};

/// The phases divide up this many empty squares. With more, the game is in the last of them.
const PHASED_EMPTIES: usize = 56;

/// The slots, and room for any 16-bit index after the last shape, so that none needs checking.
type SlotTable = [Embedding; FIRST_SLOTS[PATTERNS - 1] + (1 << 16)];

const HUGE_PAGE: usize = 2 << 20;

pub(crate) struct Trained {
    layout: &'static Layout,
    /// The embedding of each slot, if the network is narrow.
    table: MmapMut,
    network: Network,
    sigmas: SigmaTable,
    params: Params,
}

impl Evaluator<Board> for Trained {
    /// The mover's discs are the positive ones.
    type State = Indices<LANES>;

    #[inline(always)]
    fn state(&self, cpu: impl Cpu, board: &Board) -> Self::State {
        self.layout.patterns.indices(cpu, board.discs.own, board.discs.other)
    }

    #[inline(always)]
    fn update(
        &self,
        cpu: impl Cpu,
        state: &Self::State,
        before: &Board,
        after: &Board,
    ) -> Self::State {
        let (before, after, patterns) = (before.discs, after.discs, &self.layout.patterns);
        let mut indices = Indices::ZERO;
        indices.add(cpu, state, -1);
        patterns.add::<1>(cpu, &mut indices, after.other & before.empty(), -1);
        patterns.add::<4>(cpu, &mut indices, after.other & before.other, -2);
        indices
    }

    #[inline(always)]
    fn evaluate(&self, cpu: impl Cpu, board: &Board, indices: &Self::State) -> Score {
        if !self.network.is_narrow() {
            return Board::estimate(board.general_output(&self.network));
        }
        let mut halves = [Vector::default(); 2];
        let table: &SlotTable = bytemuck::from_bytes(&self.table[..size_of::<SlotTable>()]);
        visit_slots(
            cpu,
            board.discs,
            indices,
            #[inline(always)]
            |half, slot| add_embedding(cpu, &mut halves[half], &table[slot]),
        );
        Board::estimate(board.narrow_output(cpu, &self.network, halves))
    }

    #[inline(always)]
    fn sigmas(&self, board: &Board, depth: Depth) -> Option<Sigmas> {
        self.sigmas.get(board.discs.empties(), depth)
    }

    fn params(&self) -> Params {
        self.params
    }

    fn calibration(&self, name: &str) -> Option<&[f64]> {
        self.network.calibration.get(name).map(Vec::as_slice)
    }
}

impl Features for Board {
    type Trained = Trained;

    const HIDDEN: usize = 16;
    const PHASES: usize = 14;
    const CLASSIC_PARAMS: Params = CLASSIC_PARAMS;
    const PREDICTION: Prediction = Prediction::Margin { scale: 600.0 };

    fn pattern_sets() -> Vec<PatternSet> {
        vec![PatternSet { name: "shapes-54", features: LAYOUT.feature_count }]
    }

    #[inline(always)]
    fn phase(&self, phases: usize) -> usize {
        (self.discs.empties() as usize).min(PHASED_EMPTIES - 1) * phases / PHASED_EMPTIES
    }

    fn default_calibration() -> Calibration {
        let lists = probcut::DEFAULT_CALIBRATION.iter().chain(&ranking::DEFAULT_CALIBRATION);
        lists.map(|&(name, figures)| (name.into(), figures.into())).collect()
    }

    #[inline(always)]
    fn features(&self, cpu: impl Cpu, mut visit: impl FnMut(usize, usize)) {
        let (layout, discs) = (&*LAYOUT, self.discs);
        visit_slots(
            cpu,
            discs,
            &layout.patterns.indices(cpu, discs.own, discs.other),
            #[inline(always)]
            |half, slot| visit(half, layout.features[slot] as usize),
        );
    }

    fn classic_eval(&self, goal: Goal) -> Score {
        super::classic::evaluate(self.discs, goal)
    }

    fn trained(mut network: Network, _: Goal) -> Trained {
        let bytes = size_of::<SlotTable>().next_multiple_of(HUGE_PAGE);
        let mut table = huge_zeroed(bytes)
            .unwrap_or_else(|_| alloc::handle_alloc_error(alloc::Layout::new::<SlotTable>()));
        if network.is_narrow() {
            let embeddings = std::mem::take(&mut network.embeddings);
            let slots = bytemuck::cast_slice_mut::<u8, Embedding>(&mut table);
            for (slot, &feature) in slots.iter_mut().zip(&LAYOUT.features) {
                *slot = embeddings[feature as usize];
            }
        }
        Trained {
            layout: &LAYOUT,
            table,
            sigmas: SigmaTable::new(&network.calibration),
            params: network.params(Self::PARAMS),
            network,
        }
    }
}

#[inline(always)]
fn visit_slots(
    cpu: impl Cpu,
    discs: Discs,
    indices: &Indices<LANES>,
    mut visit: impl FnMut(usize, usize),
) {
    let mut contents = CENTRES;
    contents.add(cpu, indices, 1);
    // Reading each index back from memory is faster than picking it out of a register.
    let contents = std::hint::black_box(&contents.0);
    let slot = |lane: usize| FIRST_SLOTS[lane] + usize::from(contents[lane] as u16);
    // The compiler unrolls only short loops, and only then are the first slots constants.
    for lane in 0..CORNER_PATTERNS {
        visit(0, slot(lane));
    }
    for lane in CORNER_PATTERNS..2 * CORNER_PATTERNS {
        visit(1, slot(lane));
    }
    for lane in 2 * CORNER_PATTERNS..PATTERNS {
        visit(1, slot(lane));
    }
    let sets = [discs.placements(cpu), discs.after_passing().placements(cpu), discs.empty()];
    for (first, set) in COUNT_SLOTS.into_iter().zip(sets) {
        visit(1, first + set.count_ones() as usize);
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::game::testing::{reachable, seeded};
    use crate::game::{Position, bit, squares};
    use crate::othello::board::transformed;
    use crate::platform::cpu::Portable;

    fn sorted_features(board: &Board) -> Vec<(usize, usize)> {
        let mut features = Vec::new();
        board.features(Portable, |half, feature| features.push((half, feature)));
        features.sort_unstable();
        features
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
