//! What can be typed during a game.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::console::say;
use super::game::{CurrentGame, Forfeit, Terminal};
use super::study;
use crate::engine::{Game, ReportedScore, Variant};
use crate::formats::records;
use crate::formats::records::{Format, numbered_moves};
use crate::game::{Action, Color, Goal, OutOfMoves};
use crate::platform::text::{file_and_number, joined, quoted};
use crate::player::{GameClock, Level};
use crate::protocol::command::{Command, described, find};
use crate::search::Limits;

/// The time for a hint, which is searched at full strength whatever the level.
const HINT_SECONDS: f64 = 0.5;
const GOES_ON: &str = "The game goes on.";
pub(super) const IS_OVER: &str = "The game is over. Type new for another.";

const COMMANDS: &[Command<Terminal>] = &[
    described("hint", "suggest a move", hint),
    described("scores", "show the score of every move", study::scores),
    described(
        "review [PAGE]",
        "go over the game, and perhaps write it as a web page",
        study::review,
    ),
    described("undo", "take your last move back", undo),
    described("redo", "play it again", redo),
    described("history", "list the moves so far", history),
    described("board", "show the board again", |terminal, _| redraw(terminal)),
    described("marks", "turn the marks for legal moves on or off", marks),
    described("level LEVEL", "random, easy, medium, hard, max, or a depth", level),
    described("skill N", "in place of a level: from 1 for a child to 20 for a master", skill),
    described("save FILE", "write the game to a file", save),
    described("load FILE [N]", "go on with a game from a file", load),
    described("resign", "give this game up", resign),
    described("new", "start again", new),
    described("rules", "explain how to play", explain),
    described("help", "list the commands", help),
    described("quit|exit|q", "leave", quit),
];

/// Runs a command or plays a move.
pub(super) fn run(terminal: &mut Terminal, line: &str) -> Result<()> {
    let (word, argument) = line.split_once(' ').unwrap_or((line, ""));
    match find(COMMANDS, word) {
        Some(command) => (command.run)(terminal, argument.trim()),
        None if line.is_empty() => Ok(()),
        None => play(terminal, line),
    }
}

fn quit(terminal: &mut Terminal, _: &str) -> Result<()> {
    ensure!(offer_to_save(terminal)? != Answer::Cancel, GOES_ON);
    terminal.has_quit = true;
    Ok(())
}

fn play(terminal: &mut Terminal, line: &str) -> Result<()> {
    let (is_draughts, legal) =
        (terminal.player.variant().is_draughts(), terminal.player.game().legal());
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
    let mover = terminal.mover().context(IS_OVER)?;
    terminal.player.play(Some(mover), &actions)?;
    terminal.current.clocks.press(mover);
    redraw(terminal)
}

#[expect(clippy::unnecessary_wraps, reason = "it is also a command")]
fn redraw(terminal: &mut Terminal) -> Result<()> {
    terminal.current.is_shown = false;
    Ok(())
}

fn hint(terminal: &mut Terminal, _: &str) -> Result<()> {
    terminal.mover().context(IS_OVER)?;
    let level = std::mem::replace(&mut terminal.player.level, Level::Max);
    let limits =
        terminal.player.limits_with(Limits::default(), Some(GameClock::per_move(HINT_SECONDS)));
    let analysis = terminal.player.search(limits.multi_pv(1), &terminal.interrupt(), &mut |_| {});
    terminal.player.level = level;
    let best = analysis?.best;
    let unit = terminal.player.variant().spec().unit;
    let outlook = match best.score {
        ReportedScore::Win(_) => "you can force a win".into(),
        ReportedScore::Loss(_) => "though you lose against perfect play".into(),
        ReportedScore::Draw => "which holds a draw".into(),
        ReportedScore::Lead(lead) if best.exact => {
            format!("which ends at {lead:+} {unit} with perfect play")
        }
        // Adding zero turns a rounded -0.0 into 0.0.
        ReportedScore::Lead(lead) => {
            format!("which is worth about {:+.1} {unit}", (lead * 10.0).round() / 10.0 + 0.0)
        }
    };
    terminal.current.is_helped = true;
    say(format!("Try {}, {outlook}.", best.mv))
}

