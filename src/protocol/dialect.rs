//! The dialects of stdin and stdout, and telling them apart by the first line.

use super::arguments::first_word;
use super::edax::Console;
use super::hub::Hub;
use super::inbox::{self, Urgency};
use super::native;
use super::nboard::NBoard;
use super::session::Adapter;
use super::xboard::XBoard;
use crate::platform::lines::Line;

/// What a controller is told that opens in another protocol, or too late in one of ours.
pub(super) const SPOKEN: &str = "negaply speaks GTP, or Hub, NBoard or XBoard if the first line is hub, nboard 2 or xboard; \
     negaply -edax is Edax's console, and negaply dxp speaks DXP";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Dialect {
    Native,
    /// `paced` holds each line back until the one before it has been read.
    Hub {
        paced: bool,
    },
    NBoard,
    XBoard,
    /// Edax's console. `quiet` leaves out the board and the headings.
    Edax {
        quiet: bool,
    },
}

impl Dialect {
    pub(super) fn opened_by(line: &str) -> Self {
        match first_word(line).0.to_ascii_lowercase().as_str() {
            "hub" => Self::Hub { paced: false },
            "nboard" => Self::NBoard,
            "xboard" | "protover" => Self::XBoard,
            _ => Self::Native,
        }
    }
}

/// Whether `word` opens a protocol other than the native one.
pub(super) fn is_greeting(word: &str) -> bool {
    let foreign = ["uci", "usi", "ucci", "uai", "ugi", "engine-protocol"];
    foreign.iter().any(|other| other.eq_ignore_ascii_case(word))
        || Dialect::opened_by(word) != Dialect::Native
}

/// Classes lines by the dialect that was given, or else by that of the first command.
pub(super) struct Triage {
    dialect: Option<Dialect>,
    native: native::Triage,
}

impl Triage {
    pub(super) fn new(dialect: Option<Dialect>) -> Self {
        Self { dialect, native: native::Triage::default() }
    }
}

impl inbox::Triage for Triage {
    fn classify(&mut self, line: &Line) -> Urgency {
        if self.dialect.is_none() && (line.text.is_empty() || line.text.starts_with('#')) {
            return Urgency::Ignore;
        }
        let name = first_word(&line.text).0.to_ascii_lowercase();
        match self.dialect.get_or_insert_with(|| Dialect::opened_by(&name)) {
            Dialect::Native => self.native.classify(line),
            Dialect::Hub { .. } => Hub::urgency(&name),
            Dialect::NBoard => NBoard::urgency(&name),
            Dialect::XBoard => XBoard::urgency(&name),
            Dialect::Edax { .. } => Console::urgency(&name),
        }
    }
}
