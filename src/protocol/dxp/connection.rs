//! The connection to the other program.

use std::io::Write;
use std::net::TcpStream;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow};
use log::debug;

use crate::formats::dxp::{Message, TERMINATOR, decode};
use crate::platform::lines::{Line, split};
use crate::protocol::inbox::{Inbox, Priority};
use crate::protocol::session::Controller;

/// The least time between two messages with none from the other end between them. pydraughts loses
/// the second of two that it reads together, and a socket does not tell what has been read.
const GAP: Duration = Duration::from_millis(200);

pub(super) struct Connection {
    stream: TcpStream,
    input: Controller,
    /// When the last message went out, unless one has come in since.
    last_sent: Option<Instant>,
}

impl Connection {
    pub(super) fn open(stream: TcpStream) -> Result<Self> {
        stream.set_nodelay(true)?;
        // Chat goes no further than the log, so that it disturbs no search.
        let classify = |line: &Line| match line.text.chars().next() {
            None | Some('C') => Priority::Ignore,
            Some(_) => Priority::Queue,
        };
        let inbox = Inbox::open(split(stream.try_clone()?, TERMINATOR, decode), classify)?;
        Ok(Self { stream, input: Controller::new(inbox), last_sent: None })
    }

    /// Waits for the next message. There is none once the connection is closed.
    pub(super) fn receive(&mut self) -> Option<String> {
        self.input.next().map(|line| line.text).inspect(|_| self.last_sent = None)
    }

    /// Whether a further message has come, or the connection is closed.
    pub(super) fn has_input(&self) -> bool {
        self.input.is_followed()
    }

    /// How long `send` would wait.
    pub(super) fn delay(&self) -> Duration {
        self.last_sent.map_or(Duration::ZERO, |sent| GAP.saturating_sub(sent.elapsed()))
    }

    pub(super) fn send(&mut self, message: &Message) -> Result<()> {
        thread::sleep(self.delay());
        debug!("> {message}");
        let bytes = [message.to_string().as_bytes(), &[TERMINATOR]].concat();
        // As a plain I/O error, a broken pipe would pass for a reader of stdout that has left.
        self.stream.write_all(&bytes).map_err(|error| anyhow!("the connection broke: {error}"))?;
        self.last_sent = Some(Instant::now());
        Ok(())
    }
}
