//! Edax's console, settings and problem files, for the scripts that were written for Edax.

mod problems;
mod settings;
mod table;

use std::io::{self, Write};
use std::sync::Arc;

use anyhow::{Context, Error, Result};

use super::arguments::{first_word, number};
use super::inbox::{Inbox, Urgency};
use super::othello::{self, read_move};
use super::output::explained;
use super::session::{Adapter, Command, Session};
use crate::engine::Variant;
use crate::formats::ggf::spell;
use crate::game::{Action, Color, Setup};
use crate::platform::text::{joined, quoted};
use crate::player::{GameOver, Player};
use crate::search::MAX_DEPTH;

pub(crate) use self::problems::solve_file;
pub(crate) use self::settings::Setting;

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
    let start = player.game().position();
    Session::serve(player, inbox, Console { quiet, sides: &[], start })
}

impl Adapter for Console {
    const COMMANDS: &[Command<Self>] = &[
        ("init i", init),
        ("new n", |console, _| set_up(console, console.state.start)),
        ("setboard", |console, text| set_up(console, Variant::Othello.read_position(text)?)),
        ("play", play),
        ("go", go),
        ("hint", hint),
        ("stop", |console, _| mode(console, "3")),
        ("mode m", mode),
        ("undo u", undo),
        ("redo r", redo),
        ("perft", perft),
        ("verbose", verbose),
        ("help ?", help),
        ("quit q exit", Session::quit),
    ];

    fn urgency(name: &str) -> Urgency {
        if name == "stop" { Urgency::Interrupt } else { Urgency::Queue }
    }

    fn unknown(console: &mut Session<Self>, line: &str) -> Result<()> {
        let (name, value) = first_word(line);
        if let Some(setting) = Setting::find(name) {
            return setting.apply(&mut console.player, value);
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

    fn rest(console: &mut Session<Self>) {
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

fn warn(cause: &Error) {
    let cause = explained(cause);
    log::debug!("! {cause}");
    // Without a stderr there is nobody to tell.
    _ = writeln!(io::stderr(), "WARNING: {cause}");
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

fn play(console: &mut Session<Console>, moves: &str) -> Result<()> {
    let actions = Action::read_all(&moves.replace("@@", "pa"))?;
    console.player.play(None, &actions)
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
    let rows = analysis.lines().map(|line| table::row(&analysis, line, player.game().turn()));
    let rows = joined(rows, "\n");
    let framed = || [table::HEADER, table::RULE, &rows, table::RULE].join("\n");
    controller.say(if state.quiet { rows.clone() } else { framed() });
    Ok(())
}

fn mode(console: &mut Session<Console>, mode: &str) -> Result<()> {
    console.state.sides = MODES[number(mode, 0..=MODES.len() - 1)?];
    Ok(())
}

/// Against the engine a step is two plies, or it would play its move again at once.
fn step(console: &Session<Console>) -> usize {
    if console.state.sides.len() == 1 { 2 } else { 1 }
}

fn undo(console: &mut Session<Console>, _: &str) -> Result<()> {
    let plies = step(console);
    console.player.change_game(|game| game.undo(plies))
}

fn redo(console: &mut Session<Console>, _: &str) -> Result<()> {
    let plies = step(console);
    console.player.change_game(|game| game.redo(plies))
}

fn perft(console: &mut Session<Console>, depth: &str) -> Result<()> {
    let depth = number(depth, 0..=MAX_DEPTH as u32)?;
    let leaves = console.player.game().perft(depth, &|| console.controller.is_stopped());
    console.reply(leaves.context("the count was stopped")?)
}

fn verbose(console: &mut Session<Console>, level: &str) -> Result<()> {
    console.state.quiet = number(level, 0..=u8::MAX)? == 0;
    Ok(())
}

fn help(console: &mut Session<Console>, _: &str) -> Result<()> {
    let commands = joined(Console::COMMANDS.iter().map(|(names, _)| first_word(names).0), " ");
    let settings = joined(settings::SETTINGS.iter().map(Setting::name), " ");
    console.reply(format!("Commands: a move such as f5, or {commands}\nSettings: {settings}"))
}

#[cfg(test)]
#[test]
fn the_manual_has_exactly_the_commands_of_the_table() {
    super::manual::assert_commands_are_documented::<Console>("| Edax command |");
}
