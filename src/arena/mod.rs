//! Matches between engines, each a process of its own. `docs/matches.md` is the manual.
//!
//! A [`Plan`] says which games there are. The [`Arena`] has them refereed and hands out an [`Entry`]
//! for each, and everything else (the journal, the game file, the standings) is made of entries.

mod client;
mod contestant;
mod entry;
mod fault;
mod game_file;
mod journal;
mod link;
mod openings;
mod plan;
mod process;
mod rating;
mod referee;
mod report;
mod runner;
mod socket;
mod spec;
mod standings;
mod tolerance;

pub(crate) use entry::Entry;
pub(crate) use game_file::GameFile;
pub(crate) use journal::{Contents, Journal};
pub(crate) use openings::OpeningList;
pub(crate) use plan::Plan;
pub(crate) use rating::Sprt;
pub(crate) use report::Report;
pub(crate) use runner::Arena;
pub(crate) use spec::Spec;
pub(crate) use standings::Standings;
pub(crate) use tolerance::Tolerance;
