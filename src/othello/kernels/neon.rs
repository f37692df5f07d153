//! The kernels for Arm. Its integer instructions shift an operand for free, so two lanes save nothing
//! in `placements` and `stable`.
#![allow(unsafe_code)]

use std::arch::aarch64::{
    uint64x2_t, vandq_u64 as and, vbicq_u64 as and_not, vdupq_n_u64 as splat, vorrq_u64 as or,
    vpaddq_u64, vqsubq_u64, vsubq_u64,
};

use bytemuck::cast;

use super::broadcast::Broadcast;
use super::portable;
use super::rays::RAYS;
use crate::platform::cpu::Simd;

#[inline(always)]
pub(super) fn placements(_: Simd, own: Broadcast, other: Broadcast) -> u64 {
    portable::placements(own, other)
}

#[inline(always)]
pub(super) fn flips(token: Simd, own: Broadcast, other: Broadcast, square: usize) -> Broadcast {
    let (own, other) = (own.get(), other.get());
    let rising = rising_flips(token, own, other, square % 64);
    // Reversing the bits turns the board round, so that the other four directions rise too.
    let falling = rising_flips(token, own.reverse_bits(), other.reverse_bits(), 63 - square % 64);
    // SAFETY: the token proves that the CPU has NEON.
    let [rising, falling]: [u64; 2] = cast(unsafe { vpaddq_u64(rising, falling) });
    Broadcast::of(rising | falling.reverse_bits())
}

/// The flips towards the higher bits, in two sets that share no square.
#[inline(always)]
fn rising_flips(_: Simd, own: u64, other: u64, square: usize) -> uint64x2_t {
    // SAFETY: the token proves that the CPU has NEON.
    unsafe {
        let [first, second] = cast::<_, [uint64x2_t; 2]>(RAYS[square].up).map(|ray| {
            let stops = and_not(ray, splat(other));
            let anchor = and(and(stops, splat(own)), vsubq_u64(splat(0), stops));
            and(ray, vqsubq_u64(anchor, splat(1)))
        });
        or(first, second)
    }
}

#[inline(always)]
pub(super) fn stable(_: Simd, discs: u64, empty: u64, known: u64) -> u64 {
    portable::stable(discs, empty, known)
}
