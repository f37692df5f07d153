//! NBoard's protocol, version 2.

use std::io;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Error, Result};

use super::arguments::{first_word, number};
use super::command::{Command, command};
use super::dialect::NAME;
use super::inbox::{Inbox, Priority};
use super::othello;
use super::session::{Adapter, Controller, Effect, Session, explained};
use crate::engine::{Analysis, Variant};
use crate::formats::ggf::{GgfGame, TimedMove, spell};
use crate::game::{Action, ByColor, Color};
use crate::platform::text::joined;
use crate::player::{GameClock, Level, OPTIONS, Player};
use crate::search::{Limits, MAX_DEPTH};

#[derive(Default)]
pub(super) struct NBoard {
    /// As the game record and the seconds of each move have set them.
    clocks: ByColor<Option<GameClock>>,
    level: Option<Level>,
}

pub(super) fn serve(mut player: Player, inbox: Arc<Inbox>) -> io::Result<()> {
    othello::new_game(&mut player);
    Session::serve(player, inbox, NBoard::default())
}

impl Adapter for NBoard {
    const COMMANDS: &[Command<Session<Self>>] = &[
        command("nboard", greet),
        command("set", set),
        command("move", play),
        command("go", go),
        command("hint", hint),
        command("analyze", analyze),
        command("learn", |nboard, _| nboard.reply("learned")),
        command("ping", |nboard, number| nboard.reply(format!("pong {number}"))),
        command("quit", Session::quit),
    ];

    fn priority(name: &str) -> Priority {
        if name == "ping" { Priority::Interrupt } else { Priority::Queue }
    }

    fn effect(name: &str, arguments: &str) -> Effect {
        match name {
            "set" if first_word(arguments).0.eq_ignore_ascii_case("game") => Effect::SetsPosition,
            "move" => Effect::Moves,
            "go" | "hint" | "analyze" => Effect::Searches,
            _ => Effect::None,
        }
    }

    fn refuse(nboard: &mut Session<Self>, _: &str, cause: &Error) {
        nboard.controller.say(format!("status Error: {}", explained(cause)));
    }
}

impl NBoard {
    fn limits(&self, player: &Player, clock: Option<GameClock>) -> Limits {
        let depth = self.level.and_then(|level| level.depth_in(player.game()));
        let confidence = self.level.and_then(|level| level.confidence_in(player.game()));
        player.limits_with(Limits { depth, confidence, ..Limits::default() }, clock)
    }

    fn set_clocks(&mut self, record: &GgfGame) {
        self.clocks =
            record.clocks.map(|it| it.map(|it| GameClock::running(it.left, it.increment)));
        record.plies.iter().for_each(|ply| self.charge(ply.color, ply.spent));
    }

    fn charge(&mut self, color: Color, spent: Duration) {
        self.clocks[color].iter_mut().for_each(|clock| clock.charge(spent.as_secs_f64()));
    }
}

fn greet(nboard: &mut Session<NBoard>, _: &str) -> Result<()> {
    nboard.player.warm_up();
    nboard.reply(format!("set myname {NAME}"))
}

fn set(nboard: &mut Session<NBoard>, arguments: &str) -> Result<()> {
    let (name, value) = first_word(arguments);
    match (&*name.to_ascii_lowercase(), value) {
        ("depth", depth) => nboard.state.level = Some(Level::edax(number(depth, 0..=MAX_DEPTH)?)),
        ("game", text) => {
            let record = GgfGame::read(&with_decimal_points(text))?;
            let moves: Vec<_> = record.plies.iter().map(|ply| ply.action.clone()).collect();
            nboard.player.set_game(Variant::Othello, record.start, &moves)?;
            nboard.state.set_clocks(&record);
        }
        (name, value) if OPTIONS.iter().any(|option| option.name == name) => {
            nboard.player.set_option(name, value)?;
        }
        _ => {}
    }
    Ok(())
}

/// NBoard formats scores and seconds for the user's country. No other field that is read has a comma.
fn with_decimal_points(text: &str) -> String {
    text.replace(',', ".")
}

