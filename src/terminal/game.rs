//! The course of a game: whose turn it is, what is shown, and how it ends.

use std::path::PathBuf;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use anyhow::Result;

use super::advice::{self, SKILL};
use super::board::BoardView;
use super::clocks::Clocks;
use super::console::{Console, say};
use super::history;
use crate::engine::Status;
use crate::formats::records::{Decision, GameRecord};
use crate::game::{Action, ByColor, Color, Setup};
use crate::platform::text::joined;
use crate::player::Player;

const LINE_WIDTH: usize = 79;

#[derive(Clone, Copy)]
pub(crate) struct PlaySettings {
    /// The side of the one person, or `None` if two play each other.
    pub(crate) person: Option<Color>,
    pub(crate) marks: bool,
}

pub(super) struct Terminal {
    pub(super) player: Player,
    pub(super) console: Console,
    pub(super) settings: PlaySettings,
    pub(super) current: CurrentGame,
    pub(super) has_quit: bool,
    /// Set by Ctrl-C.
    pub(super) interrupted: &'static AtomicBool,
}

/// What belongs to one game.
pub(super) struct CurrentGame {
    pub(super) clocks: Clocks,
    /// The side that lost other than by the rules, and how.
    pub(super) forfeit: Option<(Color, Forfeit)>,
    pub(super) is_helped: bool,
    /// A game goes into the score history only the first time that it ends.
    pub(super) is_scored: bool,
    /// The moves when the game was last saved or loaded, and whether it had been forfeited.
    pub(super) saved: (Vec<Action>, bool),
    pub(super) saved_as: Option<PathBuf>,
    pub(super) is_shown: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Forfeit {
    Resignation,
    Time,
}

impl CurrentGame {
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

impl Terminal {
    /// The side to move, unless the game is over.
    pub(super) fn mover(&self) -> Option<Color> {
        let Status::ToMove { turn, .. } = self.player.game().status() else { return None };
        self.current.forfeit.is_none().then_some(turn)
    }

    /// Whether a person has to choose the next move.
    pub(super) fn is_up_to_a_person(&self) -> bool {
        let game = self.player.game();
        self.settings.person.is_none_or(|person| person == game.turn())
            && game.legal() != [Action::Pass]
    }

    pub(super) fn forfeit(&mut self, loser: Color, how: Forfeit) {
        self.current.clocks.stop(Some(loser));
        (self.current.forfeit, self.current.is_shown) = (Some((loser, how)), false);
    }

    /// What tells whether the game has changed since it was saved.
    pub(super) fn state(&self) -> (Vec<Action>, bool) {
        (self.player.game().history(), self.current.forfeit.is_some())
    }

    /// Tells whether Ctrl-C has been pressed since the last prompt.
    pub(super) fn interrupt(&self) -> impl Fn() -> bool + Sync + use<> {
        let interrupted = self.interrupted;
        || interrupted.load(Relaxed)
    }

    pub(super) fn record(&self) -> GameRecord {
        let mut record = self.player.record();
        if record.tags.names == ByColor::default()
            && let Some(person) = self.settings.person
        {
            record.tags.names[!person] = match self.player.skill {
                Some(_) => format!("negaply, {}", self.strength()),
                None => format!("negaply, level {}", self.strength()),
            };
        }
        let forfeit = self.current.forfeit.map(|(loser, _)| Decision::Win(!loser));
        record.tags.result = forfeit.or(record.tags.result);
        record
    }

    /// Makes the engine's move, or anybody's forced pass.
    pub(super) fn move_unasked(&mut self, mover: Color) -> Result<()> {
        if self.player.game().legal() == [Action::Pass] {
            self.player.play(Some(mover), &[Action::Pass])?;
            say(format!("{} cannot move, and passes.", capitalized(mover)))?;
        } else {
            if self.player.is_full_strength() {
                self.show()?;
                say("negaply is thinking. Ctrl-C makes it move now.")?;
            }
            if let Some(left) = self.current.clocks.left(mover, Some(mover)) {
                self.player.clocks[mover].set_left(left.as_secs_f64());
            }
            let action = self.player.genmove(Some(mover), &self.interrupt())?;
            say(format!("negaply plays {action}."))?;
            self.current.clocks.press(mover);
        }
        self.current.is_shown = false;
        Ok(())
    }

