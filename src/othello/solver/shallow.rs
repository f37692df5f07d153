//! The last empty squares, which one thread searches without an evaluation or the shared TT.
//!
//! Each number of empty squares is a type, so it gets its own code and its own branch history.
#![expect(clippy::needless_bitwise_bool, reason = "each branch is a further misprediction")]

use std::hint::select_unpredictable;
use std::marker::PhantomData;

use super::last;
use super::node::Node;
use super::ranking::{OrderingWeights, Ranker, odd_quadrants};
use super::stability::{self, EnhancedStability};
use super::types::{BEST, NO_SCORE};
use crate::game::{Goal, bit, squares};
use crate::othello::board::Discs;
use crate::othello::kernels;
use crate::platform::cpu::Cpu;

pub(in crate::othello) const MAX_EMPTIES: i32 = Eleven::EMPTIES;

/// So near the end, a move is found to be legal by its flips. The processor guesses that and runs
/// ahead, where it would have to wait for a list of moves.
const MAX_UNLISTED: i32 = Four::EMPTIES;

/// A larger cache saves fewer nodes than its misses cost.
const CACHE_BITS: u32 = 12;

type Three = ByParity<Two>;
type Four = ByParity<Three>;
type Five = ByParity<Four>;
type Six = Ranked<Five>;
type Seven = Ranked<Six>;
type Eight = Ranked<Seven>;
type Nine = Ranked<Eight>;
type Ten = Ranked<Nine>;
type Eleven = Ranked<Ten>;

pub(super) struct Shallow<C> {
    cpu: C,
    goal: Goal,
    pub(super) weights: OrderingWeights,
    pub(super) nodes: u64,
    cache: Box<[Cached; 1 << CACHE_BITS]>,
}

/// A whole position, and the bounds of its score from its latest search.
#[derive(Clone, Copy, bytemuck::Zeroable)]
struct Cached {
    own: u64,
    other: u64,
    lower: i32,
    upper: i32,
}

impl<C: Cpu> Shallow<C> {
    pub(super) fn new(cpu: C, goal: Goal, weights: OrderingWeights) -> Self {
        Self { cpu, goal, weights, nodes: 0, cache: bytemuck::zeroed_box() }
    }

    pub(super) fn clear_cache(&mut self) {
        bytemuck::fill_zeroes(&mut self.cache[..]);
    }

    #[inline(always)]
    pub(super) fn null_window(&mut self, discs: Discs, threshold: i32) -> i32 {
        match discs.empties() {
            0 => self.final_score(discs),
            1 => self.last_square(discs.own, discs.empty()),
            2 => Two::call::<false>(self, discs, threshold),
            3 => Three::call::<false>(self, discs, threshold),
            4 => Four::call::<false>(self, discs, threshold),
            5 => Five::call::<false>(self, discs, threshold),
            6 => Six::call::<false>(self, discs, threshold),
            7 => Seven::call::<false>(self, discs, threshold),
            8 => Eight::call::<false>(self, discs, threshold),
            9 => Nine::call::<false>(self, discs, threshold),
            10 => Ten::call::<false>(self, discs, threshold),
            _ => Eleven::call::<false>(self, discs, threshold),
        }
    }

    #[inline(always)]
    pub(super) fn final_score(&self, discs: Discs) -> i32 {
        self.goal.sign() * discs.margin()
    }

    #[inline(always)]
    pub(super) fn stability_bound(
        &self,
        discs: Discs,
        empties: i32,
        threshold: i32,
    ) -> Option<i32> {
        stability::upper_bound(self.cpu, self.goal, (discs, empties), threshold)
    }

    #[inline(always)]
    fn last_square(&self, own: u64, empty: u64) -> i32 {
        self.goal.sign() * last::margin(own, empty.trailing_zeros() as usize)
    }
}

/// The search of positions with one number of empty squares.
trait Tier {
    const EMPTIES: i32;

    /// Up to `MAX_UNLISTED` empty squares, `moves` may have illegal ones too. `PASSED` tells that the
    /// opponent has just passed.
    fn null_window<const PASSED: bool>(
        solver: &mut Shallow<impl Cpu>,
        node: Node,
        moves: u64,
        threshold: i32,
    ) -> i32;

    /// The same, in a function of its own.
    #[inline(never)]
    fn call<const PASSED: bool>(
        solver: &mut Shallow<impl Cpu>,
        discs: Discs,
        threshold: i32,
    ) -> i32 {
        solver.cpu.enter(
            #[inline(always)]
            move || {
                let moves = match Self::EMPTIES {
                    ..=MAX_UNLISTED => discs.empty(),
                    _ => discs.placements(solver.cpu),
                };
                Self::null_window::<PASSED>(solver, Node::of(discs), moves, threshold)
            },
        )
    }

    #[inline(always)]
    fn without_moves<const PASSED: bool>(
        solver: &mut Shallow<impl Cpu>,
        discs: Discs,
        threshold: i32,
    ) -> i32 {
        if PASSED {
            solver.final_score(discs)
        } else {
            -Self::call::<true>(solver, discs.after_passing(), -threshold)
        }
    }
}

struct Two;

impl Tier for Two {
    const EMPTIES: i32 = 2;

