//! What every protocol on stdin and stdout shares: the loop, and the controller at the other end.

use std::fmt::Display;
use std::io;
use std::io::Write;
use std::sync::{Arc, OnceLock};

use anyhow::{Context, Error, Result};
use log::debug;
use thiserror::Error;

use super::arguments::{first_word, number};
use super::command::{Command, find};
use super::inbox::{Inbox, Priority, Ticket};
use crate::platform::lines::Line;
use crate::platform::text::shortened;
use crate::player::Player;
use crate::search::MAX_DEPTH;

/// A cause may repeat a line of any length. With this much of it and whatever a dialect adds, an
/// error stays under 1,000 characters.
const MAX_CAUSE: usize = 750;

/// The text of an error, for a dialect to send.
pub(super) fn explained(cause: &anyhow::Error) -> String {
    shortened(&format!("{cause:#}"), MAX_CAUSE)
}

/// What a command has to do with the position. After one was refused, the player still holds the
/// position before it, and a move for that would do harm.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Effect {
    None,
    SetsPosition,
    /// It goes on from the position, or back.
    Moves,
    Searches,
}

#[derive(Debug, Error)]
#[error("there is no position, as the last one was refused")]
pub(super) struct NoPosition;

/// A dialect, and whatever it remembers between commands.
pub(super) trait Adapter: Sized + 'static {
    const COMMANDS: &[Command<Session<Self>>];

    /// The name of a line's command, and its arguments.
    fn split(line: &str) -> (&str, &str) {
        first_word(line)
    }

    /// The priority of a command, by its name in lower case.
    fn priority(name: &str) -> Priority;

    fn effect(name: &str, arguments: &str) -> Effect;

    /// Deals with a line that begins with no command's name.
    fn unknown(_: &mut Session<Self>, _line: &str) -> Result<()> {
        Ok(())
    }

    /// Reports that `line` has failed.
    fn refuse(session: &mut Session<Self>, line: &str, cause: &Error);

    /// Does what comes before waiting for a command.
    fn idle(_: &mut Session<Self>) {}

    /// Does what comes before running or refusing the command with this name.
    fn before(_: &mut Session<Self>, _name: &str) {}
}

/// The priority of a line in the dialect `A`.
pub(super) fn priority<A: Adapter>(line: &Line) -> Priority {
    A::priority(&A::split(&line.text).0.to_ascii_lowercase())
}

pub(super) struct Session<A> {
    pub(super) player: Player,
    pub(super) controller: Controller,
    pub(super) state: A,
}

impl<A: Adapter> Session<A> {
    pub(super) fn serve(player: Player, inbox: Arc<Inbox>, state: A) -> io::Result<()> {
        Self::start(player, inbox, state).converse()
    }

    /// Does what comes before the first command.
    pub(super) fn start(player: Player, inbox: Arc<Inbox>, state: A) -> Self {
        let mut session = Self { player, controller: Controller::new(inbox), state };
        A::idle(&mut session);
        session
    }

    pub(super) fn converse(mut self) -> io::Result<()> {
        while let Some(line) = self.controller.next() {
            if let Err(cause) = self.run(&line) {
                A::refuse(&mut self, &line.text, &cause);
            }
            if self.controller.inbox.is_abandoned() {
                break;
            }
            A::idle(&mut self);
            self.player.ponder(&|| self.controller.is_followed());
        }
        self.controller.finish()
    }

    fn run(&mut self, line: &Line) -> Result<()> {
        let (name, arguments) = A::split(&line.text);
        let name = name.to_ascii_lowercase();
        A::before(self, &name);
        let effect = A::effect(&name, arguments);
        self.controller.allow(effect)?;
        let outcome = line.whole().and_then(|line| match find(A::COMMANDS, &name) {
            Some(command) => (command.run)(self, arguments),
            None => A::unknown(self, line),
        });
        if matches!(effect, Effect::SetsPosition | Effect::Moves) {
            self.controller.refused = outcome.is_err().then_some(effect);
        }
        outcome
    }
}

impl<A> Session<A> {
    /// The command that ends the program.
    pub(super) fn quit(&mut self, _: &str) -> Result<()> {
        self.controller.inbox.abandon();
        Ok(())
    }

    /// A command that only informs, or that has done its work on arrival.
    pub(super) fn accept(_: &mut Self, _: &str) -> Result<()> {
        Ok(())
    }

    pub(super) fn reply(&self, line: impl Display) -> Result<()> {
        self.controller.say(line);
        Ok(())
    }

    pub(super) fn perft(&self, depth: &str) -> Result<u64> {
        let depth = number(depth, 0..=MAX_DEPTH as u32)?;
        let leaves = self.player.game().perft(depth, &|| self.controller.is_stopped());
        leaves.context("the count was stopped")
    }
}

/// The other end, as the command under way sees it.
pub(super) struct Controller {
    pub(super) inbox: Arc<Inbox>,
    ticket: Ticket,
    failure: OnceLock<io::Error>,
    /// The effect of the last command that was to change the position, if it failed.
    refused: Option<Effect>,
}

impl Controller {
    pub(super) fn new(inbox: Arc<Inbox>) -> Self {
        Self { inbox, ticket: 0, failure: OnceLock::new(), refused: None }
    }

    /// Fails if a command with this effect would work on another position than the controller's.
    /// Moves that were refused may be followed by better ones.
    pub(super) fn allow(&self, effect: Effect) -> Result<(), NoPosition> {
        match (self.refused, effect) {
            (Some(_), Effect::Searches) | (Some(Effect::SetsPosition), Effect::Moves) => {
                Err(NoPosition)
            }
            _ => Ok(()),
        }
    }

    /// Notes that the controller has corrected moves that were refused.
    pub(super) fn agree(&mut self) {
        self.refused = None;
    }

    /// Waits for the next line, which becomes the command under way.
    pub(super) fn next(&mut self) -> Option<Line> {
        let line;
        (self.ticket, line) = self.inbox.next()?;
        Some(line)
    }

    /// Whether every write has succeeded.
    pub(super) fn finish(self) -> io::Result<()> {
        self.failure.into_inner().map_or(Ok(()), Err)
    }

    pub(super) fn say(&self, line: impl Display) {
        self.write(&format!("{line}\n"));
    }

    /// A failed write ends the search and the session, so no caller needs to look.
    pub(super) fn write(&self, text: &str) {
        debug!("> {}", text.trim_end());
        let mut stdout = io::stdout().lock();
        if let Err(error) = stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()) {
            _ = self.failure.set(error);
            self.inbox.abandon();
        }
    }

    pub(super) fn is_stopped(&self) -> bool {
        self.inbox.is_stopped(self.ticket)
    }

    pub(super) fn is_followed(&self) -> bool {
        self.inbox.is_followed(self.ticket)
    }
}