fn undo(terminal: &mut Terminal, _: &str) -> Result<()> {
    if terminal.current.forfeit.take_if(|(_, how)| *how == Forfeit::Resignation).is_none() {
        return step(terminal, |game| game.undo(1), "take back");
    }
    go_on_with_help(terminal, None)
}

fn redo(terminal: &mut Terminal, _: &str) -> Result<()> {
    step(terminal, |game| game.redo(1), "play again")
}

/// Goes back or on to the next position in which a person chooses, or to the game's last.
fn step(
    terminal: &mut Terminal,
    ply: fn(&mut dyn Game) -> Result<(), OutOfMoves>,
    verb: &str,
) -> Result<()> {
    let (mover, before) = (terminal.mover(), terminal.player.game().plies());
    ensure!(terminal.current.forfeit.is_none(), IS_OVER);
    while terminal.player.change_game(ply).is_ok() && !terminal.is_up_to_a_person() {}
    let now = terminal.player.game().plies();
    if now == before || (now == 0 && !terminal.is_up_to_a_person()) {
        // Only the engine's first move was there, and it stays.
        terminal.player.change_game(|game| game.redo(before - now))?;
        bail!("There is no move to {verb}.");
    }
    go_on_with_help(terminal, mover)
}

/// Marks the game as played with help. `mover` pays for the time that has passed.
fn go_on_with_help(terminal: &mut Terminal, mover: Option<Color>) -> Result<()> {
    terminal.current.is_helped = true;
    terminal.current.clocks.stop(mover);
    redraw(terminal)
}

fn history(terminal: &mut Terminal, _: &str) -> Result<()> {
    let plies: Vec<_> = numbered_moves(&terminal.record()).collect();
    ensure!(!plies.is_empty(), "No move has been played yet.");
    say(joined(plies.chunks(8).map(|line| line.join(" ")), "\n"))
}

fn marks(terminal: &mut Terminal, argument: &str) -> Result<()> {
    terminal.settings.marks = match &*argument.to_ascii_lowercase() {
        "on" => true,
        "off" => false,
        _ => !terminal.settings.marks,
    };
    redraw(terminal)
}

fn level(terminal: &mut Terminal, argument: &str) -> Result<()> {
    if !argument.is_empty() {
        (terminal.player.level, terminal.player.skill) = (argument.parse()?, None);
        terminal.current.is_helped |= terminal.player.game().plies() > 1;
    }
    tell_strength(terminal)
}

fn skill(terminal: &mut Terminal, argument: &str) -> Result<()> {
    if !argument.is_empty() {
        (terminal.player.skill, terminal.player.level) = (Some(argument.parse()?), Level::Max);
        terminal.current.is_helped |= terminal.player.game().plies() > 1;
    }
    tell_strength(terminal)
}

fn tell_strength(terminal: &Terminal) -> Result<()> {
    match terminal.player.skill {
        Some(skill) => say(format!("The skill is {skill}.")),
        None => say(format!("The level is {}.", terminal.player.level)),
    }
}

fn save(terminal: &mut Terminal, argument: &str) -> Result<()> {
    ensure!(!argument.is_empty(), "Name a file, as in: save my-game");
    let mut path = typed_path(argument.trim_matches('"'));
    if path.extension().is_none() {
        path.set_extension(Format::usual_extension(terminal.player.variant()));
    }
    if path.exists() && terminal.current.saved_as.as_ref() != Some(&path) {
        let answer =
            terminal.console.ask(&format!("{} exists. Replace it? (y/n) ", path.display()))?;
        ensure!(answer.is_some_and(|it| it.starts_with(['y', 'Y'])), "The game was not saved.");
    }
    let remark = records::save(&path, &terminal.record())?;
    say(format!("Saved as {}. {remark}", path.display()).trim_end())?;
    (terminal.current.saved, terminal.current.saved_as) = (terminal.state(), Some(path));
    Ok(())
}

