//! The dialects of stdin and stdout, and telling them apart by the first line.

use super::arguments::first_word;

pub(super) const NAME: &str = env!("CARGO_PKG_NAME");
pub(super) const VERSION: &str = env!("CARGO_PKG_VERSION");

/// The advice for a controller that greets in a foreign protocol, or not on its first line.
pub(super) const SPOKEN: &str = "negaply speaks GTP, or Hub, NBoard, XBoard or Cassio's protocol if the first line is hub, \
     nboard 2, xboard or ENGINE-PROTOCOL init; negaply -edax is Edax's console, and negaply dxp \
     speaks DXP";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Dialect {
    Native,
    /// `paced` holds each line back until the one before it has been read.
    Hub {
        paced: bool,
    },
    NBoard,
    XBoard,
    /// Edax's console.
    Edax,
    Cassio,
}

impl Dialect {
    pub(super) fn opened_by(line: &str) -> Self {
        match first_word(line).0.to_ascii_lowercase().as_str() {
            "hub" => Self::Hub { paced: false },
            "nboard" => Self::NBoard,
            "xboard" | "protover" => Self::XBoard,
            "engine-protocol" => Self::Cassio,
            _ => Self::Native,
        }
    }

    /// The dialect that a first line asks of Edax's console, which has already sent its prompt.
    pub(super) fn after_prompt(line: &str) -> Self {
        match Self::opened_by(line) {
            Self::Native if line.eq_ignore_ascii_case("protocol_version") => Self::Native,
            Self::Native | Self::Hub { .. } => Self::Edax,
            other => other,
        }
    }
}

/// Whether `word` opens a protocol other than the native one.
pub(super) fn is_greeting(word: &str) -> bool {
    let foreign = ["uci", "usi", "ucci", "uai", "ugi"];
    foreign.iter().any(|other| other.eq_ignore_ascii_case(word))
        || Dialect::opened_by(word) != Dialect::Native
}
