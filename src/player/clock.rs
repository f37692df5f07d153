//! One side's clock, and how much of it a move may use. It reads no real time.

use std::time::Duration;

use super::time_control::TimeControl;
use crate::search::TimeBudget;

// All times are in seconds.

/// The most that is kept back for lag, unless the user sets the overhead.
const DEFAULT_LAG: f64 = 0.01;
/// The part of a clock that no plan counts on, so that a stalled process does not lose on time.
const RESERVE: f64 = 0.06;
/// The depth under way when the soft limit passes is finished, which makes up the rest of a share.
const SOFT_FRACTION: f64 = 0.6;
/// How many shares one move may take.
const MAX_SHARES: f64 = 3.5;
/// How much of the clock one move may take, unless it is the last of its period.
const MAX_FRACTION: f64 = 0.6;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Clock {
    /// `None` while no clock runs. It can fall below zero.
    left: Option<f64>,
    /// The moves that were charged to it.
    moves: u32,
    /// The moves that `left` must last for, in overtime or where a controller has said so.
    to_go: Option<u32>,
}

impl Clock {
    pub(super) fn new(control: TimeControl) -> Self {
        let left = match control {
            TimeControl::Off | TimeControl::PerMove(_) => None,
            TimeControl::PerGame { base: time, .. }
            | TimeControl::PerPeriod { time, .. }
            | TimeControl::Canadian { main: time, .. } => Some(time),
        };
        Self { left: left.map(|time| time.as_secs_f64()), ..Self::default() }
    }

    /// Without a control this starts a sudden-death clock. With a time for each move, it holds for
    /// the next move only.
    pub(super) fn correct(&mut self, left: f64) {
        self.left = Some(left);
    }

    /// Says how many moves the time that is left must last for. 0 is the rest of the main time.
    pub(super) fn correct_period(&mut self, to_go: u32) {
        self.to_go = (to_go > 0).then_some(to_go);
    }

    /// The time for the next move, of about `moves_ahead` that are still to come.
    pub(super) fn budget(
        &self,
        control: TimeControl,
        moves_ahead: u32,
        overhead: Option<f64>,
    ) -> Option<TimeBudget> {
        let mut left = self.left;
        let (increment, to_go) = match control {
            TimeControl::PerMove(time) => {
                let time = time.as_secs_f64().min(left.unwrap_or(f64::MAX));
                return Some(TimeBudget::fixed(duration(time - lag(overhead, time))));
            }
            // A move may outlast the main time by its share of the overtime.
            TimeControl::Canadian { moves, time, .. } if self.to_go.is_none() => {
                let share = time.as_secs_f64() / f64::from(moves);
                left = left.map(|left| left.max(0.0) + share);
                (share, None)
            }
            TimeControl::Off | TimeControl::Canadian { .. } => (0.0, None),
            TimeControl::PerGame { increment, .. } => (increment.as_secs_f64(), None),
            TimeControl::PerPeriod { moves, .. } => (0.0, Some(moves - self.moves % moves)),
        };
        let (left, to_go) = (left?, self.to_go.or(to_go));
        let usable = (left - RESERVE).max(left / 8.0);
        // What stalls have taken from the reserve is made up first.
        let surplus = (increment - (RESERVE - left).max(0.0)).max(0.0);
        let share = usable / f64::from(moves_ahead.min(to_go.unwrap_or(u32::MAX))) + surplus;
        // The increment comes only after the move, so the clock alone must cover it.
        let most = usable * if to_go == Some(1) { 0.9 } else { MAX_FRACTION };
        let lag = lag(overhead, share.min(most));
        let hard = ((share - lag) * MAX_SHARES).min(most - lag);
        Some(TimeBudget {
            soft: duration(((share - lag) * SOFT_FRACTION).min(hard)),
            hard: duration(hard),
        })
    }

    /// Books a move that took `spent`, and the lag that the other end will have seen.
    pub(super) fn charge(&mut self, control: TimeControl, spent: Duration, overhead: Option<f64>) {
        self.moves = self.moves.wrapping_add(1);
        let earned = match control {
            TimeControl::PerMove(_) => return self.left = None,
            TimeControl::PerGame { increment, .. } => increment,
            TimeControl::PerPeriod { moves, time } if self.moves.is_multiple_of(moves) => time,
            _ => Duration::ZERO,
        };
        let spent = spent.as_secs_f64();
        self.left =
            self.left.map(|left| left - spent - lag(overhead, spent) + earned.as_secs_f64());
        match control {
            TimeControl::Canadian { moves, time, .. } => self.count_overtime(moves, time),
            _ => self.correct_period(self.to_go.map_or(0, |to_go| to_go - 1)),
        }
    }

    /// Counts a move towards its period. The move on which the main time ran out is the first.
    fn count_overtime(&mut self, moves: u32, time: Duration) {
        let time = time.as_secs_f64();
        let (left, to_go) = match (self.left, self.to_go) {
            (Some(left), Some(to_go)) => (left, to_go),
            (Some(left), None) if left <= 0.0 => (left + time, moves),
            _ => return,
        };
        let (left, to_go) = if to_go == 1 { (time, moves) } else { (left, to_go - 1) };
        (self.left, self.to_go) = (Some(left), Some(to_go));
    }
}