fn play(nboard: &mut Session<NBoard>, text: &str) -> Result<()> {
    let ply = TimedMove::read(nboard.player.game().turn(), &with_decimal_points(text))?;
    nboard.player.change_game(|game| game.play_one(None, &ply.action))?;
    // After a pass that was left out, the move was the other side's.
    nboard.state.charge(!nboard.player.game().turn(), ply.spent);
    Ok(())
}

fn go(nboard: &mut Session<NBoard>, _: &str) -> Result<()> {
    let Session { player, controller, state } = nboard;
    let limits = state.limits(player, state.clocks[player.game().turn()]);
    let Ok(choice) = player.choose(limits, &|| controller.is_stopped(), &mut |_| {}) else {
        return nboard.reply(format!("=== {}", spell(&Action::Pass)));
    };
    // NBoard draws a graph of the scores. A pass adds nothing to it.
    let stop = &|| controller.is_stopped();
    let analysis = (choice.action != Action::Pass).then(|| player.appraise(&choice, limits, stop));
    let details = analysis.flatten().map(|analysis| {
        report_nodes(controller, &analysis);
        format!("/{:.2}/{:.3}", analysis.best.score.discs(), choice.time.as_secs_f64())
    });
    nboard.reply(format!("=== {}{}", spell(&choice.action), details.unwrap_or_default()))
}

fn hint(Session { player, controller, state }: &mut Session<NBoard>, count: &str) -> Result<()> {
    let report = &mut |analysis: &Analysis| {
        for line in analysis.lines() {
            let moves = joined(line.pv.iter().map(spell), "");
            let percent = line.exact.then_some(Limits::CERTAIN).or(analysis.confidence);
            let depth = percent.map_or(line.depth.to_string(), |percent| format!("{percent}%"));
            controller.say(format!("search {moves} {:.2} 0 {depth}", line.score.discs()));
        }
    };
    let count = number(count, 1..=u32::MAX)? as usize;
    let limits = state.limits(player, None).multi_pv(count);
    let analysis = player.search(limits, &|| controller.is_stopped(), report)?;
    report_nodes(controller, &analysis);
    Ok(())
}

/// Scores each position of the game, for Black. From the end back, the TT helps with the one before.
fn analyze(Session { player, controller, state }: &mut Session<NBoard>, _: &str) -> Result<()> {
    let end = player.game().plies();
    loop {
        let limits = state.limits(player, None).multi_pv(1);
        let analysis = player.search(limits, &|| controller.is_stopped(), &mut |_| {});
        let score = analysis.ok().map(|analysis| analysis.best.score.discs());
        let score = score.or(player.game().final_margin().map(f64::from));
        let Some(score) = score.filter(|_| !controller.is_stopped()) else { break };
        // Unlike a minus sign, the subtraction makes no negative zero.
        let score = if player.game().turn() == Color::Black { score } else { 0.0 - score };
        controller.say(format!("analysis {} {score:.2}", player.game().plies()));
        let Some(before) = player.game().plies().checked_sub(1) else { break };
        // `undo` would take a pass that was left out back along with the move after it.
        player.rewind(before);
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
fn each_clock_loses_the_seconds_of_its_own_moves() {
    let board = Variant::Othello.write_position(Variant::Othello.start());
    let clocks = |fields| {
        let moves = "B[F5//1.5]W[d6/-1.00/1:00]B[PA/2]W[pass//nan]";
        let (text, mut state) =
            (format!("(;GM[othello] BO[8 {board}]{fields}{moves};)"), NBoard::default());
        state.set_clocks(&GgfGame::read(&text).unwrap());
        [state.clocks.black, state.clocks.white].map(|it| it.map(|it| it.left().as_secs_f64()))
    };
    assert_eq!(clocks("TI[15:00//02:00]"), [Some(898.5), Some(840.0)]);
    assert_eq!(clocks("TW[1:00/0:05]TI[10]"), [Some(8.5), Some(10.0)]);
    assert_eq!(clocks("TI[0]"), [None, None]);
}