    pub(super) fn show(&mut self) -> Result<()> {
        self.current.is_shown = true;
        let (variant, game, mover) = (self.player.variant(), self.player.game(), self.mover());
        let marks = if self.settings.marks && mover.is_some() && self.is_up_to_a_person() {
            game.legal()
        } else {
            Vec::new()
        };
        let is_turned = variant.is_draughts() && self.settings.person == Some(Color::Black);
        let view = BoardView { game, marks: &marks, is_turned, has_color: self.console.has_color };
        let last = game.last_action().map_or(String::new(), |it| format!(" Last move: {it}"));
        let side = |color| view.sample(color) + &self.side(color);
        let mut panel =
            [String::new(), side(Color::Black), side(Color::White), String::new(), last]
                .into_iter();
        let beside =
            |row| format!("{row}  {}", panel.next().unwrap_or_default()).trim_end().to_owned();
        say(format!("\n{}\n", joined(view.lines().into_iter().map(beside), "\n")))?;
        if mover.is_none() {
            return self.conclude();
        }
        let words: Vec<_> = marks.iter().map(Action::to_string).collect();
        let in_a_line =
            (LINE_WIDTH - "Moves: ".len()) / words.iter().map(|it| it.len() + 1).max().unwrap_or(1);
        let lines = joined(words.chunks(in_a_line.max(1)).map(|line| line.join(" ")), "\n       ");
        if words.is_empty() { Ok(()) } else { say(format!("Moves: {lines}")) }
    }

    /// A side's name, its discs or pieces, and its clock.
    fn side(&self, color: Color) -> String {
        let count = self.player.game().material()[color];
        let clock = self.current.clocks.left(color, self.mover()).map_or(String::new(), |left| {
            let seconds = left.as_secs_f64().round() as u64;
            format!("  {}:{:02}", seconds / 60, seconds % 60)
        });
        let who = match self.settings.person {
            Some(person) if person == color => "you".into(),
            Some(_) => format!("negaply, {}", self.strength()),
            None => String::new(),
        };
        format!(" {} {count:2}{clock}  {who}", capitalized(color))
    }

    fn conclude(&mut self) -> Result<()> {
        let record = self.record();
        let (result, undo) = match self.current.forfeit {
            Some((loser, Forfeit::Time)) => {
                (format!("{} wins ({loser} ran out of time)", !loser), "")
            }
            Some((loser, Forfeit::Resignation)) => {
                (format!("{} wins ({loser} resigned)", !loser), " undo,")
            }
            None => (record.game.status().to_string(), " undo,"),
        };
        let praise = match (self.settings.person, record.decision()) {
            (Some(person), Some(Decision::Win(winner))) if person == winner => " Well played!",
            _ => "",
        };
        say(format!("Game over: {result}.{praise} Type new,{undo} review, save FILE or quit."))?;
        if std::mem::replace(&mut self.current.is_scored, true) {
            return Ok(());
        }
        let level = self.settings.person.map_or(history::TWO_PEOPLE.into(), |_| self.strength());
        let color = self.settings.person.unwrap_or(Color::Black);
        let kept = history::add(&record, &level, color, self.current.is_helped);
        kept.or_else(|error| say(format!("{error:#}")))?;
        self.suggest_skill()
    }

    /// Scores that cannot be read suggest nothing. Keeping the next one tells what is wrong.
    pub(super) fn suggest_skill(&self) -> Result<()> {
        let advice = advice::suggestion(&self.player.game().title(), self.player.skill);
        advice.ok().flatten().filter(|_| self.settings.person.is_some()).map_or(Ok(()), say)
    }

    /// The skill if there is one, and else the level.
    fn strength(&self) -> String {
        self.player.skill.map_or(self.player.level.to_string(), |skill| format!("{SKILL}{skill}"))
    }
}

fn capitalized(color: Color) -> String {
    format!("{color:?}")
}
