//! One search for every game: iterative deepening over alpha-beta, on any number of threads.
//!
//! The search owns windows, the table, the principal variation and the limits. What it needs to
//! know about a game it asks of a [`Policy`] and an [`Evaluator`]. It does no input or output.

mod algorithm;
mod brake;
mod crew;
mod deepen;
mod endings;
mod evaluations;
mod job;
mod leader;
mod margins;
mod node;
mod ordering;
mod pace;
mod policy;
mod probcut;
mod prover;
mod request;
mod run;
mod score;
mod subject;
mod table;
#[cfg(test)]
pub(crate) mod testing;
mod textbook;
mod watch;
mod worker;

pub(crate) use algorithm::Algorithm;
pub(crate) use brake::{Counter, Stopped};
pub(crate) use crew::{MAX_THREADS, ThreadPool};
pub(crate) use deepen::{Pass, RootSearch, Trial};
pub(crate) use endings::{Endings, Wdl};
pub(crate) use job::Job;
pub(crate) use leader::Leader;
pub(crate) use margins::{Margin, Margins};
pub(crate) use pace::TimeBudget;
pub(crate) use policy::{Evaluator, Policy};
pub(crate) use probcut::Forecast;
pub(crate) use request::{Aim, Depth, Limits, Line, MAX_DEPTH, Report, Request};
pub(crate) use run::search;
pub(crate) use score::{Score, Window};
pub(crate) use subject::{LearntScores, Subject};
pub(crate) use table::{Annex, Table, TableTooLarge, TtLayout};
pub(crate) use watch::{Interrupt, Stopwatch, Watch};
pub(crate) use worker::{Frame, Worker};