fn load(terminal: &mut Terminal, argument: &str) -> Result<()> {
    let named = file_and_number(argument).filter(|(name, _)| !name.is_empty());
    let (name, number) = named.context("Name a file, as in: load my-game")?;
    // The number may be part of the name.
    let variant = terminal.player.variant();
    let (path, number) = match saved_game(&typed_path(argument), variant) {
        whole if whole.exists() => (whole, None),
        _ => (saved_game(&typed_path(name), variant), number),
    };
    let record = records::load(&path, number.map_or(Ok(1), str::parse)?, variant)?;
    ensure!(offer_to_save(terminal)? == Answer::Leave, GOES_ON);
    record.tags.remarks.iter().try_for_each(|remark| say(format!("Note: {remark}.")))?;
    terminal.player.load(record);
    terminal.current = CurrentGame::of(&terminal.player);
    Ok(())
}

/// Expands a tilde, as no shell has done so.
pub(super) fn typed_path(name: &str) -> PathBuf {
    let in_home = name.strip_prefix("~/").and_then(|rest| Some(std::env::home_dir()?.join(rest)));
    in_home.unwrap_or_else(|| name.into())
}

/// The file of this name if it exists, or else the one that `save` would have made of it.
pub(crate) fn saved_game(name: &Path, likely: Variant) -> PathBuf {
    let games = std::iter::once(likely).chain(Variant::ALL);
    let mut completed = games.map(|game| name.with_added_extension(Format::usual_extension(game)));
    completed.find(|path| !name.exists() && path.exists()).unwrap_or_else(|| name.into())
}

fn resign(terminal: &mut Terminal, _: &str) -> Result<()> {
    terminal.forfeit(terminal.mover().context(IS_OVER)?, Forfeit::Resignation);
    Ok(())
}

fn new(terminal: &mut Terminal, _: &str) -> Result<()> {
    ensure!(offer_to_save(terminal)? == Answer::Leave, GOES_ON);
    let game = terminal.player.game();
    let (variant, goal, start) = (game.variant(), game.goal(), game.custom_start());
    terminal.player.new_game(variant, goal);
    start.map_or(Ok(()), |start| terminal.player.set_up(start))?;
    terminal.current = CurrentGame::of(&terminal.player);
    Ok(())
}

fn explain(terminal: &mut Terminal, _: &str) -> Result<()> {
    let game = terminal.player.game();
    let aim = match (game.variant().is_draughts(), game.goal()) {
        (false, Goal::Win) => "You win by having more discs at the end.",
        (false, Goal::Lose) => "This is the losing game: you win by having FEWER discs at the end.",
        (true, Goal::Win) => "You win by taking or blocking all of the other side's pieces.",
        (true, Goal::Lose) => {
            "This is the losing game: you win when YOU have no piece or no move left."
        }
    };
    say(format!("{aim}\n{}", game.variant().spec().rules))
}

fn help(_: &mut Terminal, _: &str) -> Result<()> {
    let row = |it: &Command<_>| {
        format!("  {:14} {}", it.usage.split('|').next().unwrap_or(""), it.summary)
    };
    let rows = joined(COMMANDS.iter().map(row), "\n");
    say(format!("Type a move, or:\n{rows}\nCtrl-C makes negaply move at once."))
}

#[derive(PartialEq)]
enum Answer {
    /// The game is saved, or is not wanted.
    Leave,
    Cancel,
    /// Ctrl-C, Ctrl-D or the end of a script.
    Silence,
}

/// Asks until the game is saved or the user declines.
fn offer_to_save(terminal: &mut Terminal) -> Result<Answer> {
    while terminal.player.game().plies() > 0 && terminal.current.saved != terminal.state() {
        let question = "Save this game? Name a file, press Enter not to, or type cancel: ";
        let Some(answer) = terminal.console.ask(question)? else { return Ok(Answer::Silence) };
        let name = match &*answer.to_ascii_lowercase() {
            "" | "n" | "no" | "q" | "quit" | "exit" => break,
            "cancel" => return Ok(Answer::Cancel),
            "y" | "yes" => terminal.player.variant().to_string(),
            _ => answer,
        };
        save(terminal, &name).or_else(|error| say(format!("{error:#}")))?;
    }
    Ok(Answer::Leave)
}
