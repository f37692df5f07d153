//! `negaply scores`: how the user has fared in `negaply play`.

use anyhow::Result;

use super::progress::print;
use crate::terminal::{self, Standing};

/// Show your record and your best win, by game and level
///
/// Games between two people count for Black.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  negaply scores")]
pub(super) struct Arguments {
    /// Write one JSON object for each game and level
    #[arg(long)]
    json: bool,
}

pub(super) fn run(arguments: &Arguments) -> Result<()> {
    let standings = terminal::standings()?;
    if arguments.json {
        return standings.iter().try_for_each(|it| print(serde_json::to_string(it)?));
    }
    if standings.is_empty() {
        return print("No game has been finished yet. Start one with: negaply play");
    }
    print(format!("{:20} {:12} games  won drawn lost  best win", "game", "level"))?;
    for Standing { game, level, games, wins, draws, losses, best } in standings {
        let best = best.map_or(String::new(), |win| {
            let feat = win.margin.map_or(format!("in {} moves", win.plies.div_ceil(2)), |it| {
                format!("by {it} discs")
            });
            format!("  {feat}{}, {}", if win.helped { " with help" } else { "" }, win.date)
        });
        print(format!("{game:20} {level:12} {games:5} {wins:4} {draws:5} {losses:4}{best}"))?;
    }
    Ok(())
}