fn lag(overhead: Option<f64>, move_time: f64) -> f64 {
    overhead.unwrap_or((move_time / 10.0).clamp(0.0, DEFAULT_LAG))
}

/// A negative time means "move now".
pub(super) fn duration(seconds: f64) -> Duration {
    Duration::try_from_secs_f64(seconds).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn first_budget(control: &str, overhead: Option<f64>) -> Option<TimeBudget> {
        let control = control.parse().unwrap();
        Clock::new(control).budget(control, 30, overhead)
    }

    #[test]
    fn a_time_for_each_move_is_used_but_for_the_lag() {
        let fixed = |millis| Some(TimeBudget::fixed(Duration::from_millis(millis)));
        assert_eq!(first_budget("off", None), None);
        assert_eq!(first_budget("1", None), fixed(990));
        assert_eq!(first_budget("20ms", None), fixed(18));
        assert_eq!(first_budget("1", Some(0.25)), fixed(750));
        assert_eq!(first_budget("1", Some(5.0)), fixed(0));
    }

    #[test]
    fn an_empty_clock_means_move_now() {
        for control in ["off", "5", "600+10", "1/60"].map(|text| text.parse().unwrap()) {
            for left in [0.0, -0.5, -1e9] {
                let mut clock = Clock::new(control);
                clock.correct(left);
                assert_eq!(
                    clock.budget(control, 30, None),
                    Some(TimeBudget::fixed(Duration::ZERO))
                );
            }
        }
    }

    /// Plays `moves` moves against a referee's clock that also sees `lag` on each. Returns the
    /// least time that the referee's clock showed, and the time spent in all.
    fn simulate(
        control: &str,
        moves: u32,
        lag: f64,
        usage: fn(TimeBudget) -> Duration,
    ) -> (f64, f64) {
        let control = control.parse().unwrap();
        let (mut own, mut referee) = (Clock::new(control), Clock::new(control));
        let (mut lowest, mut total) = (f64::MAX, 0.0);
        for number in 0..moves {
            let moves_ahead = 36_u32.saturating_sub(number / 3).max(16);
            let spent = usage(own.budget(control, moves_ahead, Some(lag)).unwrap());
            lowest = lowest.min(referee.left.unwrap() - spent.as_secs_f64() - lag);
            total += spent.as_secs_f64();
            own.charge(control, spent, Some(lag));
            referee.charge(control, spent + duration(lag), Some(0.0));
        }
        (lowest, total)
    }

    #[test]
    fn the_flag_stands_even_if_every_move_runs_to_the_hard_limit() {
        for control in ["60+0", "60+1", "0.2+0.002", "1+10", "40/120", "1/1", "2/0.1"] {
            let (lowest, _) = simulate(control, 150, 0.0002, |budget| budget.hard);
            assert!(lowest > 0.0, "{control}: {lowest}");
        }
    }

    fn typical(budget: TimeBudget) -> Duration {
        budget.soft.div_f64(SOFT_FRACTION).min(budget.hard)
    }

    #[test]
    fn the_reserve_lasts_on_a_machine_that_makes_every_move_late() {
        let (lowest, _) = simulate("0.2+0.002", 150, 0.0002, |budget| 3 * typical(budget));
        assert!(lowest > RESERVE / 2.0, "{lowest}");
    }

    #[test]
    fn most_of_the_time_is_used() {
        for (control, available) in [("60+0", 60.0), ("60+1", 120.0), ("20/100", 300.0)] {
            let (_, total) = simulate(control, 60, 0.01, typical);
            assert!((0.8 * available..available).contains(&total), "{control}: {total}");
        }
    }

    #[test]
    fn overtime_follows_the_main_time_and_nothing_carries_over() {
        let control = "10 then 3/30".parse().unwrap();
        let mut clock = Clock::new(control);
        let states = [6, 6, 1, 1, 5].map(|seconds| {
            clock.charge(control, Duration::from_secs(seconds), Some(0.0));
            (clock.left.unwrap() as u32, clock.to_go)
        });
        assert_eq!(states, [(4, None), (28, Some(2)), (27, Some(1)), (30, Some(3)), (25, Some(2))]);
    }

    #[test]
    fn overtime_is_used_and_never_overstepped() {
        let control = "5 then 10/20".parse().unwrap();
        let (mut clock, mut total) = (Clock::new(control), Duration::ZERO);
        for _ in 0..40 {
            let spent = clock.budget(control, 30, None).unwrap().hard;
            let overtime = if clock.to_go.is_none() { 20.0 } else { 0.0 };
            assert!(spent.as_secs_f64() < clock.left.unwrap() + overtime);
            clock.charge(control, spent, None);
            total += spent;
        }
        assert!(total.as_secs() > 70, "{total:?}");
    }

    #[test]
    fn a_correction_under_a_time_for_each_move_lasts_one_move() {
        let control = "2".parse().unwrap();
        let mut clock = Clock::new(control);
        clock.correct(0.5);
        assert_eq!(clock.budget(control, 30, Some(0.0)).unwrap().hard, duration(0.5));
        clock.charge(control, duration(0.5), None);
        assert_eq!(clock.budget(control, 30, Some(0.0)).unwrap().hard, duration(2.0));
    }
}
