//! What the referee asks of a client, and what the clients share.

use anyhow::{Result, ensure};
use thiserror::Error;

use crate::arena::spec::EngineSpec;
use crate::engine::{Game, Variant};
use crate::formats::ggf::TimedMove;
use crate::game::{Action, Goal, Setup};
use crate::platform::text::quoted;
use crate::player::{GameClock, TimeControl};

/// The ways in which a conversation with an engine goes wrong.
#[derive(Debug, Error, PartialEq, Eq)]
pub(in crate::arena) enum Fault {
    #[error("it ended")]
    Gone,
    #[error("it wrote a line without end")]
    Flood,
    #[error("it did not answer in time")]
    Late,
    /// It answered, but with a refusal or with something other than a legal move.
    #[error("{0}")]
    Wrong(String),
    /// No fault of the engine's.
    #[error("the match was interrupted")]
    Stopped,
}

/// Lines to and from an engine.
pub(in crate::arena) trait Channel {
    /// Sends `text`, which is whole lines, in one piece.
    fn send(&mut self, text: &str) -> Result<(), Fault>;

    /// The next line, trimmed.
    fn receive(&mut self) -> Result<String, Fault>;
}

/// An engine's move, which need not be legal. `None` is resignation.
pub(super) type Answer = Result<Option<Action>, Fault>;

pub(in crate::arena) trait Client: Send {
    /// Shakes hands with an engine that has just started, and gives it its settings.
    fn greet(&mut self, _: &mut dyn Channel) -> Result<(), Fault> {
        Ok(())
    }

    /// Starts a game, and returns once the engine is ready to think.
    fn begin(&mut self, channel: &mut dyn Channel, start: &Start) -> Result<(), Fault>;

    fn choose(&mut self, channel: &mut dyn Channel, turn: &Turn) -> Answer;
}

/// What a match asks of every engine.
#[derive(Clone, Copy)]
pub(in crate::arena) struct Conditions {
    pub(in crate::arena) variant: Variant,
    pub(in crate::arena) goal: Goal,
    /// Whether any game starts from a position that was set up.
    pub(in crate::arena) has_set_ups: bool,
}

#[derive(Clone, Copy)]
pub(in crate::arena) struct Start<'a> {
    pub(in crate::arena) position: Setup,

    pub(in crate::arena) opening: &'a [TimedMove],
    pub(in crate::arena) seed: u64,
}

pub(in crate::arena) struct Turn<'a> {
    pub(in crate::arena) game: &'a dyn Game,
    /// The engine's last move, unless this is its first turn.
    pub(in crate::arena) own: Option<&'a TimedMove>,
    /// What was played since then, or since the opening. The referee makes all forced passes, so
    /// those of both sides are here.
    pub(in crate::arena) new_moves: &'a [TimedMove],
    pub(in crate::arena) clock: GameClock,
}

/// What GTP and NBoard both lack.
pub(super) fn require_plain_othello(spec: &EngineSpec, conditions: Conditions) -> Result<()> {
    let protocol = spec.protocol;
    ensure!(conditions.variant == Variant::Othello, "{protocol} carries only Othello");
    ensure!(conditions.goal == Goal::Win, "{protocol} cannot tell an engine to play to lose");
    ensure!(spec.nodes.is_none(), "{protocol} has no node limit");
    ensure!(
        spec.time() == TimeControl::Off || GameClock::new(spec.time()).left().as_secs() > 0,
        "{protocol} counts whole seconds: give this engine a longer time of its own, or time=off"
    );
    Ok(())
}

pub(super) fn read_move(word: &str) -> Result<Action, Fault> {
    let actions = Action::read_all(word).unwrap_or_default();
    let single = <[Action; 1]>::try_from(actions).map(|[action]| action);
    single.map_err(|_| Fault::Wrong(format!("it answered {}, which is no move", quoted(word))))
}
