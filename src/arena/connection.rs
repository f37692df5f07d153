//! Lines to and from an engine against a deadline: over its pipes, or for DXP over TCP.

use std::io::{ErrorKind, Read, Write};
use std::net::{TcpListener, TcpStream, ToSocketAddrs};
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use log::debug;

use super::client::{Channel, Fault};
use super::process::{Process, printable};
use super::spec::{EngineSpec, Protocol};
use crate::formats::dxp::{Claim, Message, TERMINATOR, decode, full_address};
use crate::platform::lines::MAX_LINE;

/// The longest wait without a look at the stop flag.
const POLL_INTERVAL: Duration = Duration::from_millis(50);
/// The longest that one attempt to connect or to write to a socket may block.
const ATTEMPT: Duration = Duration::from_secs(1);

/// Once it is set, every wait for an engine ends.
pub(super) type Stop = &'static AtomicBool;

pub(super) struct Connection {
    name: String,
    /// It is declared first, so that it closes before the process is told to quit.
    socket: Option<TcpStream>,
    /// There is none for a DXP engine that the user has started.
    pub(super) process: Option<Process>,
    pub(super) is_open: bool,
    unread: Vec<u8>,
    /// For all that is sent and received.
    pub(super) deadline: Instant,
    stop: Stop,
}

impl Connection {
    /// Starts the engine. For DXP, it waits up to `limit` for the connection.
    pub(super) fn open(spec: &EngineSpec, limit: Duration, stop: Stop) -> Result<Self> {
        let (name, unread, deadline) = (spec.name.clone(), Vec::new(), Instant::now() + limit);
        let mut connection =
            Self { name, socket: None, process: None, is_open: true, unread, deadline, stop };
        match spec.protocol {
            Protocol::Dxp => connection.socket = Some(connection.connect(spec)?),
            _ => connection.process = Some(Process::spawn(spec)?),
        }
        Ok(connection)
    }

    fn connect(&mut self, spec: &EngineSpec) -> Result<TcpStream> {
        let address =
            full_address(spec.listen.as_ref().or(spec.address.as_ref()).map_or("", |a| a));
        let targets = address.to_socket_addrs().with_context(|| format!("cannot use {address}"))?;
        let targets: Vec<_> = targets.collect();
        let listen =
            |_| TcpListener::bind(&*targets).and_then(|it| it.set_nonblocking(true).map(|()| it));
        let listener = spec.listen.as_ref().map(listen).transpose();
        let listener = listener.with_context(|| format!("cannot listen on {address}"))?;
        self.process = spec.cmd.as_ref().map(|_| Process::spawn(spec)).transpose()?;
        let stream = loop {
            let attempt = match &listener {
                Some(listener) => listener.accept().ok().map(|(stream, _)| stream),
                None => targets.iter().find_map(|to| TcpStream::connect_timeout(to, ATTEMPT).ok()),
            };
            match (attempt, self.next_socket_wait()) {
                (Some(stream), _) => break stream,
                (None, Ok(wait)) => thread::sleep(wait),
                (None, Err(fault)) => bail!("no connection on {address}: {}", self.close(&fault)),
            }
        };
        stream.set_nonblocking(false)?;
        stream.set_nodelay(true)?;
        stream.set_write_timeout(Some(ATTEMPT))?;
        Ok(stream)
    }

    /// Drops the engine, and describes the fault with whatever else is known about it.
    pub(super) fn close(&mut self, fault: &Fault) -> String {
        (self.socket, self.is_open) = (None, false);
        self.process.as_mut().map_or_else(|| fault.to_string(), |process| process.kill(fault))
    }

    /// How long the next wait may be.
    fn next_wait(&self) -> Result<Duration, Fault> {
        if self.stop.load(Relaxed) {
            return Err(Fault::Stopped);
        }
        let left = self.deadline.checked_duration_since(Instant::now());
        left.map(|left| left.min(POLL_INTERVAL)).ok_or(Fault::Late)
    }

    fn next_socket_wait(&mut self) -> Result<Duration, Fault> {
        self.process.as_mut().map_or(Ok(()), Process::discard_output)?;
        // A socket refuses a time-out of zero.
        Ok(self.next_wait()?.max(Duration::from_micros(1)))
    }

    /// Appends what arrives within one wait, if anything.
    fn read_more(&mut self) -> Result<(), Fault> {
        if self.socket.is_none() {
            let (wait, process) = (self.next_wait()?, self.process.as_mut().ok_or(Fault::Gone)?);
            return process.output.read(&mut self.unread, wait).map_err(|_| Fault::Gone);
        }
        let (wait, mut chunk) = (self.next_socket_wait()?, [0; 4096]);
        let socket = self.socket.as_mut().ok_or(Fault::Gone)?;
        let read = socket.set_read_timeout(Some(wait)).and_then(|()| socket.read(&mut chunk));
        match read.map_err(|error| error.kind()) {
            Ok(length @ 1..) => self.unread.extend(&chunk[..length]),
            Err(ErrorKind::WouldBlock | ErrorKind::TimedOut | ErrorKind::Interrupted) => {}
            Ok(0) | Err(_) => return Err(Fault::Gone),
        }
        Ok(())
    }
}

/// Over a socket, a line is a DXP message.
impl Channel for Connection {
    fn send(&mut self, text: &str) -> Result<(), Fault> {
        debug!("{} < {}", self.name, text.trim_end().replace('\n', " | "));
        if let Some(socket) = &mut self.socket {
            let bytes = text.bytes().map(|byte| if byte == b'\n' { TERMINATOR } else { byte });
            return socket.write_all(&bytes.collect::<Vec<_>>()).map_err(|_| Fault::Gone);
        }
        let mut rest = text.as_bytes();
        while !rest.is_empty() {
            let wait = self.next_wait()?;
            let input = self.process.as_mut().and_then(|process| process.input.as_mut());
            match input.ok_or(Fault::Gone)?.write(rest) {
                Ok(written) => rest = &rest[written..],
                Err(error) if error.kind() == ErrorKind::WouldBlock => thread::sleep(wait),
                Err(_) => return Err(Fault::Gone),
            }
        }
        Ok(())
    }

    fn receive(&mut self) -> Result<String, Fault> {
        let terminator = if self.socket.is_some() { TERMINATOR } else { b'\n' };
        loop {
            if let Some(end) = self.unread.iter().position(|&byte| byte == terminator) {
                let as_text = if self.socket.is_some() { decode } else { printable };
                let line = as_text(self.unread.drain(..=end).as_slice());
                debug!("{} > {line}", self.name);
                return Ok(line);
            }
            if self.unread.len() > MAX_LINE {
                return Err(Fault::Flood);
            }
            self.read_more()?;
        }
    }
}

impl Drop for Connection {
    /// Tells a working DXP engine that there will be no further game.
    fn drop(&mut self) {
        if self.socket.is_some() {
            _ = self.send(&format!("{}\n", Message::End { claim: Claim::Unknown, is_last: true }));
        }
    }
}
