//! Hub 2, the protocol of the draughts GUI of that name and of the Python draughts libraries.

mod arguments;
mod level;
mod params;

use std::io;
use std::sync::Arc;

use anyhow::{Context, Error, Result, bail, ensure};

use self::arguments::required;
use self::level::Level;
use self::params::Params;
use super::arguments::first_word;
use super::command::{Command, command, find};
use super::dialect::{NAME, VERSION};
use super::inbox::{Inbox, Priority};
use super::session::{Adapter, Controller, Effect, Session, explained};
use crate::engine::{Analysis, ReportedScore};
use crate::formats::hub::spell;
use crate::formats::{hub, words};
use crate::game::Action;
use crate::platform::stdout::{await_reader, has_unread};
use crate::platform::text::{joined, quoted};
use crate::player::Player;

#[derive(Default)]
pub(super) struct Hub {
    /// Whether each line is held back until the one before it has been read. py-draughts polls the
    /// pipe but reads through a buffer, so it overlooks a line that arrives together with another.
    paced: bool,
    params: Params,
    level: Level,
    /// Whether a search has used `level`, so that the next `level` line starts afresh.
    is_level_used: bool,
    /// The `done` line of a `go ponder`, which waits to see whether the guess was right.
    pondered: Option<String>,
}

pub(super) fn serve(mut player: Player, inbox: Arc<Inbox>, paced: bool) -> io::Result<()> {
    if !player.variant().is_draughts()
        && let Some(&(_, variant, _)) = hub::variants().first()
    {
        player.new_game(variant, player.game().goal());
    }
    Session::serve(player, inbox, Hub { paced, ..Hub::default() })
}

impl Adapter for Hub {
    const COMMANDS: &[Command<Session<Self>>] = &[
        command("hub", declare),
        command("set-param", set_param),
        command("init", init),
        command("new-game", new_game),
        command("pos", position),
        command("level", level),
        command("go", go),
        command("ponder-hit", ponder_hit),
        command("stop", Session::accept),
        command("ping", |hub, _| hub.send("pong")),
        command("quit", Session::quit),
    ];

    fn priority(name: &str) -> Priority {
        match name {
            "stop" => Priority::Interrupt,
            "ping" => Priority::Overtake,
            _ if find(Self::COMMANDS, name).is_some() => Priority::Queue,
            _ => Priority::Ignore,
        }
    }

    fn effect(name: &str, _: &str) -> Effect {
        match name {
            "pos" => Effect::SetsPosition,
            "go" => Effect::Searches,
            _ => Effect::None,
        }
    }

    fn refuse(hub: &mut Session<Self>, line: &str, cause: &Error) {
        _ = hub.send(&format!("error {}", words::pair("message", &explained(cause))));
        // pydraughts passes over errors, and would wait for ever.
        if first_word(line).0.eq_ignore_ascii_case("go") {
            _ = hub.send("done");
        }
    }

    fn before(hub: &mut Session<Self>, name: &str) {
        if let Some(done) = hub.state.pondered.take_if(|_| !matches!(name, "ponder-hit" | "ping")) {
            _ = hub.send(&done);
        }
        hub.state.is_level_used |= name == "go";
    }
}

fn say(controller: &Controller, paced: bool, line: &str) {
    if paced {
        await_reader(|| controller.inbox.is_abandoned());
    }
    controller.say(line);
}

impl Session<Hub> {
    fn send(&self, line: &str) -> Result<()> {
        say(&self.controller, self.state.paced, line);
        Ok(())
    }
}

fn init(hub: &mut Session<Hub>, _: &str) -> Result<()> {
    hub.player.warm_up();
    hub.send("ready")
}

fn new_game(hub: &mut Session<Hub>, _: &str) -> Result<()> {
    hub.player.end_game();
    hub.player.forget_searches();
    Ok(())
}

fn position(hub: &mut Session<Hub>, arguments: &str) -> Result<()> {
    let text = required(arguments, "pos")?;
    let form = || format!("{} is not W or B and then 50 or 32 of w, b, W, B and e", quoted(text));
    let (variant, start) = hub::read_position(text, hub.player.variant()).with_context(form)?;
    let renumber = hub.state.params.renumbering(variant);
    let moves = Action::read_all(words::value(arguments, "moves").unwrap_or(""))?;
    let moves: Vec<_> = moves.into_iter().map(|it| renumber(&hub::reinterpret(it))).collect();
    hub.player.set_game(variant, start, &moves)
}

