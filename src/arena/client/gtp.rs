//! GTP 2, for Othello. It is written in lower case, as some engines read nothing else.

use anyhow::{Result, bail, ensure};

use super::framing::Batch;
use super::interface::{
    Answer, Channel, Client, Conditions, Fault, Start, Turn, require_plain_othello,
};
use crate::arena::spec::EngineSpec;
use crate::formats::ggf::TimedMove;
use crate::game::Action;
use crate::player::{GameClock, TimeControl};

pub(super) struct Gtp {
    control: TimeControl,
}

impl Gtp {
    pub(super) fn new(spec: &EngineSpec, conditions: Conditions) -> Result<Self> {
        require_plain_othello(spec, conditions)?;
        if conditions.has_set_ups {
            bail!("GTP cannot set up a position: give the openings as moves");
        }
        let is_plain = spec.level.is_none() && spec.options.is_empty();
        ensure!(is_plain, "GTP has no levels or options: put the engine's own flags in cmd");
        Ok(Self { control: spec.time() })
    }
}

impl Client for Gtp {
    fn greet(&mut self, channel: &mut dyn Channel) -> Result<(), Fault> {
        let mut batch = Batch::default();
        batch.offer("protocol_version");
        batch.offer("set_game Othello");
        batch.require("boardsize 8");
        batch.run(channel).map(drop)
    }

    fn begin(&mut self, channel: &mut dyn Channel, start: &Start) -> Result<(), Fault> {
        let mut batch = Batch::default();
        batch.require("clear_board");
        // GTP has no increment; `time_left` shows what it has added.
        let clock = GameClock::new(self.control);
        match (clock.left().as_secs(), clock.moves_to_go()) {
            _ if self.control == TimeControl::Off => {}
            (seconds, 0) => batch.offer(&format!("time_settings {seconds} 0 0")),
            (seconds, moves) => batch.offer(&format!("time_settings 0 {seconds} {moves}")),
        }
        play(&mut batch, start.opening);
        batch.run(channel).map(drop)
    }

    fn choose(&mut self, channel: &mut dyn Channel, turn: &Turn) -> Answer {
        let (mut batch, color) = (Batch::default(), turn.game.turn());
        play(&mut batch, turn.new_moves);
        if self.control != TimeControl::Off {
            let (left, moves_to_go) = (turn.clock.left(), turn.clock.moves_to_go());
            batch.offer(&format!("time_left {color} {} {moves_to_go}", left.as_secs()));
        }
        batch.genmove(channel, color)
    }
}

fn play(batch: &mut Batch, plies: &[TimedMove]) {
    for TimedMove { color, action, .. } in plies {
        let command = format!("play {color} {action}");
        // Some engines need to be told of a pass. Others make it themselves, and refuse it.
        if *action == Action::Pass { batch.offer(&command) } else { batch.require(&command) }
    }
}
