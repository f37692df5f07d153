//! What can be typed during a game.

use std::ops::ControlFlow::{self, Break, Continue};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::table::{Forfeit, Sitting, Table};
use crate::engine::{Game, ReportedScore, Variant};
use crate::formats::records::{self, Format, numbered_moves};
use crate::game::{Action, Color, Goal, OutOfMoves};
use crate::platform::text::{file_and_number, joined, quoted};
use crate::player::{GameClock, Level};
use crate::search::Limits;

/// A hint is as good as so many seconds make it, whatever the level.
const HINT_SECONDS: f64 = 0.5;
const IS_OVER: &str = "The game is over. Type new for another.";

/// The usage, what it does, and the command.
type Command = (&'static str, &'static str, fn(&mut Table, &str) -> Result<()>);

const COMMANDS: &[Command] = &[
    ("hint", "suggest a move", hint),
    ("undo", "take your last move back", undo),
    ("redo", "play it again", |table, _| step(table, |game| game.redo(1), "play again")),
    ("history", "list the moves so far", history),
    ("board", "show the board again", |table, _| redraw(table)),
    ("marks", "turn the marks for legal moves on or off", marks),
    ("level LEVEL", "random, easy, medium, hard, max, or a depth", level),
    ("save FILE", "write the game to a file", save),
    ("load FILE [N]", "go on with a game from a file", load),
    ("resign", "give this game up", resign),
    ("new", "start again", new),
    ("rules", "explain how to play", explain),
    ("help", "list the commands", help),
];

/// Runs a command or plays a move. It breaks when the user leaves.
pub(super) fn run(table: &mut Table, line: &str) -> Result<ControlFlow<()>> {
    let (word, argument) = line.split_once(' ').unwrap_or((line, ""));
    let word = word.to_ascii_lowercase();
    match COMMANDS.iter().find(|(usage, ..)| usage.split(' ').next() == Some(&word)) {
        Some((.., command)) => command(table, argument.trim())?,
        None if matches!(&*word, "quit" | "exit" | "q") => {
            ensure!(offer_to_save(table)? != Answer::Cancel, GOES_ON);
            return Ok(Break(()));
        }
        None if line.is_empty() => {}
        None => play(table, line)?,
    }
    Ok(Continue(()))
}

fn play(table: &mut Table, line: &str) -> Result<()> {
    let (is_draughts, legal) = (table.player.variant().is_draughts(), table.player.game().legal());
    // People type `11 15` as readily as `11-15`, and `f 5` as `f5`.
    let spellings =
        [line.into(), joined(line.split_whitespace(), if is_draughts { "-" } else { "" })];
    let Some(actions) = spellings.iter().find_map(|text: &String| Action::read_all(text).ok())
    else {
        let example =
            legal.first().map_or(String::new(), |action| format!(" A move looks like {action}."));
        bail!("{} is no move and no command.{example} Type help for the commands.", quoted(line));
    };
    ensure!(actions.len() == 1, "Type one move at a time.");
    let mover = table.mover().context(IS_OVER)?;
    table.player.play(Some(mover), &actions)?;
    table.sitting.clocks.press(mover);
    redraw(table)
}

#[expect(clippy::unnecessary_wraps, reason = "it is also a command")]
fn redraw(table: &mut Table) -> Result<()> {
    table.sitting.is_shown = false;
    Ok(())
}

