//! `negaply match`: engines play each other, and the results are rated.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use clap::value_parser;
use rand::RngExt;

use super::progress::{print_either, progress_bar, warn};
use crate::arena::{
    Arena, EngineSpec, GameFile, GameResult, Journal, JournalContents, OpeningList, Sprt,
    Standings, Timeouts, Tournament,
};
use crate::engine::Variant;
use crate::game::random::generator;
use crate::platform::files;
use crate::platform::shard::Shard;
use crate::platform::signals::catch_interrupts;
use crate::player::{TimeControl, read_duration};

/// Play a match or a tournament between engines, and rate them
///
/// Each opening is played with both colours. A crash, a stall or an illegal move loses that game,
/// and the engine is restarted. Ctrl-C prints the standing.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
#[expect(clippy::struct_excessive_bools, reason = "they are the flags of a command line")]
pub(super) struct Arguments {
    #[arg(long, help = Variant::names(), required_unless_present = "merge")]
    game: Option<Variant>,

    /// Turn the goal round
    #[arg(long)]
    losing: bool,

    /// An engine, as key=value words with double quotes round spaces: name, cmd (left out: this
    /// program), dir, protocol (native, gtp, nboard, hub, or dxp with address or listen), level,
    /// time, nodes, set.OPTION
    #[arg(long = "engine", value_name = "SPEC", required_unless_present = "merge")]
    engines: Vec<EngineSpec>,

    /// Pair only the first engine with the others, instead of each with each
    #[arg(long)]
    gauntlet: bool,

    /// The games of each pairing
    #[arg(long, value_name = "N", required_unless_present = "merge")]
    games: Option<u64>,

    /// For engines without their own: 0.5 a move, 60+1 a game, or 40/120 for moves in a period
    #[arg(long, value_name = "CONTROL", default_value = "off")]
    time: TimeControl,

    /// How far a move may overrun its time
    #[arg(long, value_name = "SECONDS", default_value = "0", value_parser = read_duration)]
    margin: Duration,

    /// The longest wait that no clock covers [default: 30 for set-up, 300 for a move]
    #[arg(long, value_name = "SECONDS", value_parser = read_duration)]
    stall: Option<Duration>,

    /// Games or positions, in any format that convert reads [default: made from the seed]
    #[arg(long, value_name = "FILE")]
    openings: Option<PathBuf>,

    /// Fixes the openings and the engines' choices [default: random, but 0 for shards]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,

    /// The games to play at the same time
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u16).range(1..=1024))]
    concurrency: u16,

    /// Stop once it is clear whether the first engine leads by ELO0 or by ELO1. The error rates
    /// ALPHA and BETA may follow, and are 0.05 if not
    #[arg(long, value_name = "ELO0,ELO1", allow_hyphen_values = true)]
    sprt: Option<Sprt>,

    /// Play only part I of N
    #[arg(long, value_name = "I/N", default_value = "1/1")]
    shard: Shard,

    /// Append each finished game to this file of JSON lines
    #[arg(long, value_name = "FILE")]
    journal: Option<PathBuf>,

    /// Go on from the games in the journal, if there are any
    #[arg(long, requires = "journal")]
    resume: bool,

    /// Append each game to this .txt, .ggf, .sgf, .pgn or .pdn file
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,

    /// Play nothing, and report on the journals of a match's shards
    #[arg(long, value_name = "JOURNAL", num_args = 1.., conflicts_with_all = [
        "game", "losing", "engines", "gauntlet", "games", "time", "margin", "stall", "openings",
        "seed", "concurrency", "shard", "journal", "resume",
    ])]
    merge: Vec<PathBuf>,

    /// Write one JSON object a line: each game, then the standing
    #[arg(long)]
    json: bool,
}

const EXAMPLES: &str = r#"Examples:
  negaply match --game checkers --engine level=6 --engine level=4 --games 100
  negaply match --game othello --engine name=new --engine "name=old cmd=./negaply-old" \
      --time 1+0.01 --games 20000 --sprt 0,10 --concurrency 4 --journal test.jsonl --resume
  negaply match --game othello --engine level=6 --engine 'protocol=gtp cmd="gtp-rhino -l 2"' --games 20
  negaply match --merge shard1.jsonl shard2.jsonl"#;

pub(super) fn run(arguments: &Arguments) -> Result<()> {
    if let Some(out) = &arguments.out {
        GameFile::check_name(out, arguments.game)?;
        let mut others =
            arguments.journal.iter().chain(&arguments.openings).chain(&arguments.merge);
        ensure!(!others.any(|other| files::is_same(out, other)), "--out needs a file of its own");
    }
    match arguments.game.zip(arguments.games) {
        Some((game, games)) => play(arguments, game, games),
        None => merge(arguments),
    }
}

