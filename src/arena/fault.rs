//! The ways in which a conversation with an engine goes wrong.

use thiserror::Error;

#[derive(Debug, Error, PartialEq, Eq)]
pub(super) enum Fault {
    #[error("it ended")]
    Gone,
    #[error("it wrote a line without end")]
    Flood,
    #[error("it did not answer in time")]
    Late,
    /// It answered, but with a refusal or with something other than a legal move.
    #[error("{0}")]
    Wrong(String),
    /// No fault of the engine's.
    #[error("the match was interrupted")]
    Stopped,
}
