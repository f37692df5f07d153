//! The clocks of a game in the terminal.

use std::time::{Duration, Instant};

use crate::game::{ByColor, Color};
use crate::player::{GameClock, TimeControl};

pub(super) struct Clocks {
    /// `None` without a control for the whole game. A time for each move limits only the engine.
    sides: Option<ByColor<GameClock>>,
    turn_began: Instant,
}

impl Clocks {
    pub(super) fn new(control: TimeControl) -> Self {
        let runs = !matches!(control, TimeControl::Off | TimeControl::PerMove(_));
        let clock = GameClock::new(control);
        Self {
            sides: runs.then_some(ByColor { black: clock, white: clock }),
            turn_began: Instant::now(),
        }
    }

    /// The time of `color`, with the turn of `mover` running.
    pub(super) fn left(&self, color: Color, mover: Option<Color>) -> Option<Duration> {
        let running = if mover == Some(color) { self.turn_began.elapsed() } else { Duration::ZERO };
        Some(self.sides?[color].left.saturating_sub(running))
    }

    pub(super) fn has_run_out(&self, mover: Color) -> bool {
        self.left(mover, Some(mover)) == Some(Duration::ZERO)
    }

    /// Ends the turn of `mover`, and begins the next.
    pub(super) fn press(&mut self, mover: Color) {
        if let Some(sides) = &mut self.sides {
            sides[mover].charge(self.turn_began.elapsed());
        }
        self.restart_turn();
    }

    pub(super) fn restart_turn(&mut self) {
        self.turn_began = Instant::now();
    }
}
