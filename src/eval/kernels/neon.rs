//! The network with eight values in a register.
#![allow(unsafe_code)]

use std::arch::aarch64::{
    int16x8_t, int32x4_t, vaddq_s16 as add, vaddvq_s32, vaddw_high_s8, vaddw_s8, vdupq_n_s16,
    vdupq_n_s32, vget_low_s8, vget_low_s16, vmaxq_s16, vmlal_high_s16, vmlal_s16, vmlaq_n_s16,
    vpaddq_s32, vqshrn_high_n_s32, vqshrn_n_s32,
};

use bytemuck::{cast, cast_slice};

use crate::eval::shape::{Embedding, Head, Vector, WEIGHT_BITS};
use crate::platform::cpu::Simd;

#[inline(always)]
pub(super) fn add_embedding(_: Simd, sum: &mut Vector, embedding: &Embedding) {
    let ([low, high], embedding) = (halves(*sum), cast(*embedding));
    // SAFETY: the token proves that the CPU has NEON.
    *sum = cast(unsafe { [vaddw_s8(low, vget_low_s8(embedding)), vaddw_high_s8(high, embedding)] });
}

#[inline(always)]
pub(super) fn add_multiple(_: Simd, sum: Vector, term: Vector, factor: i16) -> Vector {
    let [sum, term]: [[int16x8_t; 2]; 2] = [cast(sum), cast(term)];
    // SAFETY: the token proves that the CPU has NEON.
    cast(unsafe { [vmlaq_n_s16(sum[0], term[0], factor), vmlaq_n_s16(sum[1], term[1], factor)] })
}

#[inline(always)]
pub(super) fn output(token: Simd, head: Head, inputs: &mut [Vector]) -> i32 {
    // SAFETY: the token proves that the CPU has NEON.
    unsafe {
        let (zero, mut output) = (vdupq_n_s16(0), [vdupq_n_s32(0); 2]);
        for (index, sum) in inputs.iter_mut().enumerate() {
            let mut input = halves(*sum);
            for (half, input) in input.iter_mut().enumerate() {
                *input = add(*input, halves(head.input_bias[index])[half]);
                weigh(token, &mut output, *input, halves(head.from_inputs[index])[half]);
                let weights = halves(head.from_positive_inputs[index])[half];
                weigh(token, &mut output, vmaxq_s16(*input, zero), weights);
            }
            *sum = cast(input);
        }
        let pairs: &[i32] = cast_slice(inputs);
        let weights: &[[int16x8_t; 4]] = cast_slice(head.hidden_weights);
        for (group, weights) in weights.chunks_exact(pairs.len()).enumerate() {
            // A unit has two totals side by side, one for each input of a pair.
            let mut totals = [[vdupq_n_s32(0); 2]; 4];
            for (&pair, weights) in pairs.iter().zip(weights) {
                for (totals, &weights) in totals.iter_mut().zip(weights) {
                    weigh(token, totals, cast(vdupq_n_s32(pair)), weights);
                }
            }
            for (half, [low, high]) in totals.as_chunks().0.iter().enumerate() {
                let low = vqshrn_n_s32::<{ WEIGHT_BITS as i32 }>(vpaddq_s32(low[0], low[1]));
                let hidden =
                    vqshrn_high_n_s32::<{ WEIGHT_BITS as i32 }>(low, vpaddq_s32(high[0], high[1]));
                let hidden = vmaxq_s16(add(hidden, halves(head.hidden_bias[group])[half]), zero);
                weigh(token, &mut output, hidden, halves(head.from_hidden[group])[half]);
            }
        }
        vaddvq_s32(vpaddq_s32(output[0], output[1]))
    }
}

/// Adds the eight products to the eight totals.
#[inline(always)]
fn weigh(_: Simd, [low, high]: &mut [int32x4_t; 2], values: int16x8_t, weights: int16x8_t) {
    // SAFETY: the token proves that the CPU has NEON.
    unsafe {
        *low = vmlal_s16(*low, vget_low_s16(values), vget_low_s16(weights));
        *high = vmlal_high_s16(*high, values, weights);
    }
}

#[inline(always)]
fn halves(vector: Vector) -> [int16x8_t; 2] {
    cast(vector)
}
