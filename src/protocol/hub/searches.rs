//! Hub's limits, searches and reports.

use anyhow::{Result, bail, ensure};

use super::{Hub, pairs};
use crate::engine::{Analysis, ReportedScore};
use crate::formats::hub::spell;
use crate::game::Action;
use crate::platform::text::joined;
use crate::player::{GameClock, TimeControl, read_seconds};
use crate::protocol::arguments::{first_word, number};
use crate::protocol::session::Session;
use crate::search::{Limits, MAX_DEPTH};

#[derive(Clone, Copy, PartialEq)]
enum Purpose {
    Move,
    Analysis,
}

pub(super) fn level(hub: &mut Session<Hub>, arguments: &str) -> Result<()> {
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

pub(super) fn is_go(line: &str) -> bool {
    first_word(line).0.eq_ignore_ascii_case("go")
}

pub(super) fn go(hub: &mut Session<Hub>, arguments: &str) -> Result<()> {
    ensure!(!hub.state.is_lost, "there is no position, as the last one was refused");
    let clock = hub.state.clock;
    let done = match first_word(arguments).0 {
        "think" => search(hub, Purpose::Move, clock)?,
        "analyze" => search(hub, Purpose::Analysis, clock)?,
        "ponder" => {
            let clock = Some(GameClock::new(TimeControl::Off));
            hub.state.pondered = Some(search(hub, Purpose::Move, clock)?);
            return Ok(());
        }
        _ => bail!("go takes think, ponder or analyze"),
    };
    hub.send(&done)
}

/// The search starts again on the clock, and finds in the table what pondering had reached.
pub(super) fn ponder_hit(hub: &mut Session<Hub>, _: &str) -> Result<()> {
    hub.state.pondered.take().map_or(Ok(()), |_| go(hub, "think"))
}

/// Sends the `info` lines, and returns the `done` line.
fn search(hub: &mut Session<Hub>, purpose: Purpose, clock: Option<GameClock>) -> Result<String> {
    let (controller, pace) = (&hub.controller, hub.state.pace);
    let is_endless = clock.is_some_and(|clock| clock.control == TimeControl::Off);
    let limits = hub.player.limits_with(hub.state.caps, clock);
    let interrupt = || {
        while controller.inbox.overtaker().is_some() {
            pace.say(controller, "pong");
        }
        controller.is_stopped() || (is_endless && controller.is_followed())
    };
    let mut reported = None;
    let progress = &mut |analysis: &Analysis| {
        // No search waits for its reader.
        if !pace.is_blocked() {
            controller.say(info(analysis));
            reported = Some(analysis.nodes);
        }
    };
    let analysis = match purpose {
        Purpose::Analysis => hub.player.search(limits.multi_pv(1), &interrupt, progress)?,
        Purpose::Move => {
            let choice = hub.player.choose(limits, &interrupt, progress)?;
            let Some(analysis) = choice.analysis else { return Ok(done(&choice.action, None)) };
            analysis
        }
    };
    if reported != Some(analysis.nodes) {
        pace.say(controller, &info(&analysis));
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
