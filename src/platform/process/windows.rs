//! Processes without Unix: a thread waits on the pipe, and only the child itself can be killed.

use std::io::{self, ErrorKind, Read};
use std::process::{Child, ChildStdin, ChildStdout, Command};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::Duration;

pub(crate) fn spawn(command: &mut Command) -> io::Result<Child> {
    #[cfg(windows)]
    {
        /// Such a group is out of reach of Ctrl-C.
        const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;
        std::os::windows::process::CommandExt::creation_flags(command, CREATE_NEW_PROCESS_GROUP);
    }
    command.spawn()
}

pub(crate) fn kill(child: &mut Child) {
    _ = child.kill();
}

pub(crate) struct Output(Receiver<Vec<u8>>);

impl Output {
    pub(crate) fn new(_: &ChildStdin, mut output: ChildStdout) -> io::Result<Self> {
        let (sender, chunks) = mpsc::sync_channel(16);
        thread::Builder::new().spawn(move || {
            let mut chunk = [0; 4096];
            while let Ok(length @ 1..) = output.read(&mut chunk)
                && sender.send(chunk[..length].to_vec()).is_ok()
            {}
        })?;
        Ok(Self(chunks))
    }

    /// Appends what arrives within `wait`, if anything. The end of the output is an error.
    pub(crate) fn read(&mut self, bytes: &mut Vec<u8>, wait: Duration) -> io::Result<()> {
        match self.0.recv_timeout(wait) {
            Ok(chunk) => bytes.extend(chunk),
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => return Err(ErrorKind::UnexpectedEof.into()),
        }
        Ok(())
    }
}
