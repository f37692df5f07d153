//! Edax's settings, each of which is a flag, a command, and a line of an option file.

use std::fs::File;
use std::num::IntErrorKind::{NegOverflow, PosOverflow};
use std::ops::RangeInclusive;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, bail};

use super::output::warn;
use crate::game::Color;
use crate::platform::lines::file_lines;
use crate::platform::text::{quoted, unquoted};
use crate::player::{Level, Player, TimeControl, read_duration};
use crate::protocol::command::{Command, command, find};
use crate::protocol::othello::{LEAST_CONFIDENCE, set_move_time};
use crate::search::{Limits, MAX_DEPTH, MAX_THREADS};

/// The settings that only the console and `-solve` heed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct ConsoleSettings {
    /// At 0 there are no boards, headings or rows of progress.
    pub(super) verbosity: i32,
    /// The least depth that gets a row of progress.
    pub(super) noise: i32,
    /// The most characters in a row.
    pub(super) width: usize,
    /// The sides that the engine moves for unasked.
    pub(super) sides: &'static [Color],
    pub(super) after_game: AfterGame,
    /// The games that are still to be played, with the present one.
    pub(super) repeat: i32,
    /// How the console announces a pass: `PA` as Edax 4.6 does, or `PS` as older versions do.
    pub(crate) pass: &'static str,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct AfterGame {
    pub(super) starts: bool,
    pub(super) swaps: bool,
    pub(super) quits: bool,
}

impl Default for ConsoleSettings {
    fn default() -> Self {
        let (width, after_game) = (usize::MAX, AfterGame::default());
        Self { verbosity: 1, noise: 0, width, sides: &[], after_game, repeat: 0, pass: "PA" }
    }
}

/// The engine's sides in modes 0 to 3.
pub(super) const MODES: [&[Color]; 4] =
    [&[Color::White], &[Color::Black], &[Color::Black, Color::White], &[]];
/// What the selectivities 0 to 5 mean.
const CONFIDENCES: [u8; 6] = [LEAST_CONFIDENCE, 87, 95, 98, 99, Limits::CERTAIN];

pub(in crate::protocol) const PLAYER_SETTINGS: &[Command<Player>] = &[
    command("level|l", |player, n| integer(n, 0..=60).map(|n| player.level = Level::edax(n))),
    command("depth|d", depth),
    command("selectivity", selectivity),
    command("game-time|t", game_time),
    command("move-time", set_move_time),
    command("n-tasks|n", |player, count| {
        player.set_option("threads", &integer(count, 1..=MAX_THREADS.into())?.to_string())
    }),
    command("hash-table-size|h", |it, bits| it.set_hash_bits(integer(bits, 0..=40)? as u32)),
    command("ponder", |it, on| it.set_option("ponder", if boolean(on)? { "on" } else { "off" })),
    command("book-usage", book_usage),
    command("book-randomness", |player, discs| {
        player.set_option("variety", &integer(discs, 0..=128)?.to_string())
    }),
];

pub(in crate::protocol) const CONSOLE_SETTINGS: &[Command<ConsoleSettings>] = &[
    command("mode|m", |it, n| integer(n, 0..=3).map(|n| it.sides = MODES[n as usize])),
    command("verbose", |it, n| integer(n, 0..=4).map(|n| it.verbosity = n)),
    command("noise", |it, n| integer(n, 0..=60).map(|n| it.noise = n)),
    command("width", |it, n| integer(n, 0..=i32::MAX).map(|n| it.width = n as usize)),
    command("auto-start", |it, on| boolean(on).map(|on| it.after_game.starts = on)),
    command("auto-swap", |it, on| boolean(on).map(|on| it.after_game.swaps = on)),
    command("auto-quit", |it, on| boolean(on).map(|on| it.after_game.quits = on)),
    command("repeat", |it, n| integer(n, 0..=i32::MAX).map(|n| it.repeat = n)),
];

/// Settings for Edax's own files, its game server and the inside of its search.
const IGNORED: &str = "eval-file book-file game-file search-log-file ui-log-file ggs-log-file \
    auto-store name echo alpha beta all-best speed nps probcut-d pv-debug pv-check pv-guess \
    inc-pvnode-sort-depth inc-cutnode-sort-depth inc-allnode-sort-depth \
    ggs-host ggs-login ggs-password ggs-port ggs-open";
/// The same without a value.
const IGNORED_SWITCHES: &str = "info cpu debug-cassio follow-cassio";

