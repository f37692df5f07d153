//! Seeded choices.

use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;

use crate::game::Key;

/// The generator is named, so that a seed keeps its sequence when the library is upgraded.
pub(crate) type Random = Xoshiro256PlusPlus;

/// A generator that starts from `seed`, or else from the system's entropy.
pub(crate) fn generator(seed: Option<u64>) -> Random {
    seed.map_or_else(rand::make_rng, Random::seed_from_u64)
}

/// The generator for one numbered piece of a run. It does not depend on which other pieces are
/// done, or in what order.
pub(crate) fn generator_for(seed: u64, index: u64) -> Random {
    Random::seed_from_u64((Key::of::<0>(seed) ^ Key::of::<1>(index)).0)
}
