//! The controller's side of each protocol. A client only spells and reads; it keeps no time.

mod dxp;
mod framing;
mod gtp;
mod hub;
mod native;
mod nboard;
#[cfg(test)]
mod tests;

use std::time::Duration;

use anyhow::{Result, ensure};

use super::fault::Fault;
use super::spec::{Protocol, Spec};
use crate::engine::{Game, Variant};
use crate::game::{Action, Color, Goal, Setup};
use crate::platform::text::quoted;
use crate::player::{GameClock, TimeControl};

/// Lines to and from an engine.
pub(super) trait Channel {
    /// Sends `text`, which is whole lines, in one piece.
    fn send(&mut self, text: &str) -> Result<(), Fault>;

    /// The next line, trimmed.
    fn receive(&mut self) -> Result<String, Fault>;
}

pub(super) trait Client: Send {
    /// Shakes hands with an engine that has just started, and gives it its settings.
    fn greet(&mut self, channel: &mut dyn Channel) -> Result<(), Fault>;

    /// Starts a game, and returns once the engine is ready to think.
    fn begin(&mut self, channel: &mut dyn Channel, start: &Start) -> Result<(), Fault>;

    /// Asks for a move, which need not be legal. `None` is resignation.
    fn choose(&mut self, channel: &mut dyn Channel, turn: &Turn) -> Result<Option<Action>, Fault>;
}

/// What a match asks of every engine.
#[derive(Clone, Copy)]
pub(super) struct Conditions {
    pub(super) variant: Variant,
    pub(super) goal: Goal,
    /// Whether any game starts from a position that was set up.
    pub(super) has_set_ups: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Start<'a> {
    pub(super) position: Setup,
    /// Whether `position` is other than the standard start.
    pub(super) is_set_up: bool,
    pub(super) opening: &'a [Ply],
    pub(super) seed: u64,
}

pub(super) struct Turn<'a> {
    pub(super) game: &'a dyn Game,
    /// The engine's last move, unless this is its first turn.
    pub(super) own: Option<&'a Ply>,
    /// What was played since then, or since the opening. The referee makes all forced passes, so
    /// those of both sides are here.
    pub(super) news: &'a [Ply],
    pub(super) clock: GameClock,
}

pub(super) struct Ply {
    pub(super) color: Color,
    pub(super) action: Action,
    pub(super) spent: Duration,
}

/// The client for `spec`, unless its protocol cannot express what the spec or the match asks for.
pub(super) fn for_spec(spec: &Spec, conditions: Conditions) -> Result<Box<dyn Client>> {
    Ok(match spec.protocol {
        Protocol::Native => Box::new(native::Native::new(spec, conditions)),
        Protocol::Gtp => Box::new(gtp::Gtp::new(spec, conditions)?),
        Protocol::NBoard => Box::new(nboard::NBoard::new(spec, conditions)?),
        Protocol::Hub => Box::new(hub::Hub::new(spec, conditions)?),
        Protocol::Dxp => Box::new(dxp::Dxp::new(spec, conditions)?),
    })
}

/// What GTP and NBoard both lack.
fn require_plain_othello(spec: &Spec, conditions: Conditions) -> Result<()> {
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

fn read_move(word: &str) -> Result<Action, Fault> {
    let actions = Action::read_all(word).unwrap_or_default();
    let single = <[Action; 1]>::try_from(actions).map(|[action]| action);
    single.map_err(|_| Fault::Wrong(format!("it answered {}, which is no move", quoted(word))))
}