#[derive(Clone, Copy)]
pub(crate) enum Setting {
    Player(&'static Command<Player>),
    Console(&'static Command<ConsoleSettings>),
    /// `q` or `vv`.
    Verbosity(i32),
    OptionFile,
    Ignored,
    IgnoredSwitch,
}

impl Setting {
    /// The setting with this name, after any number of dashes.
    pub(crate) fn named(name: &str) -> Option<Self> {
        let name = &*name.trim_start_matches('-').to_ascii_lowercase();
        let is_among = |names: &str| names.split(' ').any(|one| one == name);
        match name {
            "q" => Some(Self::Verbosity(0)),
            "vv" => Some(Self::Verbosity(2)),
            "option-file" | "o" => Some(Self::OptionFile),
            _ if is_among(IGNORED) => Some(Self::Ignored),
            _ if is_among(IGNORED_SWITCHES) => Some(Self::IgnoredSwitch),
            _ => find(PLAYER_SETTINGS, name)
                .map(Self::Player)
                .or(find(CONSOLE_SETTINGS, name).map(Self::Console)),
        }
    }

    pub(crate) fn takes_value(self) -> bool {
        !matches!(self, Self::Verbosity(_) | Self::IgnoredSwitch)
    }

    /// Whether a script that gives it as a flag can only want the console. `verbose` is also given
    /// with the other protocols.
    pub(crate) fn implies_console(self) -> bool {
        match self {
            Self::Console(setting) => setting.name() != "verbose",
            other => matches!(other, Self::Verbosity(_)),
        }
    }

    pub(crate) fn apply(
        self,
        value: &str,
        player: &mut Player,
        console: &mut ConsoleSettings,
    ) -> Result<()> {
        let failure = |name| format!("cannot set {name}");
        match self {
            Self::Player(it) => (it.run)(player, value).with_context(|| failure(it.name()))?,
            Self::Console(it) => (it.run)(console, value).with_context(|| failure(it.name()))?,
            Self::Verbosity(verbosity) => console.verbosity = verbosity,
            Self::OptionFile => read_option_file(Path::new(unquoted(value)), player, console),
            Self::Ignored | Self::IgnoredSwitch => {}
        }
        Ok(())
    }
}

/// The name and the value in `level 4`, `level = 4` or `set level 4`.
pub(super) fn name_and_value(line: &str) -> (&str, &str) {
    fn split(text: &str) -> (&str, &str) {
        let (name, rest) = text.split_at(text.find([' ', '=']).unwrap_or(text.len()));
        (name, rest.trim_start().trim_start_matches('=').trim_start())
    }
    match split(line) {
        (name, rest) if name.eq_ignore_ascii_case("set") && !rest.is_empty() => split(rest),
        plain => plain,
    }
}

/// As in Edax, a missing file and an unknown line are no errors. A file that names another is not
/// followed, since it may name itself.
fn read_option_file(path: &Path, player: &mut Player, console: &mut ConsoleSettings) {
    let Some(file) = path.is_file().then(|| File::open(path).ok()).flatten() else { return };
    for line in file_lines(file).map_while(Result::ok) {
        let (name, value) = name_and_value(&line.text);
        let value = value.split(' ').next().unwrap_or(value);
        if let Some(setting) = Setting::named(name).filter(|it| !matches!(it, Setting::OptionFile))
            && let Err(cause) = setting.apply(value, player, console)
        {
            warn(&cause.context(path.display().to_string()));
        }
    }
}

/// As in Edax, a number outside the range becomes the nearest one inside, and a fraction is cut off.
fn integer(text: &str, range: RangeInclusive<i32>) -> Result<i32> {
    let whole = text.split(['.', ',', ' ']).next().unwrap_or(text);
    let number = match whole.parse::<i32>() {
        Ok(number) => number,
        Err(error) if *error.kind() == PosOverflow => i32::MAX,
        Err(error) if *error.kind() == NegOverflow => i32::MIN,
        Err(_) => bail!("{} is not a number", quoted(text)),
    };
    Ok(number.clamp(*range.start(), *range.end()))
}

fn boolean(text: &str) -> Result<bool> {
    match &*text.to_ascii_lowercase() {
        "on" | "true" | "yes" | "1" => Ok(true),
        "off" | "false" | "no" | "0" => Ok(false),
        _ => bail!("it takes on or off"),
    }
}

/// A negative depth leaves the depth to the level.
fn depth(player: &mut Player, plies: &str) -> Result<()> {
    if let plies @ 0.. = integer(plies, -1..=MAX_DEPTH)? {
        player.level = Level::Plies(plies.max(1));
    }
    Ok(())
}

/// A negative selectivity leaves it to the level.
fn selectivity(player: &mut Player, index: &str) -> Result<()> {
    player.confidence = usize::try_from(integer(index, -1..=5)?).ok().map(|it| CONFIDENCES[it]);
    Ok(())
}

fn game_time(player: &mut Player, time: &str) -> Result<()> {
    let base = read_duration(time)?;
    player.set_time_control(TimeControl::PerGame { base, increment: Duration::ZERO });
    Ok(())
}

/// `on` keeps a file that was set as the book.
fn book_usage(player: &mut Player, value: &str) -> Result<()> {
    match boolean(value)? {
        false => player.set_option("book", "off"),
        true if player.option("book")? == "off" => player.set_option("book", "on"),
        true => Ok(()),
    }
}
