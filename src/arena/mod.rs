//! Matches between engines, each a process of its own. `docs/matches.md` is the manual.
//!
//! A [`Tournament`] says which games there are. The [`Arena`] has them refereed and hands out a
//! [`GameResult`] for each. The journal, the game file and the standings are made of those.

mod client;
mod connection;
mod engine;

mod game_file;
mod journal;
mod openings;
mod process;
mod rating;
mod referee;
mod report;
mod result;
mod runner;
mod spec;
mod standings;
mod timeouts;
mod tournament;

pub(crate) use game_file::GameFile;
pub(crate) use journal::{Journal, JournalContents};
pub(crate) use openings::OpeningList;
pub(crate) use rating::Sprt;
pub(crate) use result::GameResult;
pub(crate) use runner::Arena;
pub(crate) use spec::EngineSpec;
pub(crate) use standings::Standings;
pub(crate) use timeouts::Timeouts;
pub(crate) use tournament::Tournament;
