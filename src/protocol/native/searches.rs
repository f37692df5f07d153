//! The commands that search.

use anyhow::{Context, Result};

use super::call::{Call, Reply, color};
use crate::engine::Analysis;
use crate::platform::text::joined;
use crate::protocol::arguments::number;
use crate::protocol::output::send;
use crate::search::MAX_DEPTH;

pub(super) fn genmove(call: Call) -> Result<Reply> {
    let mover = (!call.arguments.is_empty()).then(|| color(call.arguments)).transpose()?;
    Ok(Reply::text(call.player.genmove(mover, &call.stopped())?))
}

pub(super) fn hint(call: Call) -> Result<Reply> {
    let (count, stopped) = (call.count(1)?, call.stopped());
    Ok(Reply::Text(search_lines(&call.player.hint(count, &stopped)?)))
}

pub(super) fn solve(call: Call) -> Result<Reply> {
    Ok(Reply::Text(search_lines(&call.player.solve(&call.stopped())?)))
}

pub(super) fn analyze(call: Call) -> Result<Reply> {
    let (count, inbox, ticket) = (call.count(1)?, call.inbox, call.ticket);
    // The reply opens with the first depth, so that a finished game can still get an error.
    let (mut opening, mut written) = (format!("={}\n", call.id), Ok(()));
    call.player.analyze(count, &|| inbox.is_followed(ticket), &mut |analysis| {
        let text = std::mem::take(&mut opening) + &search_lines(analysis) + "\n";
        if let Err(error) = send(&text) {
            written = Err(error);
            inbox.abandon();
        }
    })?;
    // An analysis that has proven its result still lasts until the next command.
    inbox.peek();
    Ok(Reply::Streamed(written.and_then(|()| send("\n"))))
}

pub(super) fn perft(call: Call) -> Result<Reply> {
    let depth = number(call.arguments, 0..=MAX_DEPTH as u32)?;
    let leaves = call.player.game().perft(depth, &call.stopped());
    leaves.map(Reply::text).context("the count was stopped")
}

fn search_lines(analysis: &Analysis) -> String {
    let lines = analysis.lines().map(|line| {
        format!(
            "move={} score={} exact={} depth={} nodes={} time={:.3} pv=\"{}\"",
            line.mv,
            line.score,
            if line.exact { "yes" } else { "no" },
            line.depth,
            analysis.nodes,
            analysis.time.as_secs_f64(),
            joined(line.pv.iter(), " "),
        )
    });
    joined(lines, "\n")
}
