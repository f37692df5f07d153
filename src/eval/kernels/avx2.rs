//! The network with sixteen values in a register.
#![allow(unsafe_code)]

use std::arch::x86_64::{
    __m256i, _mm_add_epi32, _mm_cvtsi128_si32, _mm_shuffle_epi32, _mm256_add_epi16 as add_short,
    _mm256_add_epi32 as add_long, _mm256_castsi256_si128, _mm256_cvtepi8_epi16,
    _mm256_extracti128_si256, _mm256_madd_epi16 as weigh_pairs, _mm256_max_epi16,
    _mm256_mullo_epi16, _mm256_packs_epi32, _mm256_permute4x64_epi64, _mm256_set1_epi16,
    _mm256_set1_epi32, _mm256_setzero_si256, _mm256_srai_epi32,
};
use std::hint::black_box;

use bytemuck::{cast, cast_slice};

use crate::eval::shape::{Embedding, Head, Vector, WEIGHT_BITS};
use crate::platform::cpu::Simd;

#[inline(always)]
pub(super) fn add_embedding(_: Simd, sum: &mut Vector, embedding: &Embedding) {
    // SAFETY: the token proves that the CPU has AVX2.
    *sum = cast(unsafe { add_short(cast(*sum), _mm256_cvtepi8_epi16(cast(*embedding))) });
}

#[inline(always)]
pub(super) fn add_multiple(_: Simd, sum: Vector, term: Vector, factor: i16) -> Vector {
    // SAFETY: the token proves that the CPU has AVX2.
    cast(unsafe { add_short(cast(sum), _mm256_mullo_epi16(cast(term), _mm256_set1_epi16(factor))) })
}

#[inline(always)]
pub(super) fn output(_: Simd, head: Head, inputs: &mut [Vector]) -> i32 {
    // SAFETY: the token proves that the CPU has AVX2.
    unsafe {
        let zero = _mm256_setzero_si256();
        let mut output = zero;
        for (index, sum) in inputs.iter_mut().enumerate() {
            let input = add_short(cast(*sum), cast(head.input_bias[index]));
            let positive = _mm256_max_epi16(input, zero);
            output = add_long(output, weigh_pairs(input, cast(head.from_inputs[index])));
            output =
                add_long(output, weigh_pairs(positive, cast(head.from_positive_inputs[index])));
            *sum = cast(input);
        }
        // A broadcast from memory is only a load. From a register it would be two shuffles.
        let count = size_of_val(inputs) / size_of::<i32>();
        let pairs: &[i32] = &black_box(cast_slice(inputs))[..count];
        let weights: &[[__m256i; 2]] = cast_slice(head.hidden_weights);
        for (group, weights) in weights.chunks_exact(count).enumerate() {
            let mut totals = [zero; 2];
            for (&pair, weights) in pairs.iter().zip(weights) {
                for (total, &weights) in totals.iter_mut().zip(weights) {
                    *total = add_long(*total, weigh_pairs(_mm256_set1_epi32(pair), weights));
                }
            }
            let packed = _mm256_packs_epi32(
                _mm256_srai_epi32::<{ WEIGHT_BITS as i32 }>(totals[0]),
                _mm256_srai_epi32::<{ WEIGHT_BITS as i32 }>(totals[1]),
            );
            // Packing works within each half of a register, which swaps the middle quarters.
            let hidden = _mm256_permute4x64_epi64::<0b11_01_10_00>(packed);
            let hidden = _mm256_max_epi16(add_short(hidden, cast(head.hidden_bias[group])), zero);
            output = add_long(output, weigh_pairs(hidden, cast(head.from_hidden[group])));
        }
        let four =
            _mm_add_epi32(_mm256_castsi256_si128(output), _mm256_extracti128_si256::<1>(output));
        let two = _mm_add_epi32(four, _mm_shuffle_epi32::<0b11_10>(four));
        _mm_cvtsi128_si32(_mm_add_epi32(two, _mm_shuffle_epi32::<0b01>(two)))
    }
}
