//! Time allocation: the soft and hard limits of a move, from the game clock.

use super::clock::{GameClock, duration};
use super::time_control::TimeControl;
use crate::search::TimeBudget;

// All times are in seconds.

/// The most that is kept back for lag, unless the user sets the overhead.
const DEFAULT_LAG: f64 = 0.01;
/// The part of a clock that is never allocated, so that a stalled process does not lose on time.
const RESERVE: f64 = 0.06;
/// The iteration under way when the soft limit passes is finished, which uses the rest of a
/// move's share of the clock.
const SOFT_FRACTION: f64 = 0.6;
/// How many shares one move may take.
const MAX_SHARES: f64 = 3.5;
/// How much of the clock one move may take, unless it is the last of its period.
const MAX_FRACTION: f64 = 0.6;

/// The time for the next move, of about `moves_ahead` that are still to come.
pub(super) fn allocate(
    clock: GameClock,
    moves_ahead: u32,
    overhead: Option<f64>,
) -> Option<TimeBudget> {
    let mut left = clock.seconds;
    let increment = match clock.control {
        TimeControl::PerMove(time) => {
            let time = time.as_secs_f64().min(left.unwrap_or(f64::MAX));
            return Some(TimeBudget::fixed(duration(time - lag(overhead, time))));
        }
        // A move may outlast the main time by its share of the overtime.
        TimeControl::Canadian { moves, time, .. } if clock.to_go.is_none() => {
            let share = time.as_secs_f64() / f64::from(moves);
            left = left.map(|left| left.max(0.0) + share);
            share
        }
        TimeControl::PerGame { increment, .. } => increment.as_secs_f64(),
        _ => 0.0,
    };
    let (left, to_go) = (left?, Some(clock.moves_to_go()).filter(|&moves| moves > 0));
    let usable = (left - RESERVE).max(left / 8.0);
    // What stalls have taken from the reserve is made up first.
    let surplus = (increment - (RESERVE - left).max(0.0)).max(0.0);
    let share = usable / f64::from(moves_ahead.min(to_go.unwrap_or(u32::MAX))) + surplus;
    // The increment comes only after the move, so the clock alone must cover it.
    let most = usable * if to_go == Some(1) { 0.9 } else { MAX_FRACTION };
    let lag = lag(overhead, share.min(most));
    let hard = ((share - lag) * MAX_SHARES).min(most - lag);
    let soft = ((share - lag) * SOFT_FRACTION).min(hard);
    Some(TimeBudget { soft: duration(soft), hard: duration(hard) })
}

/// The seconds that the other end is taken to see on top of a move's own time.
pub(super) fn lag(overhead: Option<f64>, move_time: f64) -> f64 {
    overhead.unwrap_or((move_time / 10.0).clamp(0.0, DEFAULT_LAG))
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    fn clock(control: &str) -> GameClock {
        GameClock::new(control.parse().unwrap())
    }

    #[test]
    fn a_time_for_each_move_is_used_but_for_the_lag() {
        let fixed = |millis| Some(TimeBudget::fixed(Duration::from_millis(millis)));
        assert_eq!(allocate(clock("off"), 30, None), None);
        assert_eq!(allocate(clock("1"), 30, None), fixed(990));
        assert_eq!(allocate(clock("20ms"), 30, None), fixed(18));
        assert_eq!(allocate(clock("1"), 30, Some(0.25)), fixed(750));
        assert_eq!(allocate(clock("1"), 30, Some(5.0)), fixed(0));
    }

    #[test]
    fn an_empty_clock_means_move_now() {
        for mut clock in ["off", "5", "600+10", "1/60"].map(clock) {
            for left in [0.0, -0.5, -1e9] {
                clock.set_left(left);
                assert_eq!(allocate(clock, 30, None), Some(TimeBudget::fixed(Duration::ZERO)));
            }
        }
    }

    type Usage = fn(TimeBudget) -> Duration;

    /// Plays `moves` moves with `lag` on each. Returns the least time left and the total spent.
    fn simulate(control: &str, moves: u32, lag: f64, usage: Usage) -> (f64, f64) {
        let mut clock = clock(control);
        let (mut lowest, mut total) = (f64::MAX, 0.0);
        for number in 0..moves {
            let moves_ahead = 36_u32.saturating_sub(number / 3).max(16);
            let spent = usage(allocate(clock, moves_ahead, Some(lag)).unwrap()).as_secs_f64();
            lowest = lowest.min(clock.seconds.unwrap() - spent - lag);
            total += spent;
            clock.charge(spent + lag);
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
    fn overtime_is_used_and_never_overstepped() {
        let (mut clock, mut total) = (clock("5 then 10/20"), 0.0);
        for _ in 0..40 {
            let spent = allocate(clock, 30, None).unwrap().hard.as_secs_f64();
            let overtime = if clock.to_go.is_none() { 20.0 } else { 0.0 };
            assert!(spent < clock.seconds.unwrap() + overtime);
            clock.charge(spent + lag(None, spent));
            total += spent;
        }
        assert!(total >= 71.0, "{total:?}");
    }

    #[test]
    fn a_correction_under_a_time_for_each_move_lasts_one_move() {
        let mut clock = clock("2");
        clock.set_left(0.5);
        assert_eq!(allocate(clock, 30, Some(0.0)).unwrap().hard, duration(0.5));
        clock.charge(0.5);
        assert_eq!(allocate(clock, 30, Some(0.0)).unwrap().hard, duration(2.0));
    }

    #[test]
    fn fewer_moves_to_go_get_more_of_the_clock() {
        let soft = |to_go| {
            let mut clock = GameClock::running(60.0, 0.0);
            clock.set_moves_to_go(to_go);
            allocate(clock, 30, None).unwrap().soft.as_secs()
        };
        assert_eq!([0, 5, 1].map(soft), [1, 7, 35]);
    }
}
