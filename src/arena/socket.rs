//! The TCP connection to a DXP engine, and the engine's process if the match has started it.

use std::io::{self, ErrorKind, Read, Write};
use std::net::{SocketAddr, TcpListener, TcpStream, ToSocketAddrs};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow};
use log::debug;

use super::client::Channel;
use super::fault::Fault;
use super::link::{Deadline, Halt, Link};
use super::process::Process;
use super::spec::Spec;
use crate::formats::dxp::{Claim, Message, TERMINATOR, decode, full_address};
use crate::platform::lines::MAX_LINE;

/// The longest that one attempt to connect or to write may block.
const ATTEMPT: Duration = Duration::from_secs(1);

pub(super) struct Socket {
    name: String,
    stream: Option<TcpStream>,
    process: Option<Process>,
    unread: Vec<u8>,
    deadline: Deadline,
}

impl Socket {
    /// Starts the spec's `cmd`, if it has one, and waits up to `limit` for the connection.
    pub(super) fn open(spec: &Spec, limit: Duration, halt: Halt) -> Result<Self> {
        let address =
            full_address(spec.listen.as_ref().or(spec.address.as_ref()).map_or("", |a| a));
        let targets = address.to_socket_addrs().with_context(|| format!("cannot use {address}"))?;
        let targets: Vec<_> = targets.collect();
        let listener = spec.listen.as_ref().map(|_| listen(&targets)).transpose();
        let listener = listener.with_context(|| format!("cannot listen on {address}"))?;
        let mut socket = Self {
            name: spec.name.clone(),
            stream: None,
            process: spec.cmd.as_ref().map(|_| Process::spawn(spec, halt)).transpose()?,
            unread: Vec::new(),
            deadline: Deadline { at: Instant::now() + limit, halt },
        };
        let stream = loop {
            let attempt = match &listener {
                Some(listener) => listener.accept().ok().map(|(stream, _)| stream),
                None => targets.iter().find_map(|to| TcpStream::connect_timeout(to, ATTEMPT).ok()),
            };
            match (attempt, socket.patience()) {
                (Some(stream), _) => break stream,
                (None, Ok(wait)) => thread::sleep(wait),
                (None, Err(fault)) => {
                    return Err(anyhow!("no connection on {address}: {}", socket.abandon(&fault)));
                }
            }
        };
        stream.set_nonblocking(false)?;
        stream.set_nodelay(true)?;
        stream.set_write_timeout(Some(ATTEMPT))?;
        socket.stream = Some(stream);
        Ok(socket)
    }

    fn patience(&mut self) -> Result<Duration, Fault> {
        self.process.as_mut().map_or(Ok(()), Process::discard_output)?;
        self.deadline.patience()
    }
}

fn listen(addresses: &[SocketAddr]) -> io::Result<TcpListener> {
    let listener = TcpListener::bind(addresses)?;
    listener.set_nonblocking(true)?;
    Ok(listener)
}

/// A line is a message.
impl Channel for Socket {
    fn send(&mut self, text: &str) -> Result<(), Fault> {
        debug!("{} < {}", self.name, text.trim_end());
        let bytes: Vec<_> = text.bytes().map(|b| if b == b'\n' { TERMINATOR } else { b }).collect();
        self.stream.as_mut().ok_or(Fault::Gone)?.write_all(&bytes).map_err(|_| Fault::Gone)
    }

    fn receive(&mut self) -> Result<String, Fault> {
        loop {
            if let Some(end) = self.unread.iter().position(|&byte| byte == TERMINATOR) {
                let message = decode(self.unread.drain(..=end).as_slice());
                debug!("{} > {message}", self.name);
                return Ok(message);
            }
            if self.unread.len() > MAX_LINE {
                return Err(Fault::Flood);
            }
            // A time-out of zero is an error.
            let wait = self.patience()?.max(Duration::from_micros(1));
            let (stream, mut chunk) = (self.stream.as_mut().ok_or(Fault::Gone)?, [0; 4096]);
            let read = stream.set_read_timeout(Some(wait)).and_then(|()| stream.read(&mut chunk));
            match read.map_err(|error| error.kind()) {
                Ok(length @ 1..) => self.unread.extend(&chunk[..length]),
                Err(ErrorKind::WouldBlock | ErrorKind::TimedOut | ErrorKind::Interrupted) => {}
                Ok(0) | Err(_) => return Err(Fault::Gone),
            }
        }
    }
}

impl Link for Socket {
    fn allow(&mut self, time: Duration) {
        self.deadline.at = Instant::now() + time;
    }

    fn cpu_time(&self) -> Option<Duration> {
        self.process.as_ref()?.cpu_time()
    }

    fn is_running(&self) -> bool {
        self.stream.is_some()
    }

    fn abandon(&mut self, fault: &Fault) -> String {
        self.stream = None;
        self.process.as_mut().map_or_else(|| fault.to_string(), |process| process.abandon(fault))
    }
}

impl Drop for Socket {
    /// Tells a sound engine that there will be no further game.
    fn drop(&mut self) {
        if self.is_running() {
            _ = self.send(&format!("{}\n", Message::End { claim: Claim::Unknown, is_last: true }));
        }
    }
}
