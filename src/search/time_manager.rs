//! The time manager, which decides after each iteration whether to begin another.
//!
//! The soft and hard limits come from the clock, in `player::clock`.

use std::time::Duration;

use super::score::Score;

/// The time for one move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct TimeBudget {
    /// No iteration is begun after this, unless the best move or its score is unstable.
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
pub(super) struct TimeManager {
    instability: f64,
}

impl TimeManager {
    /// Takes in a finished iteration. `noise` is how far a score moves without meaning anything.
    pub(super) fn update(&mut self, changed_move: bool, before: Score, now: Score, noise: i32) {
        self.instability /= 2.0;
        if changed_move {
            self.instability += 1.0;
        }
        if now < before - 2 * noise {
            self.instability += 0.5;
        }
    }

    pub(super) fn allows_iteration(&self, budget: TimeBudget, elapsed: Duration) -> bool {
        let stretched = budget.soft.as_secs_f64() * (1.0 + self.instability);
        elapsed < budget.hard && elapsed.as_secs_f64() < stretched
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const BUDGET: TimeBudget =
        TimeBudget { soft: Duration::from_secs(10), hard: Duration::from_secs(24) };

    /// The whole second at which no further depth is begun.
    fn stops_at(manager: &TimeManager) -> u64 {
        (0..60)
            .find(|&second| !manager.allows_iteration(BUDGET, Duration::from_secs(second)))
            .unwrap()
    }

    #[test]
    fn instability_earns_time_up_to_the_hard_limit_and_fades() {
        let (mut manager, level) = (TimeManager::default(), Score::DRAW);
        manager.update(false, level, level - 20, 10);
        assert_eq!(stops_at(&manager), 10);
        manager.update(false, level, level - 21, 10);
        assert_eq!(stops_at(&manager), 15);
        manager.update(true, level, level, 10);
        assert_eq!(stops_at(&manager), 23);
        manager.update(true, level, level, 10);
        assert_eq!(stops_at(&manager), 24);
        (0..4).for_each(|_| manager.update(false, level, level + 50, 10));
        assert_eq!(stops_at(&manager), 12);
    }
}
