//! The protocol of `protocol.md`.

use super::framing::Batch;
use super::interface::{Answer, Channel, Client, Conditions, Fault, Start, Turn};
use crate::arena::spec::EngineSpec;
use crate::engine::Variant;
use crate::formats::ggf::TimedMove;
use crate::platform::text::joined;
use crate::player::TimeControl;

pub(super) struct Native {
    spec: EngineSpec,
    variant: Variant,
    new_game: String,
}

impl Native {
    pub(super) fn new(spec: &EngineSpec, conditions: Conditions) -> Self {
        let new_game = format!("newgame {}", conditions.goal.title(conditions.variant));
        Self { spec: spec.clone(), variant: conditions.variant, new_game }
    }
}

impl Client for Native {
    fn greet(&mut self, channel: &mut dyn Channel) -> Result<(), Fault> {
        let mut batch = Batch::default();
        // First, because what an option accepts may depend on the game.
        batch.require(&self.new_game);
        batch.offer("set book off");
        batch.offer("set tables off");
        for (name, value) in &self.spec.options {
            let quote = if value.contains('#') { "\"" } else { "" };
            batch.require(&format!("set {name} {quote}{value}{quote}"));
        }
        let level = self.spec.level.iter().map(|level| format!("level {level}"));
        let nodes = self.spec.nodes.map(|nodes| format!("set nodes {nodes}"));
        level.chain(nodes).for_each(|command| batch.require(&command));
        batch.require(&format!("time {}", self.spec.time()));
        batch.run(channel).map(drop)
    }

    fn begin(&mut self, channel: &mut dyn Channel, start: &Start) -> Result<(), Fault> {
        let mut batch = Batch::default();
        if !self.spec.sets("seed") {
            batch.offer(&format!("set seed {}", start.seed));
        }
        batch.require(&self.new_game);
        if start.position != self.variant.start() {
            batch.require(&format!("setboard {}", self.variant.write_position(start.position)));
        }
        play(&mut batch, start.opening);
        batch.run(channel).map(drop)
    }

    fn choose(&mut self, channel: &mut dyn Channel, turn: &Turn) -> Answer {
        let (mut batch, color) = (Batch::default(), turn.game.turn());
        play(&mut batch, turn.new_moves);
        if let TimeControl::PerGame { .. } | TimeControl::PerPeriod { .. } = turn.clock.control {
            batch.require(&format!("time left {color} {:.6}", turn.clock.left().as_secs_f64()));
        }
        batch.genmove(channel, color)
    }
}

fn play(batch: &mut Batch, plies: &[TimedMove]) {
    if !plies.is_empty() {
        batch.require(&format!("play {}", joined(plies.iter().map(|ply| &ply.action), " ")));
    }
}
