//! The one player behind every protocol: a game, a level, clocks and options.

mod clock;
mod game_clock;
mod level;
mod library;
mod options;
mod style;
mod terms;
mod think;
mod time_control;

use anyhow::Result;

use self::clock::Clock;
use self::library::{Books, Tablebases};
use self::options::Options;
use crate::book::LearningFile;
use crate::engine::{Game, Status, Variant};
use crate::formats::records::{GameRecord, Tags};
use crate::game::random::{Random, generator};
use crate::game::{Action, BadPosition, ByColor, Color, Goal, IllegalMove, Outcome, Setup};
use crate::search::{ThreadPool, TranspositionTable, TtTooLarge};

pub(crate) use self::game_clock::GameClock;
pub(crate) use self::level::Level;
pub(crate) use self::options::OPTIONS;
pub(crate) use self::style::Name;
pub(crate) use self::terms::{Allowance, Terms};
pub(crate) use self::think::{CannotSearch, Choice};
pub(crate) use self::time_control::{TimeControl, read_duration, read_seconds};

const DEFAULT_HASH_MEBIBYTES: usize = 64;

pub(crate) struct Player {
    game: Box<dyn Game>,
    level: Level,
    control: TimeControl,
    clocks: ByColor<Clock>,
    options: Options,
    tt: TranspositionTable,
    pool: ThreadPool,
    /// What filled the table: the evaluation's checksum, and whether a named level searched.
    tt_owner: (u32, bool),
    books: Books,
    tablebases: Tablebases,
    learning: Option<LearningFile>,
    /// What a loaded file said about the game, and the moves that it had then.
    origin: Option<(Tags, Vec<Action>)>,
    random: Random,
    /// Whether the last change to the game was this player's own move.
    awaits_reply: bool,
}

impl Player {
    pub(crate) fn new() -> Result<Self, TtTooLarge> {
        let (options, tt_layout) = (Options::default(), Variant::Othello.tt_layout());
        Ok(Self {
            game: Variant::Othello.game(Goal::Win),
            level: Level::Max,
            control: TimeControl::Off,
            clocks: ByColor::default(),
            tt: TranspositionTable::new(DEFAULT_HASH_MEBIBYTES, tt_layout)
                .or_else(|_| TranspositionTable::new(1, tt_layout))?,
            pool: ThreadPool::SINGLE,
            tt_owner: (0, false),
            books: Books::builtin(),
            tablebases: Tablebases::usual(),
            learning: None,
            origin: None,
            random: generator(options.seed),
            options,
            awaits_reply: false,
        })
    }

    /// Starts a game. Unless the player learns, nothing that earlier games taught it carries over.
    pub(crate) fn new_game(&mut self, variant: Variant, goal: Goal) {
        (self.game, self.origin) = (variant.game(goal), None);
        self.tt.set_layout(variant.tt_layout());
        self.end_game();
        self.restart_clocks();
        self.random = generator(self.options.seed);
        self.awaits_reply = false;
    }

    /// Starts a game where a recorded one ends.
    pub(crate) fn load(&mut self, GameRecord { game, tags }: GameRecord) {
        self.new_game(game.variant(), game.goal());
        (self.origin, self.game) = (Some((tags, game.history())), game);
    }

    /// The game so far. A loaded one keeps its tags, and its result while its moves are the same.
    pub(crate) fn record(&self) -> GameRecord {
        let tags = self.origin.as_ref().map_or_else(Tags::today, |(tags, moves)| Tags {
            result: tags.result.filter(|_| *moves == self.game().history()),
            ..tags.clone()
        });
        GameRecord { game: self.game.duplicate(), tags }
    }

    /// Starts again from a position of the same game.
    pub(crate) fn set_up(&mut self, position: Setup) -> Result<(), BadPosition> {
        self.game.set_up(position)?;
        self.end_game();
        (self.origin, self.awaits_reply) = (None, false);
        Ok(())
    }

    /// The same from a board string or a FEN.
    pub(crate) fn set_board(&mut self, text: &str) -> Result<(), BadPosition> {
        self.set_up(self.variant().read_position(text)?)
    }

