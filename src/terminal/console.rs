//! The user's screen and keyboard.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};

use anstream::{AutoStream, ColorChoice};
use anyhow::Result;
use rustyline::DefaultEditor;
use rustyline::error::ReadlineError;

use crate::platform::lines::{Line, lines};

/// Stands for a line that is no text, or is too long.
const UNREADABLE: &str = "\u{fffd}";

pub(super) struct Console {
    keyboard: Keyboard,
    pub(super) has_color: bool,
}

enum Keyboard {
    Terminal(Box<DefaultEditor>),
    Script(Box<dyn Iterator<Item = Line>>),
}

impl Console {
    pub(super) fn open() -> Result<Self> {
        let keyboard = if io::stdin().is_terminal() {
            Keyboard::Terminal(Box::new(DefaultEditor::new()?))
        } else {
            Keyboard::Script(Box::new(lines(io::stdin())))
        };
        Ok(Self { keyboard, has_color: AutoStream::choice(&io::stdout()) != ColorChoice::Never })
    }

    /// The next line, or `None` after Ctrl-C, Ctrl-D or the end of a script.
    pub(super) fn ask(&mut self, prompt: &str) -> io::Result<Option<String>> {
        match &mut self.keyboard {
            Keyboard::Terminal(editor) => match editor.readline(prompt) {
                Ok(line) => {
                    _ = editor.add_history_entry(&line);
                    Ok(Some(line.trim().into()))
                }
                Err(ReadlineError::Interrupted | ReadlineError::Eof) => Ok(None),
                Err(ReadlineError::Io(error)) if error.kind() == io::ErrorKind::InvalidData => {
                    Ok(Some(UNREADABLE.into()))
                }
                Err(error) => Err(io::Error::other(error)),
            },
            Keyboard::Script(lines) => {
                write!(io::stdout(), "{prompt}").and_then(|()| io::stdout().flush())?;
                let line = lines.next().map(|line| line.whole().unwrap_or(UNREADABLE).to_owned());
                writeln!(io::stdout(), "{}", line.as_deref().unwrap_or(""))?;
                Ok(line)
            }
        }
    }
}

pub(super) fn say(text: impl Display) -> Result<()> {
    Ok(writeln!(anstream::stdout(), "{text}")?)
}