fn play(arguments: &Arguments, game: Variant, games: u64) -> Result<()> {
    let list =
        arguments.openings.as_deref().map(|path| OpeningList::read(path, game)).transpose()?;
    let earlier =
        arguments.journal.as_deref().map(Journal::inspect).transpose()?.unwrap_or_default();
    let plan = arguments.plan(game, games, list.as_ref(), earlier.plan.as_ref())?;
    list.iter().flat_map(|list| &list.remarks).for_each(warn);
    if let Some(count) = list.as_ref().map(OpeningList::count).filter(|count| count * 2 < games) {
        warn(format_args!(
            "the openings last for {} games and are then used again; games that repeat make the \
             interval too narrow",
            count * 2
        ));
    }

    // The engines come first, so that a match that cannot start leaves no files.
    let timeouts = Timeouts { margin: arguments.margin, stall: arguments.stall };
    let arena =
        Arena::open(&plan, list, timeouts, arguments.concurrency.into(), catch_interrupts()?)?;
    let start_journal = |path| Journal::start(path, &plan, &earlier);
    let mut journal = arguments.journal.as_deref().map(start_journal).transpose()?;
    let mut game_file = arguments.open_game_file(&plan, &earlier.entries)?;

    let (mut standings, length) = (Standings::new(&plan, &earlier.entries), plan.length());
    let mut played = Ok(());
    if !standings.is_decided() {
        let bar = progress_bar(length)?.with_position(standings.games);
        bar.reset_eta();
        played = arena.run(&earlier.entries, |entry| {
            journal.as_mut().map_or(Ok(()), |journal| journal.append(entry))?;
            standings.add(entry);
            game_file.as_mut().map_or(Ok(()), |file| file.append(entry))?;
            let object = serde_json::to_string(entry)?;
            bar.suspend(|| print_either(arguments.json, &object, entry))?;
            bar.set_message(standings.running_score());
            bar.inc(1);
            Ok(standings.is_decided())
        });
        bar.finish_and_clear();
    }
    let reported = print_either(arguments.json, &standings.json(), &standings);
    played.and(reported)?;
    let advice = if journal.is_some() { "; --resume goes on from the journal" } else { "" };
    ensure!(standings.is_decided() || standings.games >= length, "interrupted{advice}");
    Ok(())
}

fn merge(arguments: &Arguments) -> Result<()> {
    let (mut plan, entries) = JournalContents::merge(&arguments.merge)?;
    plan.sprt = arguments.sprt.or(plan.sprt);
    plan.check()?;
    arguments.open_game_file(&plan, &entries)?;
    let standings = Standings::new(&plan, &entries);
    print_either(arguments.json, &standings.json(), &standings)
}

impl Arguments {
    /// The plan that the arguments describe, which must go on from any `earlier` one in the journal.
    fn plan(
        &self,
        game: Variant,
        games: u64,
        list: Option<&OpeningList>,
        earlier: Option<&Tournament>,
    ) -> Result<Tournament> {
        let mut plan = Tournament {
            game,
            losing: self.losing,
            engines: EngineSpec::complete(&self.engines, self.time)?,
            gauntlet: self.gauntlet,
            openings: list.map(OpeningList::fingerprint),
            seed: 0,
            shard: self.shard,
            games,
            sprt: self.sprt,
            has_separate_openings: earlier.is_some_and(|earlier| earlier.has_separate_openings),
        };
        match self.seed.or(earlier.map(|earlier| earlier.seed)) {
            Some(seed) => plan.seed = seed,
            // Shards must agree on the seed without talking to each other.
            None if plan.is_sharded() => {}
            // Short enough to type, and for every reader of JSON to keep exactly.
            None => plan.seed = generator(None).random::<u32>().into(),
        }
        plan.check()?;
        if let Some((earlier, path)) = earlier.zip(self.journal.as_deref()) {
            let name = path.display();
            ensure!(self.resume, "the journal {name} exists: add --resume, or name another file");
            earlier
                .require_same_match(&plan)
                .with_context(|| format!("the journal {name} is from another match"))?;
            let shard = earlier.shard;
            ensure!(shard == plan.shard, "the journal {name} is of shard {shard}");
            ensure!(earlier.games <= games, "the journal {name} is of {} games", earlier.games);
        }
        Ok(plan)
    }

    fn open_game_file<'a>(
        &self,
        plan: &'a Tournament,
        played: &[GameResult],
    ) -> Result<Option<GameFile<'a>>> {
        let Some(path) = &self.out else { return Ok(None) };
        let file = GameFile::open(path, plan, played)?;
        if let Some(backup) = &file.backup {
            let (path, backup) = (path.display(), backup.display());
            warn(format_args!("{path} did not agree with the journal; it was saved as {backup}"));
        }
        Ok(Some(file))
    }
}
