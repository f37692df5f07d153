//! What the player holds, and every change to it besides thinking.

use std::sync::Arc;

use anyhow::Result;

use super::clock::GameClock;
use super::knowledge::{Books, Tablebases};
use super::level::Level;
use super::skill::Skill;
use super::time_control::TimeControl;
use crate::book::{BookKey, LearningFile};
use crate::engine::{Engine, Game, Status, Variant};
use crate::formats::records::{GameRecord, Tags, today};
use crate::game::random::{Random, generator};
use crate::game::{Action, BadPosition, ByColor, Color, Goal, Outcome, Setup};
use crate::search::{Algorithm, Pondered, ThreadPool, TranspositionTable, TtTooLarge};

const DEFAULT_HASH_MEBIBYTES: usize = 64;

pub(crate) struct Player {
    pub(super) game: Box<dyn Game>,
    pub(crate) level: Level,
    /// Weakens the player's own moves, beside the level.
    pub(crate) skill: Option<Skill>,
    /// How sure a search to the end of Othello must be, in percent, whatever the level says.
    pub(crate) confidence: Option<u8>,
    /// Whether only the best book moves are played, whatever the option `variety` says.
    pub(crate) plays_main_lines: bool,
    pub(crate) clocks: ByColor<GameClock>,
    pub(super) options: Options,
    pub(super) tt: TranspositionTable,
    pub(super) pool: ThreadPool,
    /// What filled the TT: the evaluation's checksum, and whether a handicap held.
    pub(super) tt_owner: (u32, bool),
    pub(super) books: Books,
    pub(super) tablebases: Tablebases,
    pub(super) learning: Option<LearningFile>,
    /// What a loaded file said about the game, and the moves that it had then.
    origin: Option<(Tags, Vec<Action>)>,
    pub(super) random: Random,
    /// Whether the last change to the game was this player's own move.
    pub(super) awaits_reply: bool,
    /// The position that pondering expects next, and how far it has searched that.
    pub(super) pondered: Option<(Setup, Pondered)>,
}

/// The options that are plain values.
#[derive(Default)]
pub(super) struct Options {
    pub(super) nodes: Option<u64>,
    pub(super) seed: Option<u64>,
    /// In seconds.
    pub(super) overhead: Option<f64>,
    pub(super) ponder: bool,
    /// In discs or men.
    pub(super) variety: Option<f64>,
    pub(super) classic: bool,
    pub(super) algorithm: Option<Algorithm>,
    /// The name of the file.
    pub(super) learn: Option<String>,
    /// The file's name, its game, and an engine with what it held when it was set.
    pub(super) weights: Option<(String, BookKey, Arc<dyn Engine>)>,
}

impl Player {
    pub(crate) fn new() -> Result<Self, TtTooLarge> {
        Ok(Self {
            game: Variant::Othello.game(Goal::Win),
            level: Level::Max,
            skill: None,
            confidence: None,
            plays_main_lines: false,
            clocks: both(TimeControl::Off),
            tt: TranspositionTable::new(DEFAULT_HASH_MEBIBYTES)
                .or_else(|_| TranspositionTable::new(1))?,
            pool: ThreadPool::SINGLE,
            tt_owner: (0, false),
            books: Books::builtin(),
            tablebases: Tablebases::usual(),
            learning: None,
            origin: None,
            random: generator(None),
            options: Options::default(),
            awaits_reply: false,
            pondered: None,
        })
    }

    /// Starts a game. Unless the player learns, nothing that earlier games taught it carries over.
    pub(crate) fn new_game(&mut self, variant: Variant, goal: Goal) {
        (self.game, self.origin) = (variant.game(goal), None);
        self.tt.clear();
        self.pondered = None;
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
        let tags = match &self.origin {
            Some((tags, moves)) if *moves == self.game.history() => tags.clone(),
            Some((tags, _)) => Tags { result: None, ..tags.clone() },
            None => Tags { date: today(), ..Tags::default() },
        };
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
    /// What earlier searches of that variant found stays in the TT.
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
            self.tt.clear();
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

    /// Plays or takes back. A change that fails must leave the game as it was.
    pub(crate) fn change_game<E: Into<anyhow::Error>>(
        &mut self,
        change: impl FnOnce(&mut dyn Game) -> Result<(), E>,
    ) -> Result<()> {
        change(&mut *self.game).map_err(Into::into).map(|()| self.note_change())
    }

    fn note_change(&mut self) {
        self.awaits_reply = false;
        if let Some(learning) = &mut self.learning {
            learning.keep_plies(self.game.plies());
        }
        self.learn_from_result();
    }

    /// Takes back all plies after the first `kept`.
    pub(crate) fn rewind(&mut self, kept: usize) {
        self.game.rewind(kept);
        self.note_change();
    }

    /// Plays moves that are not this player's own choice. `color`, if given, makes the first.
    pub(crate) fn play(&mut self, color: Option<Color>, actions: &[Action]) -> Result<()> {
        self.change_game(|game| game.play(color, actions))
    }

    pub(crate) fn time_control(&self) -> TimeControl {
        self.clocks.black.control
    }

    /// Sets the control and restarts both clocks.
    pub(crate) fn set_time_control(&mut self, control: TimeControl) {
        self.clocks = both(control);
        self.prepare();
    }

    pub(crate) fn restart_clocks(&mut self) {
        self.set_time_control(self.time_control());
    }

    /// Lets the learning file learn from the game so far.
    pub(crate) fn end_game(&mut self) {
        self.learning.iter_mut().for_each(LearningFile::end_game);
    }

    /// Ends pondering until this player has moved again.
    pub(crate) fn expect_no_reply(&mut self) {
        self.awaits_reply = false;
    }

    /// Empties the TT, where scores from another game or other knowledge would mislead.
    pub(crate) fn forget_searches(&mut self) {
        self.tt.clear();
        self.prepare();
    }

    /// What is wrong with the tablebases.
    pub(crate) fn tablebase_remarks(&self) -> &[String] {
        &self.tablebases.remarks
    }

    pub(super) fn learn_from_result(&mut self) {
        if let Some(learning) = &mut self.learning
            && let Status::Over(Outcome { winner: Some(winner), .. }) = self.game.status()
        {
            learning.learn_from_loss(!winner);
        }
    }

    /// Under a time control, opens now what the next search needs.
    pub(super) fn prepare(&mut self) {
        if self.time_control() != TimeControl::Off {
            self.warm_up();
        }
    }
}

fn both(control: TimeControl) -> ByColor<GameClock> {
    ByColor { black: control, white: control }.map(GameClock::new)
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
    player.genmove(None, &|| true).unwrap();
    assert!(ponders(&mut player));
    player.expect_no_reply();
    assert!(!ponders(&mut player));
}
