//! The sizes of a network, and how its numbers lie in memory and in a file.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use serde::{Deserialize, Serialize};

/// The numbers in a vector. Every layer is a multiple of it.
pub(crate) const LANES: usize = 16;

/// What stands for 1 in an embedding, a sum or a bias, and in a weight, as powers of two.
pub(crate) const VALUE_BITS: u32 = 7;
pub(crate) const WEIGHT_BITS: u32 = 10;

/// A feature's embedding, or one of the parts of a wider one.
pub(crate) type Embedding = [i8; LANES];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable)]
#[repr(C, align(32))]
pub(crate) struct Vector(pub(crate) [i16; LANES]);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Shape {
    /// The numbers in an embedding. A head has twice as many inputs.
    pub(crate) width: usize,
    /// The hidden units of a head.
    pub(crate) hidden: usize,
    /// The phases of the game, each with a head of its own.
    pub(crate) phases: usize,
}

impl Shape {
    pub(crate) const MAX_LAYER: usize = 256;
    pub(crate) const MAX_PHASES: usize = 64;

    /// The least layers, which every file of version 1 has.
    #[inline(always)]
    pub(crate) const fn smallest(phases: usize) -> Self {
        Self { width: LANES, hidden: LANES, phases }
    }

    pub(crate) fn is_layer(size: usize) -> bool {
        (1..=Self::MAX_LAYER).contains(&size) && size.is_multiple_of(LANES)
    }

    pub(super) fn is_valid(self) -> bool {
        Self::is_layer(self.width)
            && Self::is_layer(self.hidden)
            && (1..=Self::MAX_PHASES).contains(&self.phases)
    }

    /// The numbers in a head.
    #[inline(always)]
    pub(crate) fn head_size(self) -> usize {
        self.head_parts()[5].end
    }

    /// Where the parts of a head lie among its numbers, in the order of the fields of [`Head`].
    #[inline(always)]
    pub(crate) fn head_parts(self) -> [Range<usize>; 6] {
        let (inputs, hidden) = (2 * self.width, self.hidden);
        let hidden_bias = inputs + inputs * hidden;
        let from_inputs = hidden_bias + hidden;
        let from_hidden = from_inputs + 2 * inputs;
        [
            0..inputs,
            inputs..hidden_bias,
            hidden_bias..from_inputs,
            from_inputs..from_inputs + inputs,
            from_inputs + inputs..from_hidden,
            from_hidden..from_hidden + hidden,
        ]
    }

    /// Where a hidden unit's weight for an input lies among the hidden weights. Sixteen units stand
    /// together, with their two weights for each pair of inputs side by side, as SIMD wants them.
    pub(crate) fn hidden_weight_index(self, unit: usize, input: usize) -> usize {
        (unit / LANES * self.width + input / 2) * 2 * LANES + unit % LANES * 2 + input % 2
    }
}

/// The output weighs the inputs, their positive parts, and a layer of rectified hidden units.
#[derive(Clone, Copy)]
pub(super) struct Head<'a> {
    pub(super) input_bias: &'a [Vector],
    pub(super) hidden_weights: &'a [Vector],
    pub(super) hidden_bias: &'a [Vector],
    pub(super) from_inputs: &'a [Vector],
    pub(super) from_positive_inputs: &'a [Vector],
    pub(super) from_hidden: &'a [Vector],
}

impl<'a> Head<'a> {
    #[inline(always)]
    #[expect(clippy::many_single_char_names, reason = "the fields name them")]
    pub(super) fn new(shape: Shape, heads: &'a [Vector], phase: usize) -> Self {
        let size = shape.head_size() / LANES;
        let (head, [a, b, c, d, e, f]) = (&heads[phase * size..][..size], shape.head_parts());
        Self {
            input_bias: part(head, a),
            hidden_weights: part(head, b),
            hidden_bias: part(head, c),
            from_inputs: part(head, d),
            from_positive_inputs: part(head, e),
            from_hidden: part(head, f),
        }
    }
}

#[inline(always)]
fn part(head: &[Vector], numbers: Range<usize>) -> &[Vector] {
    &head[numbers.start / LANES..numbers.end / LANES]
}
