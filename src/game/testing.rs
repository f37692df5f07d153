//! What the tests of every game share.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::{Action, Notation, Position};
use crate::platform::cpu::Portable;

/// The same `cases` on every run.
pub(crate) fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

/// A position after fewer than `plies` random moves. It always has a move left.
pub(crate) fn reachable<P: Position>(plies: usize) -> impl Strategy<Value = P> {
    prop::collection::vec(any::<prop::sample::Index>(), 0..plies).prop_map(|choices| {
        choices.iter().fold(P::START, |position, choice| {
            let next = position.after(Portable, *choice.get(&position.moves()));
            if next.moves().is_empty() { position } else { next }
        })
    })
}

/// Checks that the position and each of its moves come back from their text.
pub(crate) fn assert_round_trips<P: Notation>(position: &P) {
    assert_eq!(P::read(&position.to_string()).as_ref(), Ok(position));
    for mv in position.moves() {
        let read = Action::read_all(&position.spell(mv).to_string()).unwrap();
        assert_eq!(position.interpret(&read[0]), Ok(mv), "{position}");
    }
}