fn hint(table: &mut Table, _: &str) -> Result<()> {
    table.mover().context(IS_OVER)?;
    let level = std::mem::replace(&mut table.player.level, Level::Max);
    let limits =
        table.player.limits_with(Limits::default(), Some(GameClock::per_move(HINT_SECONDS)));
    let analysis = table.player.search(limits.multi_pv(1), &table.interrupt(), &mut |_| {});
    table.player.level = level;
    let best = analysis?.best;
    let unit = table.player.variant().spec().unit;
    let outlook = match best.score {
        ReportedScore::Win(_) => "you can force a win".into(),
        ReportedScore::Loss(_) => "though you lose against perfect play".into(),
        ReportedScore::Draw => "which holds a draw".into(),
        ReportedScore::Lead(lead) if best.exact => {
            format!("which ends at {lead:+} {unit} with perfect play")
        }
        ReportedScore::Lead(lead) => format!("which is worth about {lead:+.1} {unit}"),
    };
    table.sitting.is_helped = true;
    Ok(table.console.say(format!("Try {}, {outlook}.", best.mv))?)
}

fn undo(table: &mut Table, _: &str) -> Result<()> {
    if table.sitting.forfeit.take_if(|(_, how)| *how == Forfeit::Resignation).is_none() {
        return step(table, |game| game.undo(1), "take back");
    }
    go_on_with_help(table, None)
}

/// Goes back or on to the next position in which a person chooses, or to the game's last.
fn step(
    table: &mut Table,
    ply: fn(&mut dyn Game) -> Result<(), OutOfMoves>,
    verb: &str,
) -> Result<()> {
    let (mover, before) = (table.mover(), table.player.game().plies());
    ensure!(table.sitting.forfeit.is_none(), IS_OVER);
    while table.player.change_game(ply).is_ok() && !table.is_up_to_a_person() {}
    let now = table.player.game().plies();
    if now == before || (now == 0 && !table.is_up_to_a_person()) {
        // Only the engine's first move was there, and it stays.
        table.player.change_game(|game| game.redo(before - now))?;
        bail!("There is no move to {verb}.");
    }
    go_on_with_help(table, mover)
}

/// `mover` pays for the time that has passed.
fn go_on_with_help(table: &mut Table, mover: Option<Color>) -> Result<()> {
    table.sitting.is_helped = true;
    table.sitting.clocks.stop(mover);
    redraw(table)
}

fn history(table: &mut Table, _: &str) -> Result<()> {
    let plies: Vec<_> = numbered_moves(&table.record()).collect();
    ensure!(!plies.is_empty(), "No move has been played yet.");
    Ok(table.console.say(joined(plies.chunks(8).map(|line| line.join(" ")), "\n"))?)
}

fn marks(table: &mut Table, argument: &str) -> Result<()> {
    table.seating.marks = match &*argument.to_ascii_lowercase() {
        "on" => true,
        "off" => false,
        _ => !table.seating.marks,
    };
    redraw(table)
}

fn level(table: &mut Table, argument: &str) -> Result<()> {
    if !argument.is_empty() {
        table.player.level = argument.parse()?;
        table.sitting.is_helped |= table.player.game().plies() > 1;
    }
    Ok(table.console.say(format!("The level is {}.", table.player.level))?)
}

fn save(table: &mut Table, argument: &str) -> Result<()> {
    ensure!(!argument.is_empty(), "Name a file, as in: save my-game");
    let mut path = typed_path(argument.trim_matches('"'));
    if path.extension().is_none() {
        path.set_extension(Format::usual_extension(table.player.variant()));
    }
    if path.exists() && table.sitting.saved_as.as_ref() != Some(&path) {
        let answer =
            table.console.ask(&format!("{} exists. Replace it? (y/n) ", path.display()))?;
        ensure!(answer.is_some_and(|it| it.starts_with(['y', 'Y'])), "The game was not saved.");
    }
    records::save(&path, &table.record())?;
    table.console.say(format!("Saved as {}.", path.display()))?;
    table.note_saved(path);
    Ok(())
}

fn load(table: &mut Table, argument: &str) -> Result<()> {
    let named = file_and_number(argument).filter(|(name, _)| !name.is_empty());
    let (name, number) = named.context("Name a file, as in: load my-game")?;
    // The number may be part of the name.
    let variant = table.player.variant();
    let (path, number) = match saved_game(&typed_path(argument), variant) {
        whole if whole.exists() => (whole, None),
        _ => (saved_game(&typed_path(name), variant), number),
    };
    let record = records::load(&path, number.map_or(Ok(1), str::parse)?, variant)?;
    leave_game(table)?;
    table.player.load(record);
    table.sitting = Sitting::of(&table.player);
    Ok(())
}