    #[inline(always)]
    fn null_window<const PASSED: bool>(
        solver: &mut Shallow<impl Cpu>,
        node: Node,
        moves: u64,
        threshold: i32,
    ) -> i32 {
        solver.nodes += 1;
        let (first, second) = (moves & moves.wrapping_neg(), moves & moves.wrapping_sub(1));
        let mut best = NO_SCORE;
        for (square, left) in [(first, second), (second, first)] {
            let flips = node.flips(solver.cpu, square.trailing_zeros() as usize).get();
            if flips != 0 {
                solver.nodes += 1;
                best = best.max(-solver.last_square(node.discs().other ^ flips, left));
                if best > threshold {
                    return best;
                }
            }
        }
        if best == NO_SCORE {
            Self::without_moves::<PASSED>(solver, node.discs(), threshold)
        } else {
            best
        }
    }
}

/// Tries lone squares first, then those in quadrants with an odd number of empty ones: whoever
/// begins in such a region tends to get its last move too.
struct ByParity<Next>(PhantomData<Next>);

impl<Next: Tier> Tier for ByParity<Next> {
    const EMPTIES: i32 = Next::EMPTIES + 1;

    #[inline(always)]
    fn null_window<const PASSED: bool>(
        solver: &mut Shallow<impl Cpu>,
        node: Node,
        mut moves: u64,
        threshold: i32,
    ) -> i32 {
        solver.nodes += 1;
        if let Some(bound) = solver.stability_bound(node.discs(), Self::EMPTIES, threshold) {
            return bound;
        }
        let (lone, mut best) = (!kernels::neighbours(node.empty), NO_SCORE);
        let odd = if Self::EMPTIES > 3 { odd_quadrants(node.empty) } else { 0 };
        while moves != 0 {
            let choices = select_unpredictable(moves & odd == 0, moves, moves & odd);
            let choices = select_unpredictable(moves & lone == 0, choices, moves & lone);
            let square = choices.trailing_zeros() as usize;
            moves ^= bit(square);
            let flips = node.flips(solver.cpu, square);
            if Self::EMPTIES <= MAX_UNLISTED && flips.get() == 0 {
                continue;
            }
            let child = node.after_flipping(square, flips);
            // The child gets all its empty squares as moves, so it must tell the legal ones itself.
            const { assert!(Next::EMPTIES <= MAX_UNLISTED) };
            best = best.max(-Next::null_window::<false>(solver, child, child.empty, -threshold));
            if best > threshold {
                return best;
            }
        }
        if best == NO_SCORE {
            Self::without_moves::<PASSED>(solver, node.discs(), threshold)
        } else {
            best
        }
    }
}

/// Ranks the moves, and remembers results.
struct Ranked<Next>(PhantomData<Next>);

impl<Next: Tier> Tier for Ranked<Next> {
    const EMPTIES: i32 = Next::EMPTIES + 1;

    #[inline(always)]
    fn null_window<const PASSED: bool>(
        solver: &mut Shallow<impl Cpu>,
        node: Node,
        moves: u64,
        threshold: i32,
    ) -> i32 {
        let discs @ Discs { own, other } = node.discs();
        let slot = (discs.key().0 >> (64 - CACHE_BITS)) as usize;
        let cached = solver.cache[slot];
        solver.nodes += 1;
        if (cached.own == own)
            & (cached.other == other)
            & ((cached.lower > threshold) | (cached.upper < threshold))
        {
            return select_unpredictable(cached.lower > threshold, cached.lower, cached.upper);
        }
        let score = solver.cpu.enter(
            #[inline(always)]
            || Self::try_moves::<PASSED>(solver, discs, moves, threshold),
        );
        let (lower, upper) = select_unpredictable(score > threshold, (score, BEST), (-BEST, score));
        solver.cache[slot] = Cached { own, other, lower, upper };
        score
    }
}

impl<Next: Tier> Ranked<Next> {
    #[inline(always)]
    fn try_moves<const PASSED: bool>(
        solver: &mut Shallow<impl Cpu>,
        discs: Discs,
        moves: u64,
        threshold: i32,
    ) -> i32 {
        if let Some(bound) = solver.stability_bound(discs, Self::EMPTIES, threshold) {
            return bound;
        }
        if moves == 0 {
            return Self::without_moves::<PASSED>(solver, discs, threshold);
        }
        // A key is a move's rank, then its square, then its place in these lists.
        let (mut keys, mut flips, mut replies) = ([i32::MIN; 16], [0; 16], [0; 16]);
        let (ranker, mut left, mut top) = (Ranker::new(&solver.weights, discs), 0, i32::MIN);
        let (node, stability) = (Node::of(discs), EnhancedStability::new(solver.goal, threshold));
        for square in squares(moves) {
            let (place, flipped) = (left % 16, node.flips(solver.cpu, square));
            flips[place] = flipped.get();
            replies[place] = node.after_flipping(square, flipped).placements(solver.cpu);
            let mut rank = ranker.quick(square, replies[place]);
            if let Some(stability) = stability {
                let child = discs.after_flipping(square, flips[place]);
                let bound = stability.lower_bound(solver.cpu, child);
                if bound > threshold {
                    return bound;
                }
                rank = rank.wrapping_add(stability.rank_bonus(bound));
            }
            keys[place] = rank << 10 | (square << 4 | place) as i32;
            top = top.max(keys[place]);
            left += 1;
        }
        let mut best = NO_SCORE;
        loop {
            let place = top as usize % 16;
            let child = Node::of(discs.after_flipping(top as usize >> 4 & 63, flips[place]));
            best = best.max(-Next::null_window::<false>(solver, child, replies[place], -threshold));
            left -= 1;
            if (best > threshold) | (left == 0) {
                return best;
            }
            let below = |&key: &i32| if key < top { key } else { i32::MIN };
            top = keys[..Self::EMPTIES as usize].iter().map(below).fold(i32::MIN, i32::max);
        }
    }
}
