//! The course of a game: whose turn it is, what is shown, and how it ends.

use std::io;
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use anyhow::Result;

use super::board::View;
use super::clocks::Clocks;
use super::commands;
use super::console::Console;
use super::history::History;
use crate::engine::Status;
use crate::formats::records::{Decision, GameRecord};
use crate::game::{Action, ByColor, Color, Setup};
use crate::platform::text::joined;
use crate::player::Player;

const LINE_WIDTH: usize = 79;

#[derive(Clone, Copy)]
pub(crate) struct Seating {
    /// The side of the one person, or `None` if two play each other.
    pub(crate) person: Option<Color>,
    pub(crate) marks: bool,
}

pub(crate) struct Table {
    pub(super) player: Player,
    pub(super) console: Console,
    pub(super) seating: Seating,
    pub(super) sitting: Sitting,
    /// Is set by Ctrl-C.
    interrupted: &'static AtomicBool,
}

/// What belongs to one game.
pub(super) struct Sitting {
    pub(super) clocks: Clocks,
    /// The side that lost other than by the rules, and how.
    pub(super) forfeit: Option<(Color, Forfeit)>,
    pub(super) is_helped: bool,
    /// A game goes into the score history only the first time that it ends.
    pub(super) is_scored: bool,
    /// The moves when the game was last saved or loaded, and whether it had been forfeited.
    saved: (Vec<Action>, bool),
    pub(super) saved_as: Option<PathBuf>,
    pub(super) is_shown: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Forfeit {
    Resignation,
    Time,
}

impl Sitting {
    pub(super) fn of(player: &Player) -> Self {
        let usual_start = Setup { turn: player.game().turn(), ..player.variant().start() };
        Self {
            clocks: Clocks::new(player.time_control()),
            forfeit: None,
            is_helped: player.game().plies() > 0 || player.game().position() != usual_start,
            is_scored: matches!(player.game().status(), Status::Over(_)),
            saved: (player.game().history(), false),
            saved_as: None,
            is_shown: false,
        }
    }
}

impl Table {
    pub(crate) fn new(
        player: Player,
        console: Console,
        seating: Seating,
        interrupted: &'static AtomicBool,
    ) -> Self {
        Self { sitting: Sitting::of(&player), player, console, seating, interrupted }
    }

    /// Plays until the user leaves.
    pub(crate) fn run(mut self) -> Result<()> {
        let title = self.player.game().title();
        self.console
            .say(format!("Playing {title}. Type a move, rules for how to play, or help."))?;
        loop {
            if let Some(mover) = self.mover().filter(|_| !self.is_up_to_a_person()) {
                self.move_unasked(mover)?;
                continue;
            }
            if !self.sitting.is_shown {
                self.show()?;
            }
            let prompt = self.mover().map_or("> ".into(), |mover| format!("{mover}> "));
            let line = self.console.ask(&prompt)?.unwrap_or_else(|| "quit".into());
            self.interrupted.store(false, Relaxed);
            if let Some(mover) =
                self.mover().filter(|&mover| self.sitting.clocks.has_run_out(mover))
            {
                self.forfeit(mover, Forfeit::Time);
                self.show()?;
            }
            match commands::run(&mut self, &line) {
                Ok(ControlFlow::Continue(())) => {}
                Ok(ControlFlow::Break(())) => return Ok(()),
                Err(refusal) => self.console.say(format!("{refusal:#}"))?,
            }
        }
    }

    /// The side to move, unless the game is over.
    pub(super) fn mover(&self) -> Option<Color> {
        let Status::ToMove { turn, .. } = self.player.game().status() else { return None };
        self.sitting.forfeit.is_none().then_some(turn)
    }

    /// Whether a person has to choose the next move.
    pub(super) fn is_up_to_a_person(&self) -> bool {
        let game = self.player.game();
        self.seating.person.is_none_or(|person| person == game.turn())
            && game.legal() != [Action::Pass]
    }

    pub(super) fn forfeit(&mut self, loser: Color, how: Forfeit) {
        self.sitting.clocks.stop(Some(loser));
        (self.sitting.forfeit, self.sitting.is_shown) = (Some((loser, how)), false);
    }

    pub(super) fn note_saved(&mut self, path: PathBuf) {
        (self.sitting.saved, self.sitting.saved_as) = (self.state(), Some(path));
    }

    pub(super) fn is_unsaved(&self) -> bool {
        self.player.game().plies() > 0 && self.sitting.saved != self.state()
    }

    fn state(&self) -> (Vec<Action>, bool) {
        (self.player.game().history(), self.sitting.forfeit.is_some())
    }

    /// Tells whether Ctrl-C has been pressed since the last prompt.
    pub(super) fn interrupt(&self) -> impl Fn() -> bool + Sync + use<> {
        let interrupted = self.interrupted;
        || interrupted.load(Relaxed)
    }

