//! The one player behind every protocol: a game, a level, clocks and options.

mod clock;
mod handicap;
mod knowledge;
mod level;
mod options;
mod skill;
mod state;
mod think;
mod time_allocation;
mod time_control;

pub(crate) use clock::GameClock;
pub(crate) use handicap::NamedLevel;
pub(crate) use level::Level;
pub(crate) use options::OPTIONS;
pub(crate) use skill::Skill;
pub(crate) use state::Player;
pub(crate) use think::GameOver;
pub(crate) use time_control::{TimeControl, read_duration, read_seconds};