/// The handshake.
fn declare(hub: &mut Session<Hub>, _: &str) -> Result<()> {
    hub.send(&format!("id name={NAME} version={VERSION}"))?;
    hub.state.params.declarations(&hub.player).iter().try_for_each(|line| hub.send(line))?;
    hub.send("wait")
}

fn set_param(hub: &mut Session<Hub>, arguments: &str) -> Result<()> {
    let (name, value) = (required(arguments, "name")?, required(arguments, "value")?);
    hub.state.params.set(&mut hub.player, name, value)
}

fn level(Session { state, .. }: &mut Session<Hub>, arguments: &str) -> Result<()> {
    let so_far = if state.is_level_used { Level::default() } else { state.level };
    (state.level, state.is_level_used) = (so_far.with(arguments)?, false);
    Ok(())
}

fn go(hub: &mut Session<Hub>, arguments: &str) -> Result<()> {
    ensure!(!hub.state.params.lacks_variant, "there is no game, as the last variant was refused");
    let level = hub.state.level;
    let done = match first_word(arguments).0 {
        "think" => search(hub, level, false)?,
        "analyze" => search(hub, level, true)?,
        "ponder" => {
            hub.state.pondered = Some(search(hub, level.without_clocks(), false)?);
            return Ok(());
        }
        _ => bail!("go takes think, ponder or analyze"),
    };
    hub.send(&done)
}

/// The search starts again on the clock, and finds in the TT what pondering had reached.
fn ponder_hit(hub: &mut Session<Hub>, _: &str) -> Result<()> {
    hub.state.pondered.take().map_or(Ok(()), |_| go(hub, "think"))
}

/// Sends the `info` lines, and returns the `done` line.
fn search(hub: &mut Session<Hub>, level: Level, is_analysis: bool) -> Result<String> {
    let (controller, paced) = (&hub.controller, hub.state.paced);
    let limits = level.limits(&hub.player);
    let renumber = hub.state.params.renumbering(hub.player.variant());
    let spell: Speller = &|action| spell(&renumber(action));
    hub.player.plays_main_lines = hub.state.params.is_past_book_ply(hub.player.game());
    let interrupt = || {
        while controller.inbox.overtaker().is_some() {
            say(controller, paced, "pong");
        }
        controller.is_stopped() || (level.is_infinite && controller.is_followed())
    };
    let mut reported = None;
    let progress = &mut |analysis: &Analysis| {
        // No search waits for its reader.
        if !(paced && has_unread()) {
            controller.say(info(analysis, spell));
            reported = Some(analysis.nodes);
        }
    };
    let analysis = if is_analysis {
        hub.player.search(limits.multi_pv(1), &interrupt, progress)?
    } else {
        let choice = hub.player.choose(limits, &interrupt, progress)?;
        // Bots offer draws and resign by the score, so every move needs one.
        let analysis = hub.player.appraise(&choice, limits, &interrupt);
        let Some(analysis) = analysis else { return Ok(done(&choice.action, None, spell)) };
        analysis
    };
    if reported != Some(analysis.nodes) {
        say(controller, paced, &info(&analysis, spell));
    }
    Ok(done(&analysis.best.mv, analysis.best.pv.get(1), spell))
}

type Speller<'a> = &'a dyn Fn(&Action) -> String;

fn info(Analysis { best, nodes, time, .. }: &Analysis, spell: Speller) -> String {
    // Each ply before a win takes a hundredth off it.
    let score = best.score.number(ReportedScore::WIN - best.pv.len() as f64 / 100.0);
    let (depth, time) = (best.depth, time.as_secs_f64());
    let speed = *nodes as f64 / time.max(1e-6) / 1e6;
    let line = joined(best.pv.iter().map(spell), " ");
    format!(
        "info depth={depth} score={score:.2} nodes={nodes} time={time:.3} nps={speed:.1} \
         pv=\"{line}\""
    )
}

fn done(action: &Action, reply: Option<&Action>, spell: Speller) -> String {
    let reply = reply.map(|reply| format!(" ponder={}", spell(reply)));
    format!("done move={}{}", spell(action), reply.unwrap_or_default())
}
