//! The commands that search, and those that set a search's level, time and options.

use anyhow::{Result, ensure};

use super::framing::Gtp;
use crate::engine::Analysis;
use crate::platform::text::joined;
use crate::player::{OPTIONS, read_seconds};
use crate::protocol::arguments::{color, count, first_word};
use crate::search::PvLine;

pub(super) fn genmove(gtp: &mut Gtp, side: &str) -> Result<()> {
    let mover = (!side.is_empty()).then(|| color(side)).transpose()?;
    let action = gtp.player.genmove(mover, &|| gtp.controller.is_stopped())?;
    gtp.answer(action)
}

pub(super) fn hint(gtp: &mut Gtp, lines: &str) -> Result<()> {
    let analysis = gtp.player.hint(count(lines, 1)?, &|| gtp.controller.is_stopped())?;
    gtp.answer(search_lines(&analysis))
}

pub(super) fn solve(gtp: &mut Gtp, _: &str) -> Result<()> {
    let analysis = gtp.player.solve(&|| gtp.controller.is_stopped())?;
    gtp.answer(search_lines(&analysis))
}

pub(super) fn analyze(Gtp { player, controller, state }: &mut Gtp, lines: &str) -> Result<()> {
    // The reply opens with the first iteration, so that a finished game can still get an error.
    let mut opening = format!("={}\n", state.id);
    player.analyze(count(lines, 1)?, &|| controller.is_followed(), &mut |analysis| {
        controller.say(std::mem::take(&mut opening) + &search_lines(analysis));
    })?;
    // The next command may come before the first iteration has ended.
    controller.write(&opening);
    // An analysis that has proven its result still lasts until the next command.
    controller.inbox.peek();
    controller.say("");
    state.is_sent = true;
    Ok(())
}

fn search_lines(analysis: &Analysis) -> String {
    let (nodes, time) = (analysis.nodes, analysis.time.as_secs_f64());
    let confidence = analysis.confidence.map(|it| format!(" confidence={it}")).unwrap_or_default();
    let lines = analysis.lines().map(|PvLine { mv, pv, score, exact, depth }| {
        let (exact, pv) = (if *exact { "yes" } else { "no" }, joined(pv, " "));
        format!(
            "move={mv} score={score} exact={exact}{confidence} depth={depth} nodes={nodes} \
             time={time:.3} pv=\"{pv}\""
        )
    });
    joined(lines, "\n")
}

pub(super) fn level(gtp: &mut Gtp, level: &str) -> Result<()> {
    if level.is_empty() {
        return gtp.answer(gtp.player.level);
    }
    gtp.player.level = level.parse()?;
    Ok(())
}

pub(super) fn time(gtp: &mut Gtp, arguments: &str) -> Result<()> {
    match first_word(arguments) {
        ("", _) => return gtp.answer(gtp.player.time_control()),
        (first, rest) if first.eq_ignore_ascii_case("left") => {
            let (side, seconds) = first_word(rest);
            ensure!(!seconds.is_empty(), "usage: time left COLOR SECONDS");
            gtp.player.clocks[color(side)?].set_left(read_seconds(seconds)?);
        }
        _ => gtp.player.set_time_control(arguments.parse()?),
    }
    Ok(())
}

pub(super) fn set(gtp: &mut Gtp, arguments: &str) -> Result<()> {
    let (name, value) = first_word(arguments);
    gtp.player.set_option(name, value)?;
    let is_tables = name.eq_ignore_ascii_case("tables");
    if is_tables { gtp.answer(gtp.player.tablebase_remarks().join("\n")) } else { Ok(()) }
}

pub(super) fn get(gtp: &mut Gtp, name: &str) -> Result<()> {
    let rows = OPTIONS.iter().map(|it| format!("{} {}", it.name, (it.get)(&gtp.player)));
    gtp.answer(if name.is_empty() { joined(rows, "\n") } else { gtp.player.option(name)? })
}
