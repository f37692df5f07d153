//! The options that prepare the player, as most GUIs offer nothing but a command line.

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use log::LevelFilter;

use super::values::assignment;
use crate::engine::Variant;
use crate::game::Goal;
use crate::player::{Level, Player, TimeControl};
use crate::protocol::LOG_TARGET;

#[derive(clap::Args)]
pub(super) struct PlayerFlags {
    /// random, easy, medium, hard or max; beginner, intermediate or advanced; or a depth in plies.
    /// It holds beside the limits that a GUI sends
    #[arg(long)]
    level: Option<Level>,
    /// The time while a GUI sets none, such as 0.5 a move or 60+1 a game
    #[arg(long, value_name = "CONTROL")]
    time: Option<TimeControl>,
    /// The threads of a search
    #[arg(long, value_name = "N")]
    threads: Option<String>,
    /// The size of the transposition table
    #[arg(long, value_name = "MIB")]
    hash: Option<String>,
    /// The opening book: on, off, or a file
    #[arg(long, value_name = "VALUE")]
    book: Option<String>,
    /// Any other option of the command set; may be repeated
    #[arg(long, value_name = "NAME=VALUE", value_parser = assignment)]
    set: Vec<(String, String)>,
    /// Add the conversation to this file, with times
    #[arg(long, value_name = "FILE")]
    pub(super) log: Option<PathBuf>,
}

impl PlayerFlags {
    pub(super) fn player(&self, variant: Variant, goal: Goal) -> Result<Player> {
        let mut player = Player::new()?;
        player.new_game(variant, goal);
        let named = [("threads", &self.threads), ("hash", &self.hash), ("book", &self.book)];
        let named = named.into_iter().filter_map(|(name, value)| Some((name, value.as_ref()?)));
        for (name, value) in named.chain(self.set.iter().map(|(name, value)| (&**name, value))) {
            player.set_option(name, value)?;
        }
        player.level = self.level.unwrap_or(Level::Max);
        player.set_time_control(self.time.unwrap_or(TimeControl::Off));
        Ok(player)
    }
}

/// Sends what `RUST_LOG` asks for to stderr or, along with the conversation, to `file`.
pub(super) fn start_log(file: Option<&Path>) -> Result<()> {
    let environment = env_logger::Env::default().default_filter_or("off");
    let mut logger = env_logger::Builder::from_env(environment);
    if let Some(path) = file {
        // A GUI may start the same command several times, so lines are added and name their process.
        let open = |()| File::options().append(true).create(true).open(path);
        let file = crate::platform::files::refuse_other_kind(path, b"").and_then(open);
        let file = file.with_context(|| format!("cannot write the log {}", path.display()))?;
        logger.target(env_logger::Target::Pipe(Box::new(file)));
        logger.filter_module(LOG_TARGET, LevelFilter::Debug).format(|out, record| {
            writeln!(out, "{} {} {}", out.timestamp_millis(), std::process::id(), record.args())
        });
    }
    Ok(logger.try_init()?)
}
