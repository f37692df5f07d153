//! How long the referee waits for an engine.

use std::time::Duration;

use crate::player::{GameClock, TimeControl};

/// An engine that is given a time for each move may use all of it before it starts to answer, so
/// it gets a tenth more, and this.
const GRACE: Duration = Duration::from_millis(100);
const SET_UP_LIMIT: Duration = Duration::from_secs(30);
const UNTIMED_MOVE_LIMIT: Duration = Duration::from_mins(5);

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Timeouts {
    /// How far any move may overrun its time.
    pub(crate) margin: Duration,
    /// Replaces the limits on what no clock covers.
    pub(crate) stall: Option<Duration>,
}

impl Timeouts {
    /// The time to start up, or to get ready for a game.
    pub(super) fn for_set_up(self) -> Duration {
        self.stall.unwrap_or(SET_UP_LIMIT)
    }

    /// The time after which the next move loses the game.
    pub(super) fn for_move(self, clock: GameClock) -> Duration {
        match clock.control {
            TimeControl::Off => self.stall.unwrap_or(UNTIMED_MOVE_LIMIT),
            TimeControl::PerMove(time) => time + time / 10 + GRACE + self.margin,
            _ => clock.left() + self.margin,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The milliseconds allowed for each of four moves that take a second.
    fn allowed(control: &str, timeouts: Timeouts) -> [u128; 4] {
        let mut clock = GameClock::new(control.parse().unwrap());
        [(); 4].map(|()| {
            let allowed = timeouts.for_move(clock);
            clock.press(Duration::from_secs(1));
            allowed.as_millis()
        })
    }

    #[test]
    fn each_control_allows_what_it_says() {
        let strict = Timeouts::default();
        assert_eq!(allowed("3+0.5", strict), [3000, 2500, 2000, 1500]);
        assert_eq!(allowed("2/3", strict), [3000, 2000, 4000, 3000]);
        assert_eq!(allowed("1", strict), [1200; 4]);
        assert_eq!(allowed("off", strict), [300_000; 4]);
    }

    #[test]
    fn a_margin_outlasts_the_clock() {
        let lenient =
            Timeouts { margin: Duration::from_secs(1), stall: Some(Duration::from_secs(7)) };
        assert_eq!(allowed("1.5+0", lenient), [2500, 1500, 1000, 1000]);
        assert_eq!(allowed("off", lenient), [7000; 4]);
    }
}
