//! Cassio's engine protocol. The controller keeps the game and the clock, and asks for searches.

use std::io;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use anyhow::{Context, Error, Result, ensure};

use super::arguments::{decimal, first_word, number};
use super::command::{Command, command};
use super::dialect::{NAME, VERSION};
use super::inbox::{Inbox, Priority};
use super::othello::{self, confidence};
use super::session::{Adapter, Effect, Session, explained};
use crate::engine::{Game, Variant};
use crate::formats::ggf::spell;
use crate::game::{Action, Color};
use crate::platform::text::{joined, quoted};
use crate::player::{GameClock, Player, TimeControl};
use crate::search::{Depth, Limits, MAX_DEPTH};

const PREFIX: &str = "ENGINE-PROTOCOL";
const READY: &str = "ready.";

pub(super) struct Cassio;

pub(super) fn serve(mut player: Player, inbox: Arc<Inbox>) -> io::Result<()> {
    othello::new_game(&mut player);
    Session::serve(player, inbox, Cassio)
}

impl Adapter for Cassio {
    const COMMANDS: &[Command<Session<Self>>] = &[
        command("init", init),
        command("get-version", |it, _| it.reply(format!("version: {NAME} {VERSION}\n{READY}"))),
        command("new-position", ready),
        command("midgame-search", |cassio, text| search(cassio, Request::read(text, true)?)),
        command("endgame-search", |cassio, text| search(cassio, Request::read(text, false)?)),
        command("get-search-infos", ready),
        command("stop", ready),
        command("empty-hash", empty_hash),
        // A proof must not rest on the scores of another program.
        command("feed-hash", Session::accept),
        command("quit", |cassio, _| cassio.reply("bye bye.").and_then(|()| cassio.quit(""))),
    ];

    fn split(line: &str) -> (&str, &str) {
        match first_word(line) {
            (prefix, command) if prefix.eq_ignore_ascii_case(PREFIX) => first_word(command),
            bare => bare,
        }
    }

    fn priority(name: &str) -> Priority {
        match name {
            "stop" => Priority::Interrupt,
            "" | "get-search-infos" => Priority::Overtake,
            _ => Priority::Queue,
        }
    }

    /// Each search brings its own position.
    fn effect(_: &str, _: &str) -> Effect {
        Effect::None
    }

    /// An empty line asks whether the engine is alive.
    fn unknown(cassio: &mut Session<Self>, line: &str) -> Result<()> {
        let name = Self::split(line).0;
        ensure!(name.is_empty(), "unknown command {}", quoted(name));
        cassio.reply(READY)
    }

    fn refuse(cassio: &mut Session<Self>, _: &str, cause: &Error) {
        cassio.controller.say(format!("ERROR: {}\n{READY}", explained(cause)));
    }
}

fn ready(cassio: &mut Session<Cassio>, _: &str) -> Result<()> {
    cassio.reply(READY)
}

fn init(cassio: &mut Session<Cassio>, _: &str) -> Result<()> {
    cassio.player.warm_up();
    cassio.reply(READY)
}

fn empty_hash(cassio: &mut Session<Cassio>, _: &str) -> Result<()> {
    cassio.player.forget_searches();
    Ok(())
}

struct Request {
    position: String,
    depth: Depth,
    confidence: u8,
}

impl Request {
    /// `POSITION ALPHA BETA [DEPTH] PRECISION`. The window is not kept, since the score itself
    /// answers a search in any window.
    fn read(arguments: &str, has_depth: bool) -> Result<Self> {
        let mut words = arguments.split_whitespace();
        let mut next = |what| words.next().with_context(|| format!("the {what} is missing"));
        let mut position = next("position")?.to_owned();
        if position.len() == 64 {
            position += next("mover")?;
        }
        decimal(next("alpha")?)?;
        decimal(next("beta")?)?;
        let depth = if has_depth { number(next("depth")?, 0..=MAX_DEPTH)? } else { MAX_DEPTH };
        let confidence = number(next("precision")?, 0..=Limits::CERTAIN)?;
        Ok(Self { position, depth: depth.max(1), confidence })
    }
}

fn search(cassio: &mut Session<Cassio>, request: Request) -> Result<()> {
    let Session { player, controller, .. } = cassio;
    let Request { position, depth, confidence: least } = request;
    player.set_game(Variant::Othello, Variant::Othello.read_position(&position)?, &[])?;
    let (start, nodes) = (Instant::now(), AtomicU64::new(0));
    let interrupt = || {
        while let Some(line) = controller.inbox.overtaker() {
            let is_ping = Cassio::split(&line.text).0.is_empty();
            let progress = effort(nodes.load(Relaxed), start.elapsed());
            controller.say(if is_ping { "ok." } else { &progress });
        }
        controller.is_stopped()
    };
    let result = if let Some(margin) = player.game().final_margin() {
        result(player.game(), &[], 0, Limits::CERTAIN, margin.into())
    } else {
        let caps = Limits { confidence: Some(least), ..Limits::to_depth(depth) };
        let limits = player.limits_with(caps, Some(GameClock::new(TimeControl::Off))).multi_pv(1);
        let analysis =
            player.search(limits, &interrupt, &mut |it| nodes.store(it.nodes, Relaxed))?;
        nodes.store(analysis.nodes, Relaxed);
        let best = &analysis.best;
        result(player.game(), &best.pv, best.depth, confidence(&analysis, best), best.score.discs())
    };
    // A search that was stopped has no result, and the `stop` says that the engine is ready.
    if !controller.is_stopped() {
        controller
            .say(format!("{result}, {}\n{READY}", effort(nodes.into_inner(), start.elapsed())));
    }
    Ok(())
}

/// The score is the mover's. Black's moves are in capitals.
fn result(game: &dyn Game, pv: &[Action], depth: Depth, confidence: u8, score: f64) -> String {
    let turn = game.turn();
    let moves = pv.iter().zip([turn, !turn].into_iter().cycle()).map(|(action, color)| {
        if color == Color::Black { spell(action) } else { spell(action).to_ascii_lowercase() }
    });
    let best = moves.clone().next().unwrap_or_else(|| "--".into());
    let bound = format!("{}{score:+.2}", if turn == Color::Black { 'B' } else { 'W' });
    let (position, pv) = (game.board_text().replace(' ', ""), joined(moves, ""));
    format!("{position}, move {best}, depth {depth}, @{confidence}%, {bound} <= v <= {bound}, {pv}")
}

fn effort(nodes: u64, time: Duration) -> String {
    format!("node {nodes}, time {:.3}", time.as_secs_f64())
}
