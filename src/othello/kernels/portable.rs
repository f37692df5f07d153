//! The kernels in plain integer code.

use super::broadcast::Broadcast;
use super::rays::{ENDS, INNER, LEAPS, RAYS, STABILITY_ROUNDS, STRIDES};

#[inline(always)]
pub(super) fn placements(own: Broadcast, other: Broadcast) -> u64 {
    let (own, other, mut ends) = (own.get(), other.get(), 0);
    for (stride, inner) in STRIDES.into_iter().zip(INNER) {
        let inner = other & inner;
        ends |= run_ends(own, inner, |set, steps| set << (steps * stride));
        ends |= run_ends(own, inner, |set, steps| set >> (steps * stride));
    }
    ends & !(own | other)
}

/// The squares just past each run of `inner` that starts next to a disc of `own`.
#[inline(always)]
fn run_ends(own: u64, inner: u64, shift: impl Fn(u64, u64) -> u64) -> u64 {
    // A run has six discs at most: two single steps, then two double ones.
    let pairs = inner & shift(inner, 1);
    let mut run = inner & shift(own, 1);
    run |= inner & shift(run, 1);
    run |= pairs & shift(run, 2);
    run |= pairs & shift(run, 2);
    shift(run, 1)
}

#[inline(always)]
pub(super) fn flips(own: Broadcast, other: Broadcast, square: usize) -> Broadcast {
    let (own, other, rays) = (own.get(), other.get(), &RAYS[square % 64]);
    let mut flipped = 0;
    for ray in rays.up {
        let stops = ray & !other;
        let anchor = stops & stops.wrapping_neg() & own;
        flipped |= ray & anchor.saturating_sub(1);
    }
    for ray in rays.down {
        // Bit 0 stands in where nothing stops the run. It is then off the ray, or not ours.
        let anchor = (1 << (ray & !other | 1).ilog2()) & ray & own;
        flipped |= ray & (anchor << 1).wrapping_neg();
    }
    Broadcast::of(flipped)
}

#[inline(always)]
pub(super) fn stable(discs: u64, empty: u64, mut stable: u64) -> u64 {
    let mut safe = ENDS;
    for (direction, stride) in STRIDES.into_iter().enumerate() {
        let mut open = empty;
        for (leap, from) in LEAPS.iter().enumerate() {
            open |= (open & from.up[direction]) << (stride << leap)
                | (open & from.down[direction]) >> (stride << leap);
        }
        safe[direction] |= !open;
    }
    for _ in 0..STABILITY_ROUNDS {
        let mut grown = discs;
        // A shift that wraps round the board lands on the end of a line, which is safe anyway.
        for (safe, stride) in safe.into_iter().zip(STRIDES) {
            grown &= safe | stable << stride | stable >> stride;
        }
        stable = grown;
    }
    stable
}
