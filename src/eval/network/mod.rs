//! The small network that turns the features of a position into a score, in integers.
//!
//! Each feature has an *embedding*, a short vector. The embeddings of a position are summed in two
//! halves, and a *head* for the phase of the game reads the sums. A plain sum of weights could not
//! know that a spare move is worth little beside five others, or a man much less in a drawn ending.

#[cfg(target_arch = "x86_64")]
mod avx2;

use bytemuck::{Pod, Zeroable};

use crate::platform::cpu::Cpu;

pub(crate) const WIDTH: usize = 16;
pub(crate) const INPUTS: usize = 2 * WIDTH;
pub(crate) const HIDDEN: usize = 16;

/// What stands for 1 in an embedding, a sum or a bias, and in a weight, as powers of two.
pub(crate) const VALUE_BITS: u32 = 7;
pub(crate) const WEIGHT_BITS: u32 = 10;

pub(crate) type Embedding = [i8; WIDTH];

pub(crate) struct Network {
    pub(crate) embeddings: Vec<Embedding>,
    pub(crate) heads: Vec<Head>,
}

/// The output weighs the inputs, their positive parts, and a layer of rectified hidden units.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C, align(32))]
pub(crate) struct Head {
    pub(crate) input_bias: [i16; INPUTS],
    /// For each pair of inputs, each unit's two weights.
    pub(crate) hidden: [[[i16; 2]; HIDDEN]; INPUTS / 2],
    pub(crate) hidden_bias: [i16; HIDDEN],
    pub(crate) from_inputs: [i16; INPUTS],
    pub(crate) from_positive_inputs: [i16; INPUTS],
    pub(crate) from_hidden: [i16; HIDDEN],
}

/// One half of a head's inputs. All arithmetic wraps, as a file may hold any weights.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C, align(32))]
pub(crate) struct Sum([i16; WIDTH]);

impl Sum {
    #[inline(always)]
    #[cfg_attr(not(target_arch = "x86_64"), expect(unused_variables))]
    pub(crate) fn add(&mut self, cpu: impl Cpu, embedding: &Embedding) {
        #[cfg(target_arch = "x86_64")]
        if let Some(token) = cpu.avx2() {
            return *self = avx2::add(token, *self, embedding);
        }
        for (sum, &value) in self.0.iter_mut().zip(embedding) {
            *sum = sum.wrapping_add(value.into());
        }
    }
}

impl Head {
    /// The output, where 1 is worth `scale`.
    #[inline(always)]
    pub(crate) fn score(&self, cpu: impl Cpu, halves: [Sum; 2], scale: f32) -> i32 {
        ((i64::from(self.output(cpu, halves)) * scale as i64) >> (VALUE_BITS + WEIGHT_BITS)) as i32
    }

    #[inline(always)]
    #[cfg_attr(not(target_arch = "x86_64"), expect(unused_variables))]
    fn output(&self, cpu: impl Cpu, halves: [Sum; 2]) -> i32 {
        #[cfg(target_arch = "x86_64")]
        if let Some(token) = cpu.avx2() {
            return avx2::output(token, self, halves);
        }
        let sums: [i16; INPUTS] = bytemuck::cast(halves);
        let inputs: [i16; INPUTS] =
            std::array::from_fn(|i| sums[i].wrapping_add(self.input_bias[i]));
        let mut totals = [0_i32; HIDDEN];
        for (pair, weights) in inputs.as_chunks().0.iter().zip(&self.hidden) {
            for (total, weights) in totals.iter_mut().zip(weights) {
                *total = total.wrapping_add(dot::<2>(pair, weights));
            }
        }
        let hidden: [i16; HIDDEN] = std::array::from_fn(|unit| {
            let total = (totals[unit] >> WEIGHT_BITS).clamp(i16::MIN.into(), i16::MAX.into());
            (total as i16).wrapping_add(self.hidden_bias[unit]).max(0)
        });
        dot(&inputs, &self.from_inputs)
            .wrapping_add(dot(&inputs.map(|input| input.max(0)), &self.from_positive_inputs))
            .wrapping_add(dot(&hidden, &self.from_hidden))
    }
}

#[inline(always)]
fn dot<const N: usize>(values: &[i16; N], weights: &[i16; N]) -> i32 {
    let products = values.iter().zip(weights).map(|(&a, &b)| i32::from(a) * i32::from(b));
    products.fold(0, i32::wrapping_add)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::game::testing::seeded;
    use crate::platform::cpu::{Portable, dispatch};

    fn output(cpu: impl Cpu, head: &Head, embeddings: &[Embedding; 6]) -> i32 {
        let mut halves = [Sum::default(); 2];
        for (index, embedding) in embeddings.iter().enumerate() {
            halves[index % 2].add(cpu, embedding);
        }
        head.output(cpu, halves)
    }

    proptest! {
        #![proptest_config(seeded(200))]

        #[test]
        fn both_paths_agree_on_any_weights(
            words in prop::collection::vec(any::<i16>(), size_of::<Head>() / 2),
            shift in 0..10,
            embeddings: [Embedding; 6],
        ) {
            let words: Vec<i16> = words.iter().map(|word| word >> shift).collect();
            let head: Head = bytemuck::pod_read_unaligned(bytemuck::cast_slice(&words));
            let tuned = dispatch!(|cpu| output(cpu, &head, &embeddings));
            prop_assert_eq!(tuned, output(Portable, &head, &embeddings));
        }
    }
}
