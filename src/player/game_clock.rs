//! One side's clock as a referee keeps it, with no allowance for lag.

use std::time::Duration;

use super::TimeControl;

#[derive(Clone, Copy, Debug)]
pub(crate) struct GameClock {
    pub(crate) control: TimeControl,
    pub(crate) left: Duration,
    /// The moves that `left` must last for, or zero if that is all of them.
    pub(crate) moves_to_go: u32,
}

impl GameClock {
    pub(crate) fn new(control: TimeControl) -> Self {
        let (left, moves_to_go) = match control {
            TimeControl::Off => (Duration::ZERO, 0),
            TimeControl::PerMove(time) => (time, 1),
            TimeControl::PerGame { base, .. } | TimeControl::Canadian { main: base, .. } => {
                (base, 0)
            }
            TimeControl::PerPeriod { moves, time } => (time, moves),
        };
        Self { control, left, moves_to_go }
    }

    pub(crate) fn charge(&mut self, spent: Duration) {
        let left = self.left.saturating_sub(spent);
        (self.left, self.moves_to_go) = match self.control {
            TimeControl::Off | TimeControl::PerMove(_) | TimeControl::Canadian { .. } => return,
            TimeControl::PerGame { increment, .. } => (left + increment, 0),
            TimeControl::PerPeriod { moves, time } if self.moves_to_go == 1 => (left + time, moves),
            TimeControl::PerPeriod { .. } => (left, self.moves_to_go - 1),
        };
    }
}
