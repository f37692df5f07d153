//! The limits that a controller sends along with one search.

use std::time::Duration;

use super::clock::{Clock, duration};
use super::{Level, TimeControl};
use crate::search::TimeBudget;

/// The level and the nodes hold beside the player's own, so that a level from the command line
/// weakens the engine in any GUI. The time takes the place of the player's own.
#[derive(Clone, Copy, Default)]
pub(crate) struct Terms {
    pub(crate) level: Option<Level>,
    pub(crate) nodes: Option<u64>,
    pub(crate) time: Option<Allowance>,
}

/// In seconds.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Allowance {
    /// Until the search is interrupted.
    Endless,
    PerMove(f64),
    /// The mover's clock, which must last for `to_go` moves or, if that is 0, for the game.
    Clock {
        left: f64,
        increment: f64,
        to_go: u32,
    },
}

impl Allowance {
    pub(super) fn budget(self, moves_ahead: u32, overhead: Option<f64>) -> Option<TimeBudget> {
        let mut clock = Clock::default();
        let control = match self {
            Self::Endless => TimeControl::Off,
            Self::PerMove(time) => TimeControl::PerMove(duration(time)),
            Self::Clock { left, increment, to_go } => {
                clock.correct(left);
                clock.correct_period(to_go);
                TimeControl::PerGame { base: Duration::ZERO, increment: duration(increment) }
            }
        };
        clock.budget(control, moves_ahead, overhead)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fewer_moves_to_go_get_more_of_the_clock() {
        let soft = |to_go| {
            let allowance = Allowance::Clock { left: 60.0, increment: 0.0, to_go };
            allowance.budget(30, None).unwrap().soft.as_secs()
        };
        assert_eq!([0, 5, 1].map(soft), [1, 7, 35]);
    }
}
