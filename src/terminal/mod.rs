//! A game for people in the terminal, and their score history. `docs/playing.md` is the manual.

mod advice;
mod board;
mod clocks;
mod commands;
mod console;
mod game;
mod history;
mod study;

use std::sync::atomic::Ordering::Relaxed;

use anyhow::Result;

use self::console::{Console, say};
use self::game::{CurrentGame, Forfeit, Terminal};
use crate::platform::signals::catch_ctrl_c;
use crate::player::Player;

pub(crate) use self::commands::saved_game;
pub(crate) use self::game::PlaySettings;
pub(crate) use self::history::{Standing, standings};

/// Plays until the user leaves.
pub(crate) fn play(player: Player, settings: PlaySettings) -> Result<()> {
    let (console, interrupted, current) =
        (Console::open()?, catch_ctrl_c()?, CurrentGame::of(&player));
    let mut terminal =
        Terminal { player, console, settings, current, has_quit: false, interrupted };
    let title = terminal.player.game().title();
    say(format!("Playing {title}. Type a move, rules for how to play, or help."))?;
    terminal.suggest_skill()?;
    while !terminal.has_quit {
        if let Some(mover) = terminal.mover().filter(|_| !terminal.is_up_to_a_person()) {
            terminal.move_unasked(mover)?;
            continue;
        }
        if !terminal.current.is_shown {
            terminal.show()?;
        }
        let prompt = terminal.mover().map_or("> ".into(), |mover| format!("{mover}> "));
        let line = terminal.console.ask(&prompt)?.unwrap_or_else(|| "quit".into());
        terminal.interrupted.store(false, Relaxed);
        if let Some(mover) =
            terminal.mover().filter(|&mover| terminal.current.clocks.has_run_out(mover))
        {
            terminal.forfeit(mover, Forfeit::Time);
            terminal.show()?;
        }
        if let Err(refusal) = commands::run(&mut terminal, &line) {
            say(format!("{refusal:#}"))?;
        }
    }
    Ok(())
}
