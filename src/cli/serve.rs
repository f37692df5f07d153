//! `negaply` without a subcommand: an engine on stdin and stdout.

use std::io::{self, IsTerminal};

use anyhow::Result;

use super::edax::Flags;
use super::progress::print;
use super::setup::PlayerFlags;
use crate::engine::Variant;
use crate::game::Goal;
use crate::protocol::{self, Dialect};

#[derive(clap::Args)]
#[group(id = "serve")]
pub(super) struct Arguments {
    /// Speak Hub, one line at a time
    #[arg(value_parser = ["hub"])]
    hub: Option<String>,
    #[arg(long, help = format!("The game at the start: {}", Variant::names()), default_value = "othello")]
    game: Variant,
    /// Play to lose
    #[arg(long)]
    losing: bool,
    #[command(flatten)]
    pub(super) setup: PlayerFlags,
}

pub(super) fn run(arguments: &Arguments, flags: &Flags) -> Result<()> {
    let mut player = arguments.setup.player(arguments.game, Goal::losing_if(arguments.losing))?;
    let console = flags.apply(&mut player)?;
    if let Some(path) = &flags.problems {
        return protocol::edax::solve_file(player, path, console);
    }
    let hub = arguments.hub.as_ref().map(|_| Dialect::Hub { paced: true });
    let dialect = hub.or(flags.dialect());
    if dialect.is_none() && io::stdin().is_terminal() && io::stdout().is_terminal() {
        let version = env!("CARGO_PKG_VERSION");
        print(format!(
            "negaply {version} is waiting for engine commands: type help to list them."
        ))?;
        print("For a game against it, type quit and run: negaply play")?;
    }
    Ok(protocol::serve(player, dialect, console)?)
}
