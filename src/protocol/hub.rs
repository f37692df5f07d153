//! Hub 2, the protocol of the draughts GUI of that name and of the Python draughts libraries.

use std::io;
use std::sync::Arc;

use anyhow::{Context, Error, Result, bail, ensure};

use super::arguments::{first_word, number};
use super::command::{Command, command, find};
use super::dialect::{NAME, VERSION};
use super::inbox::{Inbox, Priority};
use super::session::{Adapter, Controller, Session, explained};
use crate::engine::{Analysis, ReportedScore};
use crate::formats::hub::{spell, variants};
use crate::formats::words::pair;
use crate::formats::{hub, words};
use crate::game::Action;
use crate::platform::stdout::{await_reader, has_unread};
use crate::platform::text::{joined, quoted};
use crate::player::{GameClock, OPTIONS, Player, TimeControl, read_seconds};
use crate::search::{Limits, MAX_DEPTH};

#[derive(Default)]
pub(super) struct Hub {
    /// Whether each line is held back until the one before it has been read. py-draughts polls the
    /// pipe but reads through a buffer, so it overlooks a line that arrives together with another.
    paced: bool,
    /// What the last `level` said.
    caps: Limits,
    clock: Option<GameClock>,
    /// Whether the last `pos` was refused, so that a move would be one for another position.
    lacks_position: bool,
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
        // It is cleared again if the position is accepted.
        hub.state.lacks_position |= name == "pos";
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
    let moves = Action::read_all(words::value(arguments, "moves").unwrap_or(""))?;
    let moves: Vec<_> = moves.into_iter().map(hub::reinterpret).collect();
    hub.player.set_game(variant, start, &moves)?;
    hub.state.lacks_position = false;
    Ok(())
}

fn pairs(arguments: &str) -> Result<Vec<(&str, &str)>> {
    words::pairs(arguments)
        .context("write each argument as a key and a value, and close the quotes")
}

fn required<'a>(arguments: &'a str, key: &str) -> Result<&'a str> {
    pairs(arguments)?;
    words::value(arguments, key).with_context(|| format!("the argument {key} is missing"))
}

/// The handshake, in which the game, the level and the options are parameters.
fn declare(hub: &mut Session<Hub>, _: &str) -> Result<()> {
    let param = |name: &str, value: &str, kind: &str| {
        hub.send(&format!("param name={name} {} type={kind}", pair("value", value)))
    };
    hub.send(&format!("id name={NAME} version={VERSION}"))?;
    let game = hub.player.game();
    // A game without a name in Hub is declared as the first one that has its goal.
    let same_goal = variants().into_iter().filter(|it| it.2 == game.goal());
    let variant = same_goal.min_by_key(|it| it.1 != game.variant()).map_or("", |it| it.0);
    param("variant", variant, &format!("enum {}", pair("values", &variant_names(" "))))?;
    param("level", &hub.player.level.to_string(), "string")?;
    for option in OPTIONS {
        let kind = match option.name {
            // The GUI asks for pondering with `go ponder`.
            "ponder" => continue,
            "threads" => "int min=1 max=256",
            "hash" => "int min=1 max=1048576",
            _ => "string",
        };
        param(option.name, &(option.get)(&hub.player), kind)?;
    }
    hub.send("wait")
}

fn set_param(hub: &mut Session<Hub>, arguments: &str) -> Result<()> {
    match (required(arguments, "name")?, required(arguments, "value")?) {
        ("variant", value) => {
            let found = variants().into_iter().find(|&(name, ..)| name == value);
            let (value, names) = (quoted(value), variant_names(", "));
            let (_, variant, goal) = found
                .with_context(|| format!("unknown variant {value}: the variants are {names}"))?;
            hub.player.new_game(variant, goal);
        }
        ("level", value) => hub.player.level = value.parse()?,
        (name, "true") => hub.player.set_option(name, "on")?,
        (name, "false") => hub.player.set_option(name, "off")?,
        (name, value) => hub.player.set_option(name, value)?,
    }
    Ok(())
}

fn variant_names(separator: &str) -> String {
    joined(variants().into_iter().map(|(name, ..)| name), separator)
}

fn level(hub: &mut Session<Hub>, arguments: &str) -> Result<()> {
    let (mut caps, mut clock) = (Limits::default(), None);
    let (mut left, mut increment, mut to_go) = (None, 0.0, 0);
    for (key, value) in pairs(arguments)? {
        match key {
            "depth" => caps.depth = Some(number(value, 0..=i32::MAX)?.clamp(1, MAX_DEPTH)),
            "nodes" => caps.nodes = Some(number(value, 0..=u64::MAX)?),
            "move-time" => clock = Some(GameClock::per_move(read_seconds(value)?)),
            "infinite" => clock = Some(GameClock::new(TimeControl::Off)),
            "time" => left = Some(read_seconds(value)?),
            "inc" => increment = read_seconds(value)?.max(0.0),
            "moves" => to_go = number(value, 0..=u32::MAX)?,
            _ => {}
        }
    }
    // Hub's increment comes before the move.
    if let (None, Some(left)) = (clock, left) {
        clock.insert(GameClock::running(left + increment, increment)).set_moves_to_go(to_go);
    }
    (hub.state.caps, hub.state.clock) = (caps, clock);
    Ok(())
}

fn go(hub: &mut Session<Hub>, arguments: &str) -> Result<()> {
    ensure!(!hub.state.lacks_position, "there is no position, as the last one was refused");
    let done = match first_word(arguments).0 {
        "think" => search(hub, hub.state.clock, false)?,
        "analyze" => search(hub, hub.state.clock, true)?,
        "ponder" => {
            hub.state.pondered = Some(search(hub, Some(GameClock::new(TimeControl::Off)), false)?);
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
fn search(hub: &mut Session<Hub>, clock: Option<GameClock>, is_analysis: bool) -> Result<String> {
    let (controller, paced) = (&hub.controller, hub.state.paced);
    let is_endless = clock.is_some_and(|clock| clock.control == TimeControl::Off);
    let limits = hub.player.limits_with(hub.state.caps, clock);
    let interrupt = || {
        while controller.inbox.overtaker().is_some() {
            say(controller, paced, "pong");
        }
        controller.is_stopped() || (is_endless && controller.is_followed())
    };
    let mut reported = None;
    let progress = &mut |analysis: &Analysis| {
        // No search waits for its reader.
        if !(paced && has_unread()) {
            controller.say(info(analysis));
            reported = Some(analysis.nodes);
        }
    };
    let analysis = if is_analysis {
        hub.player.search(limits.multi_pv(1), &interrupt, progress)?
    } else {
        let choice = hub.player.choose(limits, &interrupt, progress)?;
        let Some(analysis) = choice.analysis else { return Ok(done(&choice.action, None)) };
        analysis
    };
    if reported != Some(analysis.nodes) {
        say(controller, paced, &info(&analysis));
    }
    Ok(done(&analysis.best.mv, analysis.best.pv.get(1)))
}

fn info(Analysis { best, nodes, time, .. }: &Analysis) -> String {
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

fn done(action: &Action, reply: Option<&Action>) -> String {
    let reply = reply.map(|reply| format!(" ponder={}", spell(reply)));
    format!("done move={}{}", spell(action), reply.unwrap_or_default())
}
