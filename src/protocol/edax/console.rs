//! The commands of Edax's console.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Error, Result, bail, ensure};

use super::opening::ForcedOpening;
use super::output::{self, HEADER, RULE, Root, warn};
use super::settings::{
    CONSOLE_SETTINGS, ConsoleSettings, MODES, PLAYER_SETTINGS, Setting, name_and_value,
};
use crate::engine::{Analysis, Variant};
use crate::formats::ggf::spell;
use crate::formats::records;
use crate::game::{Action, Setup};
use crate::platform::text::{joined, quoted, unquoted};
use crate::player::{GameOver, Player};
use crate::protocol::arguments::number;
use crate::protocol::command::{Command, command};
use crate::protocol::dialect::{NAME, VERSION};
use crate::protocol::inbox::{Inbox, Priority};
use crate::protocol::othello::{self, read_move};
use crate::protocol::session::{Adapter, Effect, NoPosition, Session};

pub(in crate::protocol) struct Console {
    settings: ConsoleSettings,
    /// The position that `new` returns to.
    start: Setup,
    opening: ForcedOpening,
}

/// Starts the console, up to its first prompt.
pub(in crate::protocol) fn start(
    mut player: Player,
    inbox: Arc<Inbox>,
    settings: ConsoleSettings,
) -> Session<Console> {
    othello::new_game(&mut player);
    let (start, opening) = (Variant::Othello.start(), ForcedOpening::default());
    Session::start(player, inbox, Console { settings, start, opening })
}

impl Adapter for Console {
    const COMMANDS: &[Command<Session<Self>>] = &[
        command("init|i", init),
        command("new|n", |console, _| set_up(console, console.state.start)),
        command("setboard", |console, text| set_up(console, read_position(text)?)),
        command("load|open|o", load),
        command("save|s", |it, name| {
            let remark = records::save(Path::new(unquoted(name)), &it.player.record())?;
            if remark.is_empty() { Ok(()) } else { it.reply(remark) }
        }),
        command("play", |console, text| console.player.play(None, &read_moves(text)?)),
        command("force", force),
        command("go", go),
        command("hint", hint),
        command("stop", |console, _| set(console, "mode", "3")),
        command("undo|u", |it, _| it.player.change_game(|game| game.undo(it.state.step()))),
        command("redo|r", |it, _| it.player.change_game(|game| game.redo(it.state.step()))),
        command("book|b", book),
        command("perft", |console, depth| console.reply(console.perft(depth)?)),
        command("version|v", |console, _| console.reply(format!("{NAME} {VERSION}"))),
        command("help|?", help),
        command("quit|q|exit", Session::quit),
    ];

    fn split(line: &str) -> (&str, &str) {
        match name_and_value(line) {
            ("n" | "N", count) if !count.is_empty() => ("n-tasks", count),
            other => other,
        }
    }

    fn priority(name: &str) -> Priority {
        if name == "stop" { Priority::Interrupt } else { Priority::Queue }
    }

    fn effect(name: &str, _: &str) -> Effect {
        match name {
            "init" | "i" | "setboard" | "load" | "open" | "o" => Effect::SetsPosition,
            "new" | "n" | "play" => Effect::Moves,
            "go" | "hint" => Effect::Searches,
            _ => Effect::None,
        }
    }

    fn unknown(console: &mut Session<Self>, line: &str) -> Result<()> {
        if line.is_empty() || line.starts_with('#') {
            return Ok(());
        }
        let Ok(action) = read_move(line) else {
            let (name, value) = Self::split(line);
            return set(console, name, value);
        };
        console.controller.allow(Effect::Moves)?;
        let engine_has_side = !console.state.settings.sides.is_empty();
        othello::play_typed(&mut console.player, action.clone(), engine_has_side)?;
        console.controller.agree();
        console.reply(format!("\nYou play {}", console.state.spell(&action)))
    }

    fn refuse(console: &mut Session<Self>, _: &str, cause: &Error) {
        warn(cause);
        // A script that has asked for a move reads on until stdout has a line.
        if cause.is::<GameOver>() {
            console.controller.say("\n*** Game Over ***");
        } else if cause.is::<NoPosition>() {
            console.controller.say("\n*** No Position ***");
        }
    }

    fn idle(console: &mut Session<Self>) {
        if console.controller.allow(Effect::Searches).is_ok() {
            play_unasked(console);
        }
        if !console.state.is_quiet() {
            let game = console.player.game();
            console.controller.say(format!("\n{}\n{}\n", game.diagram(), game.status()));
        }
        console.controller.write(">");
    }

    fn before(console: &mut Session<Self>, _: &str) {
        console.controller.say("");
    }
}

impl Console {
    fn is_quiet(&self) -> bool {
        self.settings.verbosity == 0
    }

    /// Against the engine a step is two plies, or it would play its move again at once.
    fn step(&self) -> usize {
        if self.settings.sides.len() == 1 { 2 } else { 1 }
    }

    fn spell(&self, action: &Action) -> String {
        if *action == Action::Pass { self.settings.pass.into() } else { spell(action) }
    }
}

