//! The time manager, which decides after each iteration whether to begin another.
//!
//! The soft and hard limits come from the clock, in `player::clock`.

use std::time::Duration;

use super::score::Depth;

/// With so many iterations in a row on one move, the soft limit has shrunk by `STABLE_SAVING`.
const STABLE_ITERATIONS: u32 = 8;
const STABLE_SAVING: f64 = 0.25;
/// The soft limit is scaled by `EFFORT_BASE` less the best move's share of the nodes, times
/// `EFFORT_SCALE`.
const EFFORT_BASE: f64 = 1.25;
const EFFORT_SCALE: f64 = 1.7;
/// The part of the time of pondering that is taken to have gone into the reply that came.
const PONDER_CREDIT: f64 = 0.5;
/// Each of a solver's iterations takes about this many times as long as the one before.
const SOLVER_GROWTH: f64 = 2.5;

/// The time for one move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct TimeBudget {
    /// No iteration is begun after about this. It is less for an easy move, and more for a hard one.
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

/// A ponder hit: what a search on the opponent's time has left in the TT for this position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Pondered {
    pub(crate) time: Duration,
    pub(crate) depth: Depth,
}

/// What the time manager is told of an iteration that has ended.
#[derive(Clone, Copy)]
pub(super) struct Finished {
    pub(super) depth: Depth,
    pub(super) elapsed: Duration,
    pub(super) has_new_move: bool,
    /// Whether the score fell by more than it does without meaning anything.
    pub(super) has_score_drop: bool,
    /// The best move's share of all nodes.
    pub(super) effort: f64,
    /// The solver's iterations that are still to come, the exact one included.
    pub(super) steps_to_proof: Option<i32>,
}

/// Stretches the soft limit while the best move changes or its score falls, and shrinks it while one
/// move stays best and its rivals are easily refuted.
#[derive(Default)]
pub(super) struct TimeManager {
    instability: f64,
    stable_iterations: u32,
    /// When the iteration before ended.
    previous: Duration,
}

impl TimeManager {
    /// Takes in a finished iteration, and tells whether to begin another.
    pub(super) fn goes_on(
        &mut self,
        budget: TimeBudget,
        pondered: Option<Pondered>,
        finished: Finished,
    ) -> bool {
        let Finished { elapsed, has_new_move, has_score_drop, effort, .. } = finished;
        let took = elapsed.saturating_sub(std::mem::replace(&mut self.previous, elapsed));
        self.instability =
            self.instability / 2.0 + f64::from(has_new_move) + f64::from(has_score_drop) / 2.0;
        self.stable_iterations =
            if has_new_move { 0 } else { STABLE_ITERATIONS.min(self.stable_iterations + 1) };

        // Time that cannot be saved is all used.
        if budget.soft >= budget.hard || elapsed >= budget.hard {
            return elapsed < budget.hard;
        }
        // A proof makes all later moves free, so it is worth up to the hard limit.
        let proof_time = |steps: i32| {
            took.as_secs_f64() * (1..=steps).map(|step| SOLVER_GROWTH.powi(step)).sum::<f64>()
        };
        let room = budget.hard.saturating_sub(elapsed).as_secs_f64();
        if finished.steps_to_proof.is_some_and(|steps| proof_time(steps) < room) {
            return true;
        }
        let stability = f64::from(self.stable_iterations) / f64::from(STABLE_ITERATIONS);
        let scale = (1.0 + self.instability)
            * (1.0 - STABLE_SAVING * stability)
            * (EFFORT_BASE - effort)
            * EFFORT_SCALE;
        // Pondering counts once the search has come back to its depth.
        let credit = pondered.filter(|it| finished.depth >= it.depth);
        let credit = credit.map_or(0.0, |it| PONDER_CREDIT * it.time.as_secs_f64());
        elapsed.as_secs_f64() + credit < budget.soft.as_secs_f64() * scale
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const BUDGET: TimeBudget =
        TimeBudget { soft: Duration::from_secs(100), hard: Duration::from_secs(400) };
    const USUAL: Finished = Finished {
        depth: 10,
        elapsed: Duration::ZERO,
        has_new_move: false,
        has_score_drop: false,
        effort: 0.6,
        steps_to_proof: None,
    };

    /// The whole second from which no further iteration is begun, after these.
    fn stops_at(budget: TimeBudget, pondered: Option<Pondered>, iterations: &[Finished]) -> u64 {
        let goes_on = |second| {
            let (mut manager, mut goes_on) = (TimeManager::default(), false);
            for (number, &finished) in (1..).zip(iterations) {
                let elapsed = Duration::from_secs(second) / (1 << (iterations.len() - number));
                goes_on = manager.goes_on(budget, pondered, Finished { elapsed, ..finished });
            }
            goes_on
        };
        (0..1000).find(|&second| !goes_on(second)).unwrap()
    }

    #[test]
    fn a_hard_move_gets_more_time_and_an_easy_one_less() {
        let stop = |iterations: &[Finished]| stops_at(BUDGET, None, iterations);
        let (changed, easy) =
            (Finished { has_new_move: true, ..USUAL }, Finished { effort: 0.95, ..USUAL });
        let times = [
            stop(&[easy; 8]),
            stop(&[USUAL; 8]),
            stop(&[USUAL]),
            stop(&[changed, USUAL, USUAL]),
            stop(&[Finished { has_score_drop: true, ..USUAL }]),
            stop(&[changed]),
            stop(&[Finished { effort: 0.0, ..changed }; 4]),
        ];
        assert!(times.is_sorted_by(|a, b| a < b), "{times:?}");
        assert!(times[0] < 50 && times[6] <= 400, "{times:?}");
        assert_eq!(stops_at(TimeBudget::fixed(BUDGET.soft), None, &[easy; 8]), 100);
    }

    #[test]
    fn a_ponder_hit_saves_time_once_its_depth_is_reached() {
        let after = |depth| Some(Pondered { time: Duration::from_secs(50), depth });
        let usual = stops_at(BUDGET, None, &[USUAL]);
        assert_eq!(stops_at(BUDGET, after(11), &[USUAL]), usual);
        assert_eq!(stops_at(BUDGET, after(10), &[USUAL]), usual - 25);
    }

    #[test]
    fn a_solve_that_will_fit_may_pass_the_soft_limit() {
        let with =
            |steps| stops_at(BUDGET, None, &[Finished { steps_to_proof: steps, ..USUAL }; 2]);
        assert_eq!(with(Some(1)), 178);
        assert_eq!(with(Some(3)), with(None));
    }
}
