//! The kernels with one direction in each lane of a register, and no branches.
#![allow(unsafe_code)]

use std::arch::x86_64::{
    __m256i, _mm_cvtsi128_si64, _mm_or_si128, _mm_unpackhi_epi64, _mm256_add_epi64 as add,
    _mm256_and_si256 as and, _mm256_andnot_si256 as not_and, _mm256_castsi256_si128,
    _mm256_cmpeq_epi64 as equal, _mm256_extracti128_si256, _mm256_or_si256 as or,
    _mm256_set1_epi64x, _mm256_setr_epi64x, _mm256_sllv_epi64 as up, _mm256_srlv_epi64 as down,
};

use super::rays::{ENDS, INNER, LEAPS, RAYS, STRIDES};
use crate::platform::cpu::Simd;

#[inline(always)]
pub(super) fn placements(token: Simd, own: u64, other: u64) -> u64 {
    let (discs, one) = (splat(token, own), lanes(token, STRIDES));
    // SAFETY: the token proves that the CPU has AVX2.
    let ends = unsafe {
        let inner = and(splat(token, other), lanes(token, INNER));
        let two = add(one, one);
        let rising_pairs = and(inner, up(inner, one));
        let falling_pairs = down(rising_pairs, one);

        // A run has six discs at most: two single steps, then two double ones.
        let mut rising = and(inner, up(discs, one));
        let mut falling = and(inner, down(discs, one));
        rising = or(rising, and(inner, up(rising, one)));
        falling = or(falling, and(inner, down(falling, one)));
        for _ in 0..2 {
            rising = or(rising, and(rising_pairs, up(rising, two)));
            falling = or(falling, and(falling_pairs, down(falling, two)));
        }
        or(up(rising, one), down(falling, one))
    };
    union(token, ends) & !(own | other)
}

#[inline(always)]
pub(super) fn flips(token: Simd, own: u64, other: u64, square: usize) -> u64 {
    let rays = &RAYS[square % 64];
    let (own, other, zero) = (splat(token, own), splat(token, other), splat(token, 0));
    // SAFETY: the token proves that the CPU has AVX2.
    let flipped = unsafe {
        // Upwards, subtracting one marks everything up to the first square that stops the run.
        let ray = lanes(token, rays.up);
        let stops = not_and(other, ray);
        let borrowed = add(stops, splat(token, u64::MAX));
        let anchor = not_and(borrowed, and(stops, own));
        let rising = not_and(equal(anchor, zero), and(borrowed, and(ray, other)));

        // Downwards there is no such trick, so each stop is smeared over the squares behind it.
        let ray = lanes(token, rays.down);
        let one = lanes(token, STRIDES);
        let two = add(one, one);
        let mut shadow = not_and(other, ray);
        shadow = or(shadow, down(shadow, one));
        shadow = or(shadow, down(shadow, two));
        shadow = or(shadow, down(shadow, add(two, two)));
        let run = not_and(shadow, ray);
        let anchor = and(down(run, one), and(ray, own));
        or(rising, not_and(equal(anchor, zero), run))
    };
    union(token, flipped)
}

#[inline(always)]
pub(super) fn stable(token: Simd, discs: u64, empty: u64) -> u64 {
    let one = lanes(token, STRIDES);
    // SAFETY: the token proves that the CPU has AVX2.
    unsafe {
        let (mut open, mut steps) = (splat(token, empty), one);
        for from in &LEAPS {
            let rising = up(and(open, lanes(token, from.up)), steps);
            let falling = down(and(open, lanes(token, from.down)), steps);
            (open, steps) = (or(open, or(rising, falling)), add(steps, steps));
        }
        let exposed = not_and(lanes(token, ENDS), open);
        let mut stable = discs & !union(token, exposed);
        loop {
            let known = splat(token, stable);
            let shielded = or(up(known, one), down(known, one));
            let grown = discs & !union(token, not_and(shielded, exposed));
            if grown == stable {
                return stable;
            }
            stable = grown;
        }
    }
}

#[inline(always)]
fn splat(_: Simd, word: u64) -> __m256i {
    // SAFETY: the token proves that the CPU has AVX2.
    unsafe { _mm256_set1_epi64x(word as i64) }
}

#[inline(always)]
fn lanes(_: Simd, words: [u64; 4]) -> __m256i {
    // SAFETY: the token proves that the CPU has AVX2.
    unsafe {
        _mm256_setr_epi64x(words[0] as i64, words[1] as i64, words[2] as i64, words[3] as i64)
    }
}

#[inline(always)]
fn union(_: Simd, sets: __m256i) -> u64 {
    // SAFETY: the token proves that the CPU has AVX2.
    unsafe {
        let halves =
            _mm_or_si128(_mm256_castsi256_si128(sets), _mm256_extracti128_si256::<1>(sets));
        _mm_cvtsi128_si64(_mm_or_si128(halves, _mm_unpackhi_epi64(halves, halves))) as u64
    }
}
