//! Deciding between two depths whether to search on.

use std::time::Duration;

use super::score::Score;

/// The time for one move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct TimeBudget {
    /// No new depth is begun after this, unless the search is unsettled.
    pub(crate) soft: Duration,
    /// The search is cut short here.
    pub(crate) hard: Duration,
}

impl TimeBudget {
    /// Time that cannot be saved for later, and so is all used.
    pub(crate) fn fixed(time: Duration) -> Self {
        Self { soft: time, hard: time }
    }
}

/// Stretches the soft limit while the best move changes or its score falls.
#[derive(Default)]
pub(super) struct Pace {
    unrest: f64,
}

impl Pace {
    /// Takes in a finished depth. `slack` is how far a score moves without meaning anything.
    pub(super) fn note(&mut self, changed_move: bool, before: Score, now: Score, slack: i32) {
        self.unrest /= 2.0;
        if changed_move {
            self.unrest += 1.0;
        }
        if now < before - 2 * slack {
            self.unrest += 0.5;
        }
    }

    pub(super) fn allows_more(&self, budget: TimeBudget, elapsed: Duration) -> bool {
        let stretched = budget.soft.as_secs_f64() * (1.0 + self.unrest);
        elapsed < budget.hard && elapsed.as_secs_f64() < stretched
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const BUDGET: TimeBudget =
        TimeBudget { soft: Duration::from_secs(10), hard: Duration::from_secs(24) };

    /// The whole second at which no further depth is begun.
    fn stops_at(pace: &Pace) -> u64 {
        (0..60).find(|&second| !pace.allows_more(BUDGET, Duration::from_secs(second))).unwrap()
    }

    #[test]
    fn unrest_earns_time_up_to_the_hard_limit_and_fades() {
        let (mut pace, level) = (Pace::default(), Score::DRAW);
        pace.note(false, level, level - 20, 10);
        assert_eq!(stops_at(&pace), 10);
        pace.note(false, level, level - 21, 10);
        assert_eq!(stops_at(&pace), 15);
        pace.note(true, level, level, 10);
        assert_eq!(stops_at(&pace), 23);
        pace.note(true, level, level, 10);
        assert_eq!(stops_at(&pace), 24);
        (0..4).for_each(|_| pace.note(false, level, level + 50, 10));
        assert_eq!(stops_at(&pace), 12);
    }
}
