//! What a command is given, and what it gives back.

use std::fmt::Display;
use std::io;

use anyhow::{Context, Result};

use crate::game::Color;
use crate::platform::text::quoted;
use crate::player::Player;
use crate::protocol::inbox::{Inbox, Ticket};

pub(super) struct Call<'a> {
    pub(super) player: &'a mut Player,
    /// As many words as the command's usage allows.
    pub(super) arguments: &'a str,
    pub(super) id: &'a str,
    pub(super) inbox: &'a Inbox,
    pub(super) ticket: Ticket,
}

pub(super) enum Reply {
    Text(String),
    /// The command has written its reply itself, with this result.
    Streamed(io::Result<()>),
    /// An empty reply, and the last one.
    Farewell,
}

impl Reply {
    pub(super) const DONE: Self = Self::Text(String::new());

    pub(super) fn text(text: impl Display) -> Self {
        Self::Text(text.to_string())
    }
}

impl<'a> Call<'a> {
    /// The test for whether a `stop` has come for this command.
    pub(super) fn stopped(&self) -> impl Fn() -> bool + Sync + use<'a> {
        let (inbox, ticket) = (self.inbox, self.ticket);
        move || inbox.is_stopped(ticket)
    }

    /// The argument as a number of things, 1 if it is left out.
    pub(super) fn count(&self, least: usize) -> Result<usize> {
        match self.arguments {
            "" => Ok(1),
            text => {
                let count = text.parse().ok().filter(|&count| count >= least);
                count
                    .with_context(|| format!("{} is not a whole number from {least}", quoted(text)))
            }
        }
    }
}

pub(super) fn color(word: &str) -> Result<Color> {
    Color::from_name(word)
        .with_context(|| format!("{} is not a colour: write black or white", quoted(word)))
}
