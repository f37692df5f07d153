//! The kernels with one direction in each lane of a register, and no branches.
#![allow(unsafe_code)]

use std::arch::x86_64::{
    __m256i, _mm256_add_epi64 as add, _mm256_and_si256 as and, _mm256_andnot_si256 as not_and,
    _mm256_cmpeq_epi64 as equal, _mm256_or_si256 as or, _mm256_permute2x128_si256,
    _mm256_shuffle_epi32, _mm256_sllv_epi64 as up, _mm256_srlv_epi64 as down,
};

use bytemuck::cast;

use super::broadcast::Broadcast;
use super::rays::{ENDS, INNER, LEAPS, RAYS, STABILITY_ROUNDS, STRIDES};
use crate::platform::cpu::Simd;

#[inline(always)]
pub(super) fn placements(token: Simd, own: Broadcast, other: Broadcast) -> u64 {
    let (discs, one) = (cast(own.0), cast(STRIDES));
    // SAFETY: the token proves that the CPU has AVX2.
    let ends = unsafe {
        let inner = and(cast(other.0), cast(INNER));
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
    union(token, ends).get() & !(own.get() | other.get())
}

#[inline(always)]
pub(super) fn flips(token: Simd, own: Broadcast, other: Broadcast, square: usize) -> Broadcast {
    let rays = &RAYS[square % 64];
    let (own, other, zero) = (cast(own.0), cast(other.0), splat(0));
    // SAFETY: the token proves that the CPU has AVX2.
    let flipped = unsafe {
        // Upwards, subtracting one marks everything up to the first square that stops the run.
        let ray = cast(rays.up);
        let stops = not_and(other, ray);
        let borrowed = add(stops, splat(u64::MAX));
        let anchor = not_and(borrowed, and(stops, own));
        let rising = not_and(equal(anchor, zero), and(borrowed, and(ray, other)));

        // Downwards there is no such trick, so each stop is smeared over the squares behind it.
        let ray = cast(rays.down);
        let one = cast(STRIDES);
        let two = add(one, one);
        let mut shadow = not_and(other, ray);
        shadow = or(shadow, down(shadow, one));
        shadow = or(shadow, down(shadow, two));
        shadow = or(shadow, down(shadow, add(two, two)));
        let run = not_and(shadow, ray);
        let anchor = and(up(and(ray, own), one), run);
        or(rising, not_and(equal(anchor, zero), run))
    };
    union(token, flipped)
}

#[inline(always)]
pub(super) fn stable(token: Simd, discs: u64, empty: u64, known: u64) -> u64 {
    let one = cast(STRIDES);
    // SAFETY: the token proves that the CPU has AVX2.
    unsafe {
        let (mut open, mut steps) = (splat(empty), one);
        for from in &LEAPS {
            let rising = up(and(open, cast(from.up)), steps);
            let falling = down(and(open, cast(from.down)), steps);
            (open, steps) = (or(open, or(rising, falling)), add(steps, steps));
        }
        let exposed = not_and(cast(ENDS), open);
        let mut stable = splat(known);
        for _ in 0..STABILITY_ROUNDS {
            let shielded = or(up(stable, one), down(stable, one));
            stable = not_and(cast(union(token, not_and(shielded, exposed)).0), splat(discs));
        }
        Broadcast(cast(stable)).get()
    }
}

#[inline(always)]
fn splat(word: u64) -> __m256i {
    cast([word; 4])
}

#[inline(always)]
fn union(_: Simd, sets: __m256i) -> Broadcast {
    // SAFETY: the token proves that the CPU has AVX2.
    Broadcast(cast(unsafe {
        let halves = or(sets, _mm256_permute2x128_si256::<1>(sets, sets));
        or(halves, _mm256_shuffle_epi32::<0b01_00_11_10>(halves))
    }))
}
