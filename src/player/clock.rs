//! One side's game clock, for the engine, the referee and the terminal. It reads no real time.

use std::time::Duration;

use super::time_control::TimeControl;

#[derive(Clone, Copy, Debug)]
pub(crate) struct GameClock {
    pub(crate) control: TimeControl,
    /// The time left, which can fall below zero. `None` while no clock runs.
    pub(super) seconds: Option<f64>,
    /// The moves that were charged to it.
    moves: u32,
    /// The moves that the time must last for, in overtime or where a controller has said so.
    pub(super) to_go: Option<u32>,
}

impl GameClock {
    pub(crate) fn new(control: TimeControl) -> Self {
        let seconds = match control {
            TimeControl::Off | TimeControl::PerMove(_) => None,
            TimeControl::PerGame { base: time, .. }
            | TimeControl::PerPeriod { time, .. }
            | TimeControl::Canadian { main: time, .. } => Some(time.as_secs_f64()),
        };
        Self { control, seconds, moves: 0, to_go: None }
    }

    /// A time for each move, in seconds.
    pub(crate) fn per_move(seconds: f64) -> Self {
        Self::new(TimeControl::PerMove(duration(seconds)))
    }

    /// A clock as a controller reports it, in seconds.
    pub(crate) fn running(left: f64, increment: f64) -> Self {
        let control = TimeControl::PerGame { base: duration(left), increment: duration(increment) };
        Self { seconds: Some(left), ..Self::new(control) }
    }

    /// The time that the clock shows.
    pub(crate) fn left(&self) -> Duration {
        match self.control {
            TimeControl::PerMove(time) => time,
            _ => duration(self.seconds.unwrap_or(0.0)),
        }
    }

    /// The moves that the time must last for, or zero if that is all of them.
    pub(crate) fn moves_to_go(&self) -> u32 {
        self.to_go.unwrap_or(match self.control {
            TimeControl::PerMove(_) => 1,
            TimeControl::PerPeriod { moves, .. } => moves - self.moves % moves,
            _ => 0,
        })
    }

    /// Without a control this starts a sudden-death clock. With a time for each move, it holds for
    /// the next move only.
    pub(crate) fn set_left(&mut self, seconds: f64) {
        self.seconds = Some(seconds);
    }

    /// 0 is the rest of the main time.
    pub(crate) fn set_moves_to_go(&mut self, to_go: u32) {
        self.to_go = (to_go > 0).then_some(to_go);
    }

    /// Ends a move as a referee does, whose clocks stop at zero.
    pub(crate) fn press(&mut self, spent: Duration) {
        self.charge(spent.min(self.left()).as_secs_f64());
    }

    /// Ends a move that took `spent` seconds, and adds any increment or new period.
    pub(crate) fn charge(&mut self, spent: f64) {
        self.moves = self.moves.wrapping_add(1);
        let earned = match self.control {
            TimeControl::PerMove(_) => return self.seconds = None,
            TimeControl::PerGame { increment, .. } => increment,
            TimeControl::PerPeriod { moves, time } if self.moves.is_multiple_of(moves) => time,
            _ => Duration::ZERO,
        };
        self.seconds = self.seconds.map(|left| left - spent + earned.as_secs_f64());
        match self.control {
            TimeControl::Canadian { moves, time, .. } => self.count_overtime(moves, time),
            _ => self.set_moves_to_go(self.to_go.map_or(0, |to_go| to_go - 1)),
        }
    }

    /// Counts a move towards its period. The move on which the main time ran out is the first.
    fn count_overtime(&mut self, moves: u32, time: Duration) {
        let time = time.as_secs_f64();
        let (left, to_go) = match (self.seconds, self.to_go) {
            (Some(left), Some(to_go)) => (left, to_go),
            (Some(left), None) if left <= 0.0 => (left + time, moves),
            _ => return,
        };
        let (left, to_go) = if to_go == 1 { (time, moves) } else { (left, to_go - 1) };
        (self.seconds, self.to_go) = (Some(left), Some(to_go));
    }
}

/// A negative time counts as zero.
pub(super) fn duration(seconds: f64) -> Duration {
    Duration::try_from_secs_f64(seconds).unwrap_or_default()
}

#[cfg(test)]
#[test]
fn overtime_follows_the_main_time_and_nothing_carries_over() {
    let mut clock = GameClock::new("10 then 3/30".parse().unwrap());
    let states = [6.0, 6.0, 1.0, 1.0, 5.0].map(|seconds| {
        clock.charge(seconds);
        (clock.left().as_secs(), clock.moves_to_go())
    });
    assert_eq!(states, [(4, 0), (28, 2), (27, 1), (30, 3), (25, 2)]);
}
