//! NBoard's protocol, version 2.

use std::io;
use std::sync::Arc;

use anyhow::{Error, Result};

use super::NAME;
use super::arguments::{first_word, number};
use super::inbox::{Inbox, Urgency};
use super::othello;
use super::output::explained;
use super::session::{Adapter, Command, Controller, Session};
use crate::engine::{Analysis, Variant};
use crate::formats::ggf::{Clock, Ply, Record, spell};
use crate::game::Action;
use crate::platform::text::joined;
use crate::player::{Allowance, Level, OPTIONS, Player, Terms};
use crate::search::MAX_DEPTH;

#[derive(Default)]
pub(super) struct NBoard {
    /// The game as it was sent. Only it tells the clocks.
    record: Option<Record>,
    level: Option<Level>,
}

pub(super) fn serve(mut player: Player, inbox: Arc<Inbox>) -> io::Result<()> {
    othello::new_game(&mut player);
    Session::serve(player, inbox, NBoard::default())
}

impl Adapter for NBoard {
    const COMMANDS: &[Command<Self>] = &[
        ("nboard", greet),
        ("set", set),
        ("move", play),
        ("go", go),
        ("hint", hint),
        ("analyze", analyze),
        ("learn", |nboard, _| nboard.reply("learned")),
        ("ping", |nboard, number| nboard.reply(format!("pong {number}"))),
        ("quit", Session::quit),
    ];

    fn urgency(name: &str) -> Urgency {
        if name == "ping" { Urgency::Interrupt } else { Urgency::Queue }
    }

    fn refuse(nboard: &mut Session<Self>, _: &str, cause: &Error) {
        nboard.controller.say(format!("status Error: {}", explained(cause)));
    }
}

impl NBoard {
    /// The limits of a search that is on nobody's clock.
    fn terms(&self) -> Terms {
        Terms { level: self.level, ..Terms::default() }
    }
}

fn greet(nboard: &mut Session<NBoard>, _: &str) -> Result<()> {
    nboard.player.warm_up();
    nboard.reply(format!("set myname {NAME}"))
}

fn set(nboard: &mut Session<NBoard>, arguments: &str) -> Result<()> {
    let (name, value) = first_word(arguments);
    match (&*name.to_ascii_lowercase(), value) {
        ("depth", depth) => nboard.state.level = Some(Level::graded(number(depth, 0..=MAX_DEPTH)?)),
        ("game", text) => {
            let record = Record::read(text)?;
            let moves: Vec<_> = record.plies.iter().map(|ply| ply.action.clone()).collect();
            nboard.player.set_game(Variant::Othello, record.start, &moves)?;
            nboard.state.record = Some(record);
        }
        (name, value) if OPTIONS.iter().any(|option| option.name == name) => {
            nboard.player.set_option(name, value)?;
        }
        _ => {}
    }
    Ok(())
}

fn play(nboard: &mut Session<NBoard>, text: &str) -> Result<()> {
    let ply = Ply::read(nboard.player.game().turn(), text)?;
    nboard.player.change_game(|game| game.play_one(None, &ply.action))?;
    // After a pass that was left out, the move was the other side's.
    let ply = Ply { color: !nboard.player.game().turn(), ..ply };
    if let Some(record) = &mut nboard.state.record {
        record.plies.push(ply);
    }
    Ok(())
}

fn go(nboard: &mut Session<NBoard>, _: &str) -> Result<()> {
    let Session { player, controller, state } = nboard;
    let clock = state.record.as_ref().and_then(|record| record.clock(player.game().turn()));
    let time =
        clock.map(|Clock { left, increment }| Allowance::Clock { left, increment, to_go: 0 });
    let terms = Terms { time, ..state.terms() };
    let Ok(choice) = player.choose(terms, &|| controller.is_stopped(), &mut |_| {}) else {
        return nboard.reply(format!("=== {}", spell(&Action::Pass)));
    };
    let details = choice.analysis.map(|analysis| {
        report_nodes(controller, &analysis);
        format!("/{:.2}/{:.3}", analysis.best.score.discs(), choice.time.as_secs_f64())
    });
    nboard.reply(format!("=== {}{}", spell(&choice.action), details.unwrap_or_default()))
}

fn hint(Session { player, controller, state }: &mut Session<NBoard>, count: &str) -> Result<()> {
    let report = &mut |analysis: &Analysis| {
        for line in analysis.lines() {
            let moves = joined(othello::moves(line).map(spell), "");
            let depth = if line.exact { "100%".into() } else { line.depth.to_string() };
            controller.say(format!("search {moves} {:.2} 0 {depth}", line.score.discs()));
        }
    };
    let count = number(count, 1..=u32::MAX)? as usize;
    let analysis = player.hint(count, state.terms(), &|| controller.is_stopped(), report)?;
    report_nodes(controller, &analysis);
    Ok(())
}

/// Scores each position of the game. From the end back, the table helps with the one before.
fn analyze(Session { player, controller, state }: &mut Session<NBoard>, _: &str) -> Result<()> {
    let end = player.game().plies();
    loop {
        let analysis = player.hint(1, state.terms(), &|| controller.is_stopped(), &mut |_| {});
        let score = analysis.ok().map(|analysis| analysis.best.score.discs());
        let score = score.or(player.game().final_margin().map(f64::from));
        let Some(score) = score.filter(|_| !controller.is_stopped()) else { break };
        controller.say(format!("analysis {} {score:.2}", player.game().plies()));
        let Some(before) = player.game().plies().checked_sub(1) else { break };
        // `undo` would take a pass that was left out back along with the move after it.
        player.change_game(|game| {
            game.rewind(before);
            anyhow::Ok(())
        })?;
    }
    while player.game().plies() < end {
        player.change_game(|game| game.redo(1))?;
    }
    Ok(())
}

fn report_nodes(controller: &Controller, analysis: &Analysis) {
    controller.say(format!("nodestats {} {:.3}", analysis.nodes, analysis.time.as_secs_f64()));
}

#[cfg(test)]
#[test]
fn the_manual_has_exactly_the_commands_of_the_table() {
    super::manual::assert_commands_are_documented::<NBoard>("| NBoard command |");
}