    /// Takes over a whole game or none of it, for controllers that send one before each search.
    /// What earlier searches of that variant found stays in the table.
    pub(crate) fn set_game(
        &mut self,
        variant: Variant,
        start: Setup,
        moves: &[Action],
    ) -> Result<()> {
        let mut game = variant.game(self.game().goal());
        game.set_up(start)?;
        game.play(None, moves)?;
        if variant != self.variant() {
            self.tt.set_layout(variant.tt_layout());
        }
        // Discs only come and pieces only go, so any other change means another game.
        let (was, now) = (self.game().pieces(), game.pieces());
        if variant != self.variant() || if variant.is_draughts() { now > was } else { now < was } {
            self.end_game();
        }
        (self.game, self.awaits_reply) = (game, false);
        self.learn_from_result();
        Ok(())
    }

    pub(crate) fn variant(&self) -> Variant {
        self.game.variant()
    }

    pub(crate) fn game(&self) -> &dyn Game {
        &*self.game
    }

    /// Plays, takes back or sets up. A change that fails must leave the game as it was.
    pub(crate) fn change_game<E>(
        &mut self,
        change: impl FnOnce(&mut dyn Game) -> Result<(), E>,
    ) -> Result<(), E> {
        change(&mut *self.game)?;
        self.awaits_reply = false;
        if let Some(learning) = &mut self.learning {
            learning.keep_plies(self.game.plies());
        }
        self.learn_from_result();
        Ok(())
    }

    pub(crate) fn level(&self) -> Level {
        self.level
    }

    pub(crate) fn set_level(&mut self, level: Level) {
        self.level = level;
    }

    pub(crate) fn time_control(&self) -> TimeControl {
        self.control
    }

    /// Sets the control and restarts both clocks.
    pub(crate) fn set_time_control(&mut self, control: TimeControl) {
        self.control = control;
        self.restart_clocks();
    }

    pub(crate) fn restart_clocks(&mut self) {
        let clock = Clock::new(self.control);
        self.clocks = ByColor { black: clock, white: clock };
        self.prepare();
    }

    pub(crate) fn correct_clock(&mut self, color: Color, seconds: f64) {
        self.clocks[color].correct(seconds);
    }

    /// Says how many moves a clock must last for. 0 is the rest of the main time.
    pub(crate) fn correct_period(&mut self, color: Color, to_go: u32) {
        self.clocks[color].correct_period(to_go);
    }

    /// Plays the move, and charges its time to the mover's clock.
    pub(crate) fn play_own(&mut self, choice: &Choice) -> Result<(), IllegalMove> {
        self.game.play_one(Some(choice.mover), &choice.action)?;
        self.clocks[choice.mover].charge(self.control, choice.time, self.options.overhead);
        self.awaits_reply = true;
        self.learn_from_result();
        Ok(())
    }

    /// Lets a player that learns draw its lesson from the game so far.
    pub(crate) fn end_game(&mut self) {
        self.learning.iter_mut().for_each(LearningFile::end_game);
    }

    /// Ends pondering until this player has moved again.
    pub(crate) fn expect_no_reply(&mut self) {
        self.awaits_reply = false;
    }

    /// Empties the table, where scores from another game or other knowledge would mislead.
    pub(crate) fn forget_searches(&mut self) {
        self.tt.clear();
        self.prepare();
    }

    /// What is wrong with the endgame tables.
    pub(crate) fn table_remarks(&self) -> &[String] {
        &self.tablebases.remarks
    }

    fn learn_from_result(&mut self) {
        if let Some(learning) = &mut self.learning
            && let Status::Over(Outcome { winner: Some(winner), .. }) = self.game.status()
        {
            learning.rue(!winner);
        }
    }

    fn prepare(&mut self) {
        if self.control != TimeControl::Off {
            self.warm_up();
        }
    }
}

#[cfg(test)]
#[test]
fn pondering_lasts_only_while_a_reply_is_expected() {
    use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

    let ponders = |player: &mut Player| {
        let was_polled = AtomicBool::new(false);
        player.ponder(&|| was_polled.swap(true, Relaxed));
        was_polled.into_inner()
    };
    let mut player = Player::new().unwrap();
    player.set_option("ponder", "on").unwrap();
    player.make_move(None, &|| true).unwrap();
    assert!(ponders(&mut player));
    player.expect_no_reply();
    assert!(!ponders(&mut player));
}
