//! `-solve`: a search of each position in a file.

use std::fs::File;
use std::path::Path;
use std::sync::mpsc;
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use super::output::{self, HEADER, RULE, Root, warn};
use super::settings::ConsoleSettings;
use crate::engine::Analysis;
use crate::formats::obf;
use crate::platform::lines::{Line, file_lines};
use crate::player::{GameClock, Player, TimeControl};
use crate::protocol::inbox::{Inbox, Priority};
use crate::protocol::othello;
use crate::protocol::session::Controller;
use crate::search::Limits;

/// Writes a row for each position or, from verbosity 2, its board and a row for each depth.
/// A line that is no position is named on stderr, and makes the whole a failure.
pub(crate) fn solve_file(mut player: Player, path: &Path, settings: ConsoleSettings) -> Result<()> {
    let is_detailed = settings.verbosity >= 2;
    let name = path.display();
    let file = File::open(path).with_context(|| format!("cannot read {name}"))?;
    let (failure, failed) = mpsc::channel();
    let lines = file_lines(file).map_while(move |line| line.map_err(|e| failure.send(e)).ok());
    let inbox = Inbox::open(lines, |_: &Line| Priority::Queue)?;
    inbox.abandon_on_hang_up()?;
    othello::new_game(&mut player);
    let controller = Controller::new(inbox);
    let mut run =
        ProblemRun { player, controller, settings, is_detailed, nodes: 0, time: Duration::ZERO };

    let (mut line_number, mut problems, mut failures) = (0_u64, 0, 0);
    let frame = |run: &ProblemRun, text| (!is_detailed).then(|| run.controller.say(text));
    frame(&run, format!(" # |{HEADER}\n---+{RULE}"));
    while let Some(line) = run.controller.next() {
        line_number += 1;
        if obf::is_remark(&line.text) {
            continue;
        }
        problems += 1;
        if let Err(cause) = line.whole().and_then(|text| run.solve(problems, text)) {
            warn(&cause.context(format!("line {line_number} of {name}")));
            failures += 1;
        }
    }
    frame(&run, format!("---+{RULE}"));

    let ProblemRun { controller, nodes, time, .. } = run;
    let (speed, time) = (output::speed(nodes, time).unwrap_or(0), output::clock(time));
    controller.say(format!("{name}: {nodes} nodes in {time:>9} ({speed:8} nodes/s)."));
    controller.finish()?;
    failed.try_recv().map_or(Ok(()), Err).with_context(|| format!("cannot read {name}"))?;
    ensure!(problems > 0, "{name} holds no position");
    ensure!(failures == 0, "{failures} of the {problems} positions of {name} could not be read");
    Ok(())
}

struct ProblemRun {
    player: Player,
    controller: Controller,
    settings: ConsoleSettings,
    is_detailed: bool,
    /// Of all searches so far.
    nodes: u64,
    time: Duration,
}

impl ProblemRun {
    fn solve(&mut self, number: u64, position: &str) -> Result<()> {
        self.player.set_board(position)?;
        self.player.forget_searches();
        if self.is_detailed {
            let board = self.player.game().diagram();
            self.controller
                .say(format!("\n*** problem # {number} ***\n\n{board}\n\n{HEADER}\n{RULE}"));
        }
        let row = match self.player.game().final_margin() {
            Some(margin) => output::final_row(margin),
            None => self.search()?,
        };
        // Edax has a line of one space before the rule, and scripts count lines back from it.
        self.controller.say(if self.is_detailed {
            format!("{row}\n \n{RULE}")
        } else {
            format!("{number:3}|{row}")
        });
        Ok(())
    }

    fn search(&mut self) -> Result<String> {
        let (controller, root) = (&self.controller, Root::of(self.player.game()));
        let ConsoleSettings { noise, width, .. } = self.settings;
        let row = |analysis: &Analysis| output::row(analysis, &analysis.best, root, width);
        let progress = &mut |analysis: &Analysis| {
            if self.is_detailed && analysis.best.depth >= noise {
                controller.say(row(analysis));
            }
        };
        // Where no limit is set, a problem is solved to the end.
        let is_untimed = self.player.time_control() == TimeControl::Off;
        let endless = is_untimed.then(|| GameClock::new(TimeControl::Off));
        let limits = self.player.limits_with(Limits::default(), endless).multi_pv(1);
        let analysis = self.player.search(limits, &|| controller.is_stopped(), progress)?;
        self.nodes += analysis.nodes;
        self.time += analysis.time;
        Ok(row(&analysis))
    }
}
