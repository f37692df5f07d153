//! The network with sixteen values in a register.
#![allow(unsafe_code)]

use std::arch::x86_64::{
    __m256i, _mm_add_epi32, _mm_cvtsi128_si32, _mm_shuffle_epi32, _mm256_add_epi16 as add_short,
    _mm256_add_epi32 as add_long, _mm256_castsi256_si128, _mm256_cvtepi8_epi16,
    _mm256_extracti128_si256, _mm256_madd_epi16 as weigh_pairs, _mm256_max_epi16,
    _mm256_packs_epi32, _mm256_permute4x64_epi64, _mm256_set1_epi32, _mm256_setzero_si256,
    _mm256_srai_epi32,
};
use std::hint::black_box;

use bytemuck::cast;

use super::{Embedding, Head, INPUTS, Sum, WEIGHT_BITS};
use crate::platform::cpu::Avx2;

#[inline(always)]
pub(super) fn add(_: Avx2, sum: Sum, embedding: &Embedding) -> Sum {
    // SAFETY: the token proves that the CPU has AVX2.
    cast(unsafe { add_short(cast(sum), _mm256_cvtepi8_epi16(cast(*embedding))) })
}

#[inline(always)]
pub(super) fn output(_: Avx2, head: &Head, halves: [Sum; 2]) -> i32 {
    let [bias, from_inputs, from_positive]: [[__m256i; 2]; 3] =
        [cast(head.input_bias), cast(head.from_inputs), cast(head.from_positive_inputs)];
    // SAFETY: the token proves that the CPU has AVX2.
    unsafe {
        let zero = _mm256_setzero_si256();
        let inputs = [add_short(cast(halves[0]), bias[0]), add_short(cast(halves[1]), bias[1])];
        // A broadcast from memory is only a load. From a register it would be two shuffles.
        let pairs: [i32; INPUTS / 2] = cast(inputs);
        let mut totals = [zero; 2];
        for (&pair, weights) in black_box(&pairs).iter().zip(&head.hidden) {
            let weights: [__m256i; 2] = cast(*weights);
            for (total, weights) in totals.iter_mut().zip(weights) {
                *total = add_long(*total, weigh_pairs(_mm256_set1_epi32(pair), weights));
            }
        }
        let packed = _mm256_packs_epi32(
            _mm256_srai_epi32::<{ WEIGHT_BITS as i32 }>(totals[0]),
            _mm256_srai_epi32::<{ WEIGHT_BITS as i32 }>(totals[1]),
        );
        // Packing works within each half of a register, which swaps the middle quarters.
        let hidden =
            add_short(_mm256_permute4x64_epi64::<0b11_01_10_00>(packed), cast(head.hidden_bias));

        let mut output = weigh_pairs(_mm256_max_epi16(hidden, zero), cast(head.from_hidden));
        for half in 0..2 {
            let positive = _mm256_max_epi16(inputs[half], zero);
            output = add_long(output, weigh_pairs(inputs[half], from_inputs[half]));
            output = add_long(output, weigh_pairs(positive, from_positive[half]));
        }
        let four =
            _mm_add_epi32(_mm256_castsi256_si128(output), _mm256_extracti128_si256::<1>(output));
        let two = _mm_add_epi32(four, _mm_shuffle_epi32::<0b11_10>(four));
        _mm_cvtsi128_si32(_mm_add_epi32(two, _mm_shuffle_epi32::<0b01>(two)))
    }
}