    pub(super) fn record(&self) -> GameRecord {
        let mut record = self.player.record();
        if record.tags.names == ByColor::default()
            && let Some(person) = self.seating.person
        {
            record.tags.names[!person] = format!("negaply, level {}", self.player.level);
        }
        let forfeit = self.sitting.forfeit.map(|(loser, _)| Decision::Win(!loser));
        record.tags.result = forfeit.or(record.tags.result);
        record
    }

    /// Makes the engine's move, or anybody's forced pass.
    fn move_unasked(&mut self, mover: Color) -> Result<()> {
        if self.player.game().legal() == [Action::Pass] {
            self.player.play(Some(mover), &[Action::Pass])?;
            self.console.say(format!("{} cannot move, and passes.", capitalized(mover)))?;
        } else {
            if self.player.level.is_full_strength() {
                self.show()?;
                self.console.say("negaply is thinking. Ctrl-C makes it move now.")?;
            }
            if let Some(left) = self.sitting.clocks.left(mover, Some(mover)) {
                self.player.clocks[mover].set_left(left.as_secs_f64());
            }
            let action = self.player.genmove(Some(mover), &self.interrupt())?;
            self.console.say(format!("negaply plays {action}."))?;
            self.sitting.clocks.press(mover);
        }
        self.sitting.is_shown = false;
        Ok(())
    }

    fn show(&mut self) -> io::Result<()> {
        self.sitting.is_shown = true;
        let (variant, game, mover) = (self.player.variant(), self.player.game(), self.mover());
        let marks = if self.seating.marks && mover.is_some() && self.is_up_to_a_person() {
            game.legal()
        } else {
            Vec::new()
        };
        let is_turned = variant.is_draughts() && self.seating.person == Some(Color::Black);
        let view = View { game, marks: &marks, is_turned, has_color: self.console.has_color };
        let last =
            game.last_action().map_or(String::new(), |action| format!("Last move: {action}"));
        let [black, white] = [Color::Black, Color::White]
            .map(|color| format!("{}{}", view.sample(color), self.side(color)));
        let mut panel =
            [String::new(), black, white, String::new(), format!(" {last}")].into_iter();
        let rows = view
            .lines()
            .into_iter()
            .map(|row| format!("{row}  {}", panel.next().unwrap_or_default()));
        self.console
            .say(format!("\n{}\n", joined(rows.map(|row| row.trim_end().to_owned()), "\n")))?;
        if mover.is_none() {
            return self.conclude();
        }
        let words: Vec<_> = marks.iter().map(Action::to_string).collect();
        let in_a_line =
            (LINE_WIDTH - "Moves: ".len()) / words.iter().map(|it| it.len() + 1).max().unwrap_or(1);
        let lines = joined(words.chunks(in_a_line.max(1)).map(|line| line.join(" ")), "\n       ");
        if words.is_empty() { Ok(()) } else { self.console.say(format!("Moves: {lines}")) }
    }

    /// A side's name, its discs or pieces, and its clock.
    fn side(&self, color: Color) -> String {
        let count = self.player.game().material()[color];
        let clock = self
            .sitting
            .clocks
            .left(color, self.mover())
            .map(|left| left.as_secs_f64().round() as u64);
        let clock = clock
            .map_or(String::new(), |seconds| format!("  {}:{:02}", seconds / 60, seconds % 60));
        let who = match self.seating.person {
            Some(person) if person == color => "you".into(),
            Some(_) => format!("negaply, {}", self.player.level),
            None => String::new(),
        };
        format!(" {} {count:2}{clock}  {who}", capitalized(color))
    }

    fn conclude(&mut self) -> io::Result<()> {
        let record = self.record();
        let (result, undo) = match self.sitting.forfeit {
            Some((loser, Forfeit::Time)) => {
                (format!("{} wins ({loser} ran out of time)", !loser), "")
            }
            Some((loser, Forfeit::Resignation)) => {
                (format!("{} wins ({loser} resigned)", !loser), " undo,")
            }
            None => (record.game.status().to_string(), " undo,"),
        };
        let praise = match (self.seating.person, record.decision()) {
            (Some(person), Some(Decision::Win(winner))) if person == winner => " Well played!",
            _ => "",
        };
        self.console
            .say(format!("Game over: {result}.{praise} Type new,{undo} save FILE or quit."))?;
        if std::mem::replace(&mut self.sitting.is_scored, true) {
            return Ok(());
        }
        let level =
            self.seating.person.map_or("two people".into(), |_| self.player.level.to_string());
        let color = self.seating.person.unwrap_or(Color::Black);
        let kept = History::of_user()
            .and_then(|it| it.add(&record, &level, color, self.sitting.is_helped));
        kept.or_else(|error| self.console.say(format!("{error:#}")))
    }
}

fn capitalized(color: Color) -> String {
    format!("{color:?}")
}
