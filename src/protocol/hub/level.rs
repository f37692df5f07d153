//! Hub's `level`: the limits of a search, which may come on several lines.

use anyhow::Result;

use super::arguments::pairs;
use crate::player::{GameClock, Player, TimeControl, read_seconds};
use crate::protocol::arguments::number;
use crate::search::{Limits, MAX_DEPTH, TimeBudget};

/// Times are in seconds.
#[derive(Clone, Copy, Default)]
pub(super) struct Level {
    /// The depth and the nodes.
    caps: Limits,
    move_time: Option<f64>,
    time_left: Option<f64>,
    increment: f64,
    moves_to_go: u32,
    pub(super) is_infinite: bool,
}

impl Level {
    /// These limits together with those of one more line.
    pub(super) fn with(mut self, arguments: &str) -> Result<Self> {
        for (key, value) in pairs(arguments)? {
            match key {
                "depth" => self.caps.depth = Some(number(value, 0..=i32::MAX)?.clamp(1, MAX_DEPTH)),
                "nodes" => self.caps.nodes = Some(number(value, 0..=u64::MAX)?),
                "move-time" => self.move_time = Some(read_seconds(value)?),
                "time" => self.time_left = Some(read_seconds(value)?),
                "inc" => self.increment = read_seconds(value)?.max(0.0),
                "moves" => self.moves_to_go = number(value, 0..=u32::MAX)?,
                "infinite" => self = self.without_clocks(),
                _ => {}
            }
        }
        self.is_infinite &= self.move_time.is_none() && self.time_left.is_none();
        Ok(self)
    }

    pub(super) fn without_clocks(self) -> Self {
        Self { caps: self.caps, is_infinite: true, ..Self::default() }
    }

    pub(super) fn limits(self, player: &Player) -> Limits {
        let game_clock = self.time_left.map(|left| {
            // Hub's increment comes before the move.
            let mut clock = GameClock::running(left + self.increment, self.increment);
            clock.set_moves_to_go(self.moves_to_go);
            clock
        });
        let move_clock = self.move_time.map(GameClock::per_move);
        let no_clock = self.is_infinite.then(|| GameClock::new(TimeControl::Off));
        let mut limits = player.limits_with(self.caps, game_clock.or(move_clock).or(no_clock));
        if let Some(TimeBudget { soft, hard }) = &mut limits.time
            && let Some(cap) =
                move_clock.and_then(|it| player.limits_with(self.caps, Some(it)).time)
        {
            (*soft, *hard) = (cap.soft.min(*soft), cap.hard.min(*hard));
        }
        limits
    }
}

#[cfg(test)]
#[test]
fn the_tighter_of_a_clock_and_a_move_time_holds() {
    let player = Player::new().unwrap();
    let millis = |lines: &[&str]| {
        let level = lines.iter().fold(Level::default(), |level, line| level.with(line).unwrap());
        level.limits(&player).time.map(|budget| budget.hard.as_millis())
    };
    assert_eq!(millis(&["move-time=0,51", "time=600"]), Some(500));
    assert_eq!(millis(&["time=-0,5", "move-time=5"]), Some(0));
    assert_eq!(millis(&["moves=75 time=3,000"]), millis(&["time=3", "moves=75"]));
    assert_eq!(millis(&["time=600", "infinite"]), None);
    assert_eq!(millis(&["infinite", "move-time=0.51"]), Some(500));
}