/// Moves for the engine's sides, and does what the settings ask for when a game is over.
fn play_unasked(console: &mut Session<Console>) {
    loop {
        while console.state.settings.sides.contains(&console.player.game().turn())
            && !console.controller.is_stopped()
            && go(console, "").is_ok()
        {}
        let game = console.player.game();
        if !game.legal().is_empty() || game.plies() == 0 || console.controller.is_stopped() {
            return;
        }
        let settings = &mut console.state.settings;
        if settings.repeat > 1 {
            settings.repeat -= 1;
        } else if settings.after_game.quits {
            return console.controller.inbox.abandon();
        } else if !settings.after_game.starts
            // Only a further command can end the games of the engine against itself.
            || (settings.sides.len() == 2 && console.controller.is_followed())
        {
            return;
        }
        if let ([side], true) = (settings.sides, settings.after_game.swaps) {
            settings.sides = if MODES[0] == [*side] { MODES[1] } else { MODES[0] };
        }
        if set_up(console, console.state.start).is_err() {
            return;
        }
    }
}

fn set(console: &mut Session<Console>, name: &str, value: &str) -> Result<()> {
    let setting = Setting::named(name).with_context(|| format!("unknown command {}", quoted(name)));
    setting?.apply(value, &mut console.player, &mut console.state.settings)
}

fn book(console: &mut Session<Console>, arguments: &str) -> Result<()> {
    match name_and_value(arguments) {
        (usage @ ("on" | "off"), _) => set(console, "book-usage", usage),
        ("randomness", discs) => set(console, "book-randomness", discs),
        _ => bail!("book takes on, off or randomness; negaply book builds books"),
    }
}

/// Edax passes over every character that is no cell.
fn read_position(text: &str) -> Result<Setup> {
    Variant::Othello.read_position(text).or_else(|cause| {
        let cells = text.replace(|c: char| !"xob*w-.".contains(c.to_ascii_lowercase()), "");
        Variant::Othello.read_position(&cells).map_err(|_| cause.into())
    })
}

fn read_moves(text: &str) -> Result<Vec<Action>> {
    Ok(Action::read_all(&text.replace("@@", "pa"))?)
}

fn init(console: &mut Session<Console>, _: &str) -> Result<()> {
    othello::new_game(&mut console.player);
    console.state.start = console.player.game().position();
    console.state.opening = ForcedOpening::default();
    Ok(())
}

fn set_up(console: &mut Session<Console>, position: Setup) -> Result<()> {
    console.player.set_up(position)?;
    console.player.restart_clocks();
    console.state.start = position;
    Ok(())
}

fn load(console: &mut Session<Console>, name: &str) -> Result<()> {
    let record = records::load(Path::new(unquoted(name)), 1, Variant::Othello)?;
    let variant = record.game.variant();
    ensure!(variant == Variant::Othello, "the game of {} is {variant}", quoted(name));
    console.state.start = record.game.custom_start().unwrap_or(variant.start());
    console.player.load(record);
    Ok(())
}

fn force(console: &mut Session<Console>, moves: &str) -> Result<()> {
    console.state.opening = ForcedOpening::new(console.player.game(), &read_moves(moves)?)?;
    Ok(())
}

fn go(console: &mut Session<Console>, _: &str) -> Result<()> {
    let action = match console.state.opening.next_move(console.player.game()) {
        Some(action) => {
            console.player.play(None, std::slice::from_ref(&action)).map(|()| action)?
        }
        None => think(console)?,
    };
    // Scripts look for these very words.
    console.reply(format!("\nEdax plays {}", console.state.spell(&action)))
}

/// Chooses and plays a move. Unless the console is quiet, each iteration gets a row.
fn think(Session { player, controller, state }: &mut Session<Console>) -> Result<Action> {
    let (root, mut has_rows) = (Root::of(player.game()), false);
    let progress = &mut |analysis: &Analysis| {
        if !state.is_quiet() && analysis.best.depth >= state.settings.noise {
            if !std::mem::replace(&mut has_rows, true) {
                controller.say(format!("{HEADER}\n{RULE}"));
            }
            controller.say(output::row(analysis, &analysis.best, root, state.settings.width));
        }
    };
    let choice = player.choose(player.limits(), &|| controller.is_stopped(), progress)?;
    if has_rows {
        controller.say(RULE);
    }
    player.play_own(&choice).map(|()| choice.action)
}

fn hint(Session { player, controller, state }: &mut Session<Console>, count: &str) -> Result<()> {
    let count = if count.is_empty() { 1 } else { number(count, 1..=u32::MAX)? as usize };
    let analysis = player.hint(count, &|| controller.is_stopped())?;
    let (root, width) = (Root::of(player.game()), state.settings.width);
    let rows = joined(analysis.lines().map(|line| output::row(&analysis, line, root, width)), "\n");
    controller.say(if state.is_quiet() { rows } else { [HEADER, RULE, &rows, RULE].join("\n") });
    Ok(())
}

fn help(console: &mut Session<Console>, _: &str) -> Result<()> {
    let commands = joined(Console::COMMANDS.iter().map(Command::name), " ");
    let settings = PLAYER_SETTINGS.iter().map(Command::name);
    let settings = joined(settings.chain(CONSOLE_SETTINGS.iter().map(Command::name)), " ");
    console.reply(format!("Commands: a move such as f5, or {commands}\nSettings: {settings}"))
}