/// No shell has been there to expand a tilde.
fn typed_path(name: &str) -> PathBuf {
    let in_home = name.strip_prefix("~/").and_then(|rest| Some(std::env::home_dir()?.join(rest)));
    in_home.unwrap_or_else(|| name.into())
}

/// The file that `save` would have made of this name, unless the name is that of a file as it stands.
pub(crate) fn saved_game(name: &Path, likely: Variant) -> PathBuf {
    let games = std::iter::once(likely).chain(Variant::ALL);
    let mut completed = games.map(|game| name.with_added_extension(Format::usual_extension(game)));
    completed.find(|path| !name.exists() && path.exists()).unwrap_or_else(|| name.into())
}

fn resign(table: &mut Table, _: &str) -> Result<()> {
    table.forfeit(table.mover().context(IS_OVER)?, Forfeit::Resignation);
    Ok(())
}

fn new(table: &mut Table, _: &str) -> Result<()> {
    leave_game(table)?;
    let game = table.player.game();
    let (variant, goal, start) = (game.variant(), game.goal(), game.custom_start());
    table.player.new_game(variant, goal);
    start.map_or(Ok(()), |start| table.player.set_up(start))?;
    table.sitting = Sitting::of(&table.player);
    Ok(())
}

fn explain(table: &mut Table, _: &str) -> Result<()> {
    let game = table.player.game();
    let aim = match (game.variant().is_draughts(), game.goal()) {
        (false, Goal::Win) => "You win by having more discs at the end.",
        (false, Goal::Lose) => "This is the losing game: you win by having FEWER discs at the end.",
        (true, Goal::Win) => "You win by taking or blocking all of the other side's pieces.",
        (true, Goal::Lose) => {
            "This is the losing game: you win when YOU have no piece or no move left."
        }
    };
    Ok(table.console.say(format!("{aim}\n{}", game.variant().spec().rules))?)
}

fn help(table: &mut Table, _: &str) -> Result<()> {
    let rows =
        COMMANDS.iter().map(|&(usage, meaning, _)| (usage, meaning)).chain([("quit", "leave")]);
    let rows = joined(rows.map(|(usage, meaning)| format!("  {usage:14} {meaning}")), "\n");
    Ok(table
        .console
        .say(format!("Type a move, or:\n{rows}\nCtrl-C makes negaply move at once."))?)
}

#[derive(PartialEq)]
enum Answer {
    /// The game is saved, or is not wanted.
    Leave,
    Cancel,
    /// Ctrl-C, Ctrl-D or the end of a script.
    Silence,
}

const GOES_ON: &str = "The game goes on.";

/// Fails unless the user is willing to give this game up for another.
fn leave_game(table: &mut Table) -> Result<()> {
    ensure!(offer_to_save(table)? == Answer::Leave, GOES_ON);
    Ok(())
}

/// Asks until the game is saved or the user declines.
fn offer_to_save(table: &mut Table) -> Result<Answer> {
    while table.is_unsaved() {
        let question = "Save this game? Name a file, press Enter not to, or type cancel: ";
        let Some(answer) = table.console.ask(question)? else { return Ok(Answer::Silence) };
        let name = match &*answer.to_ascii_lowercase() {
            "" | "n" | "no" | "q" | "quit" | "exit" => break,
            "cancel" => return Ok(Answer::Cancel),
            "y" | "yes" => table.player.variant().to_string(),
            _ => answer,
        };
        save(table, &name).or_else(|error| table.console.say(format!("{error:#}")))?;
    }
    Ok(Answer::Leave)
}
