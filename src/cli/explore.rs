//! `negaply games`: the games of collections that have a position or a player.

use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

use anyhow::{Result, bail, ensure};
use serde::Serialize;

use super::input::{GameInput, Progress, name_of};
use crate::engine::Variant;
use crate::formats::records::GameRecord;
use crate::game::{Action, Goal};
use crate::platform::text::shortened;
use crate::review::{Explorer, Results, Visit};

/// The characters of a name that the table has room for.
const NAME_WIDTH: usize = 24;

/// List the games that pass through a position in any orientation, or those of a player
///
/// The table ends with the count and the score of each next move. A bad game is named on stderr,
/// and the status is then 1.
#[derive(clap::Args)]
#[command(after_help = "Examples:
  negaply games WTH_2024.wtb WTH_2025.wtb --moves f5d6c3
  negaply games tinsley.pdn --moves '11-15 23-19' --player tinsley")]
pub(super) struct Arguments {
    /// Game files in any format that convert reads; - is stdin
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The moves that lead to the position, from the start or from --position
    #[arg(long)]
    moves: Option<String>,
    /// The position, as a board string or a FEN [default: the start]
    #[arg(long, allow_hyphen_values = true)]
    position: Option<String>,
    /// Part of a player's name, in any letter case
    #[arg(long, value_name = "NAME")]
    player: Option<String>,
    /// The game of every record that does not name its own
    #[arg(long)]
    game: Option<Variant>,
    /// Write one JSON object for each game instead of the table
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Row<'a> {
    number: u64,
    black: &'a str,
    white: &'a str,
    result: Option<String>,
    event: &'a str,
    date: &'a str,
    file: &'a str,
    /// The plies before the position.
    plies: Option<usize>,
    next: Option<String>,
}

pub(super) fn run(arguments: &Arguments) -> Result<()> {
    let mut explorers = arguments.explorers()?;
    let wanted = arguments.player.as_ref().map(|name| name.to_lowercase());
    let needs_position = arguments.moves.is_some() || arguments.position.is_some();
    let (mut out, mut found, mut failures) = (BufWriter::new(io::stdout().lock()), 0_u64, 0);
    for path in &arguments.files {
        let (mut input, file) =
            (GameInput::open(path, arguments.game, Progress::Bytes)?, name_of(path));
        if !arguments.json && arguments.files.len() > 1 {
            writeln!(out, "{file}")?;
        }
        while let Some((number, record)) = input.next()? {
            if wanted.as_ref().is_some_and(|name| !has_player(&record, name)) {
                continue;
            }
            let explorer = explorers.iter_mut().find(|it| it.variant == record.variant());
            let visit = explorer.and_then(|explorer| explorer.visit(&record));
            if visit.is_none() && needs_position {
                continue;
            }
            found += 1;
            let row = Row::of(number, &record, &file, visit.as_ref());
            let line = if arguments.json { serde_json::to_string(&row)? } else { row.text() };
            // The bar steps aside only when the buffer is written.
            if out.buffer().len() + line.len() < out.capacity() {
                writeln!(out, "{line}")?;
            } else {
                input.bar.suspend(|| writeln!(out, "{line}").and_then(|()| out.flush()))?;
            }
        }
        input.bar.finish_and_clear();
        out.flush()?;
        failures += u32::from(input.finish().is_err());
    }
    if !arguments.json {
        writeln!(out, "{found} game{}", if found == 1 { "" } else { "s" })?;
        explorers.iter().try_for_each(|explorer| write_next_moves(&mut out, explorer))?;
    }
    out.flush()?;
    ensure!(failures == 0, "the games named above were left out");
    Ok(())
}

impl Arguments {
    /// One for each game in which the position and the moves are legal.
    fn explorers(&self) -> Result<Vec<Explorer>> {
        let moves = Action::read_all(self.moves.as_deref().unwrap_or(""))?;
        let is_draughts = match (&self.position, moves.first()) {
            (Some(text), _) => Some(text.chars().find(|c| ":;".contains(*c)) == Some(':')),
            (None, first) => first.map(|action| matches!(action, Action::Travel { .. })),
        };
        let fits = |it: &Variant| match self.game {
            Some(game) => game == *it,
            None => is_draughts.is_none_or(|is_draughts| is_draughts == it.is_draughts()),
        };
        let (mut explorers, mut refusal) = (Vec::new(), None);
        for variant in Variant::ALL.into_iter().filter(fits) {
            let reach = || {
                let mut game = variant.game(Goal::Win);
                self.position.as_ref().map_or(Ok(()), |text| game.set_board(text))?;
                game.play(None, &moves)?;
                anyhow::Ok(Explorer::of(&*game))
            };
            match reach() {
                Ok(explorer) => explorers.push(explorer),
                Err(cause) => _ = refusal.get_or_insert((variant, cause)),
            }
        }
        match refusal {
            Some((variant, cause)) if explorers.is_empty() => bail!("in {variant}: {cause}"),
            _ => Ok(explorers),
        }
    }
}

fn has_player(record: &GameRecord, name: &str) -> bool {
    let names = &record.tags.names;
    [&names.black, &names.white].iter().any(|own| own.to_lowercase().contains(name))
}

impl<'a> Row<'a> {
    fn of(number: u64, record: &'a GameRecord, file: &'a str, visit: Option<&Visit>) -> Self {
        let tags = &record.tags;
        Self {
            number,
            black: &tags.names.black,
            white: &tags.names.white,
            result: record.decision().map(|decision| decision.to_string()),
            event: &tags.event,
            date: &tags.date,
            file,
            plies: visit.map(|visit| visit.plies),
            next: visit.and_then(|visit| visit.next).map(Action::to_string),
        }
    }

    fn text(&self) -> String {
        let [black, white] = [self.black, self.white].map(|name| shortened(name, NAME_WIDTH - 3));
        let (result, next) =
            (self.result.as_deref().unwrap_or("unfinished"), self.next.as_deref().unwrap_or(""));
        let Self { number, date, event, .. } = self;
        let mut line = format!(
            "{number:7}  {black:NAME_WIDTH$} {white:NAME_WIDTH$} {result:10}  {next:5}  {date} {event}"
        );
        line.truncate(line.trim_end().len());
        line
    }
}

fn write_next_moves(out: &mut impl Write, explorer: &Explorer) -> io::Result<()> {
    let moves = explorer.next_moves();
    if !moves.is_empty() {
        writeln!(
            out,
            "\nThe next moves in {}, with the results for {}:",
            explorer.variant, explorer.turn
        )?;
        writeln!(out, "move        games      won    drawn     lost   score")?;
    }
    for (action, results @ Results { games, wins, draws, losses }) in moves {
        let score = results.score().map_or(String::new(), |score| format!("{score:7.1}%"));
        writeln!(out, "{:8}{games:9}{wins:9}{draws:9}{losses:9}{score}", action.to_string())?;
    }
    Ok(())
}
