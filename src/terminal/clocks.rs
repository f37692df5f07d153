//! The two game clocks of the terminal, running in real time.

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
        let sides = ByColor { black: control, white: control }.map(GameClock::new);
        Self { sides: runs.then_some(sides), turn_began: Instant::now() }
    }

    /// The time of `color`, with the turn of `mover` running.
    pub(super) fn left(&self, color: Color, mover: Option<Color>) -> Option<Duration> {
        let running = if mover == Some(color) { self.turn_began.elapsed() } else { Duration::ZERO };
        Some(self.sides?[color].left().saturating_sub(running))
    }

    pub(super) fn has_run_out(&self, mover: Color) -> bool {
        self.left(mover, Some(mover)) == Some(Duration::ZERO)
    }

    /// Ends the turn of `mover`, and begins the next.
    pub(super) fn press(&mut self, mover: Color) {
        self.sides.iter_mut().for_each(|sides| sides[mover].press(self.turn_began.elapsed()));
        self.turn_began = Instant::now();
    }

    /// Ends a turn in which no move was made. It costs `mover` its time, and earns none.
    pub(super) fn stop(&mut self, mover: Option<Color>) {
        let left = mover.and_then(|color| Some((color, self.left(color, mover)?)));
        if let Some((sides, (mover, left))) = self.sides.as_mut().zip(left) {
            sides[mover].set_left(left.as_secs_f64());
        }
        self.turn_began = Instant::now();
    }
}
