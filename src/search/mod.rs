//! One search for every game: iterative deepening over alpha-beta, on any number of threads.
//!
//! A search is given three things: the [`Root`] to search, its [`Limits`], and what its threads
//! have [`Shared`]. It asks a [`Policy`] and an [`Evaluator`] about the game, and does no input or
//! output. `lazy_smp::search` is where it starts, and `worker` has the node function.

// Each module imports only from those above it; the blank lines keep rustfmt from sorting them.
mod clock;
mod params;
mod score;
mod thread_pool;

mod eval_cache;
mod history;
mod learnt;
mod probcut;
mod report;
mod time_manager;

mod limits;
mod pruning;
mod reductions;
mod tablebase;
mod tt;

mod policy;
mod stop;

mod ordering;
mod root;
mod root_moves;
mod shared;

mod prover;
mod textbook;
mod worker;

mod main_thread;

mod lazy_smp;

#[cfg(test)]
pub(crate) mod testing;

pub(crate) use clock::{Interrupt, SearchClock, Stopwatch};
pub(crate) use lazy_smp::{Solvable, search};
pub(crate) use learnt::LearntScores;
pub(crate) use limits::{Aim, Algorithm, Limits, MoveSet};
pub(crate) use main_thread::MainThread;
pub(crate) use params::Params;
pub(crate) use policy::{Evaluator, Policy};
pub(crate) use probcut::{CutThresholds, Cutoff, Sigmas};
pub(crate) use report::{PvLine, Report};
pub(crate) use root::Root;
pub(crate) use root_moves::{Iteration, RootMove, RootSearch};
pub(crate) use score::{Depth, MAX_DEPTH, Score, Window};
pub(crate) use shared::Shared;
pub(crate) use stop::{NodeCounter, StopFlag, Stopped};
pub(crate) use tablebase::{Probe, Tablebase, Wdl};
pub(crate) use textbook::textbook_search;
pub(crate) use thread_pool::{MAX_THREADS, ThreadPool};
pub(crate) use time_manager::{Pondered, TimeBudget};
pub(crate) use tt::{SolverMemory, TranspositionTable, TtTooLarge};
pub(crate) use worker::{Frame, Worker};
