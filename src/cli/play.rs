//! `negaply play`: a game in the terminal.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::{ValueEnum, value_parser};

use super::values::{assignment, mebibytes, thread_count};
use crate::engine::Variant;
use crate::formats::records;
use crate::game::{Color, Goal, Setup};
use crate::platform::signals::exit_with_reader;
use crate::player::{Level, NamedLevel, Player, Skill, TimeControl};
use crate::terminal::{self, PlaySettings, saved_game};

/// Play a game in the terminal, against the engine or between two people
#[derive(clap::Args)]
#[command(after_help = "Examples:
  negaply play
  negaply play --game checkers --level easy --color white
  negaply play --skill 5
  negaply play --game international --two-players --time 10:00+5")]
pub(super) struct Arguments {
    #[arg(long, help = Variant::names(), default_value = "othello")]
    game: Variant,
    /// Play to lose: the fewer discs win, or the side without a move
    #[arg(long)]
    losing: bool,
    /// random, easy, medium, hard or max; beginner, intermediate or advanced; or a depth in plies
    /// [default: medium]
    #[arg(long)]
    level: Option<Level>,
    /// In place of a level: from 1, which a child can beat, to 20, a master
    #[arg(long, value_name = "N", conflicts_with = "level")]
    skill: Option<Skill>,
    /// Your side, black or white [default: the one that the rules let start]
    #[arg(long, visible_alias = "colour", value_parser = color)]
    color: Option<Color>,
    /// Two people play each other
    #[arg(long, conflicts_with_all = ["color", "level", "skill"])]
    two_players: bool,
    /// Who moves first, whatever the rules say
    #[arg(long, value_name = "WHO", ignore_case = true)]
    first: Option<First>,
    /// A clock for each side, such as 5:00+3; a plain number is the engine's seconds for a move
    #[arg(long, visible_alias = "clock", value_name = "CONTROL", default_value = "off")]
    time: TimeControl,
    /// Whether legal moves are marked [default: on, but off at the level hard]
    #[arg(long, value_name = "on|off", value_parser = clap::builder::BoolishValueParser::new(), hide_possible_values = true)]
    marks: Option<bool>,
    /// Go on with a game of this file
    #[arg(long, value_name = "FILE", conflicts_with_all = ["losing", "first"])]
    load: Option<PathBuf>,
    /// Which game of that file
    #[arg(long, default_value_t = 1, value_name = "N", requires = "load", value_parser = value_parser!(u64).range(1..))]
    number: u64,
    /// Go on after only so many of its plies
    #[arg(long, value_name = "N", requires = "load")]
    plies: Option<usize>,
    /// Start from this board string or FEN
    #[arg(long, allow_hyphen_values = true, conflicts_with_all = ["load", "first"])]
    position: Option<String>,
    /// The threads of a search
    #[arg(long, value_name = "N", value_parser = thread_count())]
    threads: Option<u16>,
    /// The size of the transposition table
    #[arg(long, value_name = "MIB", value_parser = mebibytes())]
    hash: Option<u32>,
    /// An option of the engine, such as seed=1 or threads=2; may be repeated
    #[arg(long, value_name = "NAME=VALUE", value_parser = assignment)]
    set: Vec<(String, String)>,
}

#[derive(Clone, Copy, ValueEnum)]
enum First {
    Black,
    White,
    #[value(alias = "you", alias = "human")]
    Me,
    #[value(alias = "computer")]
    Engine,
}

fn color(name: &str) -> Result<Color> {
    Color::from_name(name).context("write black or white")
}

pub(super) fn run(arguments: &Arguments) -> Result<()> {
    let is_canadian = matches!(arguments.time, TimeControl::Canadian { .. });
    ensure!(!is_canadian, "play keeps no Canadian time: give a control such as 40/120");
    let mut player = Player::new()?;
    player.new_game(arguments.game, Goal::losing_if(arguments.losing));
    if let Some(path) = &arguments.load {
        let path = saved_game(path, arguments.game);
        player.load(records::load(&path, arguments.number, arguments.game)?);
        player.rewind(arguments.plies.unwrap_or(usize::MAX));
    }
    if let Some(position) = &arguments.position {
        player.set_board(position).with_context(|| format!("in {}", arguments.game))?;
    }
    for (name, value) in [("threads", arguments.threads.map(u32::from)), ("hash", arguments.hash)] {
        value.map_or(Ok(()), |value| player.set_option(name, &value.to_string()))?;
    }
    for (name, value) in &arguments.set {
        player.set_option(name, value)?;
    }
    player.skill = arguments.skill.or(player.skill);
    let usual = player.skill.map_or(Level::Named(NamedLevel::Medium), |_| Level::Max);
    player.level = arguments.level.unwrap_or(usual);
    player.set_time_control(arguments.time);

    let usual = player.game().turn();
    let (person, first) = match (arguments.first, arguments.color) {
        (None, color) => (color.unwrap_or(usual), usual),
        (Some(First::Black), color) => (color.unwrap_or(usual), Color::Black),
        (Some(First::White), color) => (color.unwrap_or(usual), Color::White),
        (Some(First::Me), color) => (color.unwrap_or(usual), color.unwrap_or(usual)),
        (Some(First::Engine), color) => (color.unwrap_or(!usual), color.map_or(usual, |it| !it)),
    };
    if first != usual {
        player.set_up(Setup { turn: first, ..arguments.game.start() })?;
    }
    let marks = arguments.marks.unwrap_or(player.level != Level::Named(NamedLevel::Hard));
    let settings = PlaySettings { person: (!arguments.two_players).then_some(person), marks };
    exit_with_reader()?;
    terminal::play(player, settings)
}
