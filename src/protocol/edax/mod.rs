//! Edax's console, settings and problem files, for the scripts that were written for Edax.

mod output;
mod problems;
mod settings;

use std::io;
use std::sync::Arc;

use anyhow::{Context, Error, Result};

use self::output::warn;
use super::arguments::{first_word, number};
use super::command::{Command, command, find};
use super::inbox::{Inbox, Priority};
use super::othello::{self, read_move};
use super::session::{Adapter, Session};
use crate::engine::Variant;
use crate::formats::ggf::spell;
use crate::game::{Action, Color, Setup};
use crate::platform::text::{joined, quoted};
use crate::player::{GameOver, Player};

pub(crate) use self::problems::solve_file;
pub(crate) use self::settings::{SETTINGS, Setting, apply};

pub(super) struct Console {
    quiet: bool,
    /// The sides that the engine moves for unasked.
    sides: &'static [Color],
    /// The position that `new` returns to.
    start: Setup,
}

/// The engine's sides in modes 0 to 3.
const MODES: [&[Color]; 4] = [&[Color::White], &[Color::Black], &[Color::Black, Color::White], &[]];

pub(super) fn serve(mut player: Player, inbox: Arc<Inbox>, quiet: bool) -> io::Result<()> {
    othello::new_game(&mut player);
    Session::serve(player, inbox, Console { quiet, sides: &[], start: Variant::Othello.start() })
}

impl Adapter for Console {
    const COMMANDS: &[Command<Session<Self>>] = &[
        command("init|i", init),
        command("new|n", |console, _| set_up(console, console.state.start)),
        command("setboard", |console, text| set_up(console, Variant::Othello.read_position(text)?)),
        command("play", |it, text| {
            it.player.play(None, &Action::read_all(&text.replace("@@", "pa"))?)
        }),
        command("go", go),
        command("hint", hint),
        command("stop", |console, _| mode(console, "3")),
        command("mode|m", mode),
        command("undo|u", |it, _| it.player.change_game(|game| game.undo(it.state.step()))),
        command("redo|r", |it, _| it.player.change_game(|game| game.redo(it.state.step()))),
        command("perft", |console, depth| console.reply(console.perft(depth)?)),
        command("verbose", |it, n| number(n, 0..=u8::MAX).map(|n| it.state.quiet = n == 0)),
        command("help|?", help),
        command("quit|q|exit", Session::quit),
    ];

    fn priority(name: &str) -> Priority {
        if name == "stop" { Priority::Interrupt } else { Priority::Queue }
    }

    fn unknown(console: &mut Session<Self>, line: &str) -> Result<()> {
        let (name, value) = first_word(line);
        if let Some(setting) = find(SETTINGS, name) {
            return apply(setting, &mut console.player, value);
        }
        if line.is_empty() {
            return Ok(());
        }
        let action = read_move(line).ok();
        let action = action.with_context(|| format!("unknown command {}", quoted(line)))?;
        othello::play_typed(&mut console.player, action.clone(), !console.state.sides.is_empty())?;
        console.reply(format!("\nYou play {}", spell(&action)))
    }

    fn refuse(console: &mut Session<Self>, _: &str, cause: &Error) {
        warn(cause);
        // A script that has asked for a move reads on until stdout has a line.
        if cause.is::<GameOver>() {
            console.controller.say("\n*** Game Over ***");
        }
    }

    fn idle(console: &mut Session<Self>) {
        while console.state.sides.contains(&console.player.game().turn())
            && !console.controller.is_stopped()
            && go(console, "").is_ok()
        {}
        if !console.state.quiet {
            let game = console.player.game();
            console.controller.say(format!("\n{}\n{}\n", game.diagram(), game.status()));
        }
        console.controller.write(">");
    }

    fn before(console: &mut Session<Self>, _: &str) {
        console.controller.say("");
    }
}

fn init(console: &mut Session<Console>, _: &str) -> Result<()> {
    othello::new_game(&mut console.player);
    console.state.start = console.player.game().position();
    Ok(())
}

fn set_up(console: &mut Session<Console>, position: Setup) -> Result<()> {
    console.player.set_up(position)?;
    console.player.restart_clocks();
    console.state.start = position;
    Ok(())
}

fn go(console: &mut Session<Console>, _: &str) -> Result<()> {
    let Session { player, controller, .. } = console;
    let choice = player.choose(player.limits(), &|| controller.is_stopped(), &mut |_| {})?;
    player.play_own(&choice)?;
    // Scripts look for these very words.
    console.reply(format!("\nEdax plays {}", spell(&choice.action)))
}

fn hint(Session { player, controller, state }: &mut Session<Console>, count: &str) -> Result<()> {
    let count = if count.is_empty() { 1 } else { number(count, 1..=u32::MAX)? as usize };
    let analysis = player.hint(count, &|| controller.is_stopped())?;
    let rows = analysis.lines().map(|line| output::row(&analysis, line, player.game().turn()));
    let rows = joined(rows, "\n");
    let framed = || [output::HEADER, output::RULE, &rows, output::RULE].join("\n");
    controller.say(if state.quiet { rows.clone() } else { framed() });
    Ok(())
}

fn mode(console: &mut Session<Console>, mode: &str) -> Result<()> {
    console.state.sides = MODES[number(mode, 0..=MODES.len() - 1)?];
    Ok(())
}

impl Console {
    /// Against the engine a step is two plies, or it would play its move again at once.
    fn step(&self) -> usize {
        if self.sides.len() == 1 { 2 } else { 1 }
    }
}

fn help(console: &mut Session<Console>, _: &str) -> Result<()> {
    let commands = joined(Console::COMMANDS.iter().map(Command::name), " ");
    let settings = joined(SETTINGS.iter().map(Command::name), " ");
    console.reply(format!("Commands: a move such as f5, or {commands}\nSettings: {settings}"))
}
