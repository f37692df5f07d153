//! DXP, for international draughts. The match is the initiator, and stands in for the opponent.

use anyhow::{Result, ensure};

use super::interface::{Answer, Channel, Client, Conditions, Fault, Start, Turn};
use crate::arena::spec::EngineSpec;
use crate::formats::dxp::{Claim, Code, GameRequest, MAX_COUNT, Message, Minutes};
use crate::game::{Action, Goal};
use crate::platform::text::quoted;
use crate::player::{GameClock, TimeControl};

pub(super) struct Dxp {
    /// Whether the engine takes a game to be under way.
    is_playing: bool,
}

impl Dxp {
    pub(super) fn new(spec: &EngineSpec, conditions: Conditions) -> Result<Self> {
        ensure!(conditions.variant.spec().dxp, "DXP carries only international draughts");
        ensure!(conditions.goal == Goal::Win, "DXP cannot tell an engine to play to lose");
        let is_plain = spec.level.is_none() && spec.nodes.is_none() && spec.options.is_empty();
        ensure!(
            is_plain,
            "DXP has no levels, node limits or options: set them in the engine itself"
        );
        let clock = GameClock::new(spec.time());
        let (left, moves_to_go) = (clock.left(), clock.moves_to_go());
        let fits = |count: u64| count <= MAX_COUNT.into();
        let is_whole_minutes = !left.is_zero() && left.as_millis().is_multiple_of(60_000);
        let is_expressible = match clock.control {
            TimeControl::Off => true,
            TimeControl::PerMove(_) => false,
            TimeControl::PerGame { increment, .. } if !increment.is_zero() => false,
            _ => is_whole_minutes && fits(left.as_secs() / 60) && fits(moves_to_go.into()),
        };
        ensure!(
            is_expressible,
            "DXP has only whole minutes, for a game or for up to {MAX_COUNT} moves: give this \
             engine a time such as time=60+0 or time=75/60, or time=off"
        );
        Ok(Self { is_playing: false })
    }

    /// Asks for a game that begins with the engine's turn, so that it thinks only on its clock.
    fn request(&mut self, channel: &mut dyn Channel, turn: &Turn) -> Result<(), Fault> {
        let minutes = (turn.clock.left().as_secs() / 60).min(MAX_COUNT.into()) as u16;
        let request = GameRequest {
            version: GameRequest::VERSION,
            name: env!("CARGO_PKG_NAME").into(),
            follower: turn.game.turn(),
            minutes: Minutes::whole(minutes).or_one(),
            moves: turn.clock.moves_to_go() as u16,
            position: Some(turn.game.position()),
        };
        send(channel, &Message::Request(request))?;
        loop {
            match receive(channel)? {
                Message::Accept { code: Code::Yes, .. } => break self.is_playing = true,
                Message::Accept { .. } => return Err(Fault::Wrong("it declined the game".into())),
                _ => {}
            }
        }
        Ok(())
    }

    /// The engine's move, or else what it claims in ending the game.
    fn await_move(&mut self, channel: &mut dyn Channel) -> Result<Result<Action, Claim>, Fault> {
        loop {
            match receive(channel)? {
                Message::Move { action, .. } => return Ok(Ok(action)),
                Message::End { claim, .. } => {
                    self.is_playing = false;
                    send(channel, &Message::End { claim: claim.mirrored(), is_last: false })?;
                    return Ok(Err(claim));
                }
                Message::Back { .. } => send(channel, &Message::BackAnswer(Code::Unsupported))?,
                _ => {}
            }
        }
    }
}

impl Client for Dxp {
    fn begin(&mut self, channel: &mut dyn Channel, _: &Start) -> Result<(), Fault> {
        if std::mem::take(&mut self.is_playing) {
            send(channel, &Message::End { claim: Claim::Unknown, is_last: false })?;
            while !matches!(receive(channel)?, Message::End { .. }) {}
        }
        Ok(())
    }

    fn choose(&mut self, channel: &mut dyn Channel, turn: &Turn) -> Answer {
        if self.is_playing {
            for ply in turn.new_moves {
                let seconds = u16::try_from(ply.spent.as_secs()).unwrap_or(u16::MAX);
                send(channel, &Message::Move { seconds, action: ply.action.clone() })?;
            }
            match self.await_move(channel)? {
                Ok(action) => return Ok(Some(action)),
                Err(Claim::Loss) => return Ok(None),
                // Engines stop at the end of a period, and at draws of their own. Only the referee
                // ends a game, so this one goes on as a new one.
                Err(_) => {}
            }
        }
        self.request(channel, turn)?;
        match self.await_move(channel)? {
            Ok(action) => Ok(Some(action)),
            Err(Claim::Loss) => Ok(None),
            Err(_) => Err(Fault::Wrong("it ended a game that the rules have not".into())),
        }
    }
}

fn send(channel: &mut dyn Channel, message: &Message) -> Result<(), Fault> {
    channel.send(&format!("{message}\n"))
}

fn receive(channel: &mut dyn Channel) -> Result<Message, Fault> {
    let text = channel.receive()?;
    Message::read(&text)
        .ok_or_else(|| Fault::Wrong(format!("it sent {}, which is no message", quoted(&text))))
}
