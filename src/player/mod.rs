//! The one player behind every protocol: a game, a level, clocks and options.

mod clock;
mod level;
mod options;
mod terms;
mod time_control;

use std::time::Duration;

use rand::seq::IndexedRandom;
use thiserror::Error;

use self::clock::Clock;
pub(crate) use self::level::Level;
pub(crate) use self::options::OPTIONS;
use self::options::Options;
pub(crate) use self::terms::{Allowance, Terms};
pub(crate) use self::time_control::{TimeControl, read_duration, read_seconds};
use crate::engine::{Analysis, Engine, Game, Status, Variant};
use crate::game::{Action, BadPosition, ByColor, Color, Goal, IllegalMove};
use crate::random::{Random, generator};
use crate::search::{
    Aim, Budget, Depth, Interrupt, Limits, MAX_DEPTH, Request, Stopwatch, Table, TableTooLarge,
    Watch,
};

const DEFAULT_HASH_MEBIBYTES: usize = 64;

/// The time for a search that nothing else limits.
const DEFAULT_TIME: TimeControl = TimeControl::PerMove(Duration::from_secs(1));

pub(crate) struct Player {
    variant: Variant,
    engine: Box<dyn Engine>,
    level: Level,
    control: TimeControl,
    clocks: ByColor<Clock>,
    options: Options,
    table: Table,
    random: Random,
    /// Whether the last change to the game was this player's own move.
    awaits_reply: bool,
}

/// A move that was chosen and not yet played.
pub(crate) struct Choice {
    pub(crate) action: Action,
    /// There is none for a forced or a random move.
    pub(crate) analysis: Option<Analysis>,
    pub(crate) time: Duration,
    mover: Color,
}

#[derive(Debug, Error)]
pub(crate) enum BadGame {
    #[error(transparent)]
    Position(#[from] BadPosition),
    #[error(transparent)]
    Move(#[from] IllegalMove),
}

#[derive(Debug, Error)]
pub(crate) enum CannotSearch {
    #[error("the game is over: {0}")]
    GameOver(Status),
    #[error(transparent)]
    Illegal(#[from] IllegalMove),
}

impl Player {
    pub(crate) fn new() -> Result<Self, TableTooLarge> {
        let options = Options::default();
        Ok(Self {
            variant: Variant::Othello,
            engine: Variant::Othello.engine(Goal::Win),
            level: Level::Max,
            control: TimeControl::Off,
            clocks: ByColor::default(),
            table: Table::new(DEFAULT_HASH_MEBIBYTES, Variant::Othello.tenancy())?,
            random: generator(options.seed),
            options,
            awaits_reply: false,
        })
    }

    /// Starts a game. Nothing that earlier games taught the player carries over.
    pub(crate) fn new_game(&mut self, variant: Variant, goal: Goal) {
        (self.variant, self.engine) = (variant, variant.engine(goal));
        self.table.reassign(variant.tenancy());
        self.restart_clocks();
        self.random = generator(self.options.seed);
        self.awaits_reply = false;
    }

    /// Takes over a whole game or none of it, for controllers that send one before each search.
    /// What earlier searches of that variant found stays in the table.
    pub(crate) fn set_game(
        &mut self,
        variant: Variant,
        start: &str,
        moves: &[Action],
    ) -> Result<(), BadGame> {
        let mut engine = variant.engine(self.game().goal());
        engine.game_mut().set_up(start)?;
        engine.game_mut().play(None, moves)?;
        if variant != self.variant {
            self.table.reassign(variant.tenancy());
        }
        (self.variant, self.engine, self.awaits_reply) = (variant, engine, false);
        Ok(())
    }

    pub(crate) fn variant(&self) -> Variant {
        self.variant
    }

    pub(crate) fn game(&self) -> &dyn Game {
        self.engine.game()
    }

    /// Plays, takes back or sets up. A change that fails must leave the game as it was.
    pub(crate) fn change_game<E>(
        &mut self,
        change: impl FnOnce(&mut dyn Game) -> Result<(), E>,
    ) -> Result<(), E> {
        change(self.engine.game_mut())?;
        self.awaits_reply = false;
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

    /// Chooses a move for `color`, or for the side to move, and plays it.
    pub(crate) fn make_move(
        &mut self,
        color: Option<Color>,
        interrupt: Interrupt,
    ) -> Result<Action, CannotSearch> {
        let choice = self.decide(color, Terms::default(), interrupt, &mut |_| {})?;
        self.play_own(&choice)?;
        Ok(choice.action)
    }

    /// Chooses a move without playing it, and calls `progress` after each depth.
    pub(crate) fn choose(
        &mut self,
        terms: Terms,
        interrupt: Interrupt,
        progress: &mut dyn FnMut(&Analysis),
    ) -> Result<Choice, CannotSearch> {
        if self.game().legal().is_empty() {
            return Err(CannotSearch::GameOver(self.game().status()));
        }
        Ok(self.decide(None, terms, interrupt, progress)?)
    }

    /// Plays the move, and charges its time to the mover's clock.
    pub(crate) fn play_own(&mut self, choice: &Choice) -> Result<(), IllegalMove> {
        self.engine.game_mut().play(Some(choice.mover), std::slice::from_ref(&choice.action))?;
        self.clocks[choice.mover].charge(self.control, choice.time, self.options.overhead);
        self.awaits_reply = true;
        Ok(())
    }

    /// The best `count` moves within the level, time and node limits.
    pub(crate) fn hint(
        &mut self,
        count: usize,
        terms: Terms,
        interrupt: Interrupt,
        progress: &mut dyn FnMut(&Analysis),
    ) -> Result<Analysis, CannotSearch> {
        self.study(Aim::Best(count), self.limits(self.game(), terms), interrupt, progress)
    }

    /// The proven result, unless the time control or an interrupt comes first.
    pub(crate) fn solve(&mut self, interrupt: Interrupt) -> Result<Analysis, CannotSearch> {
        let time = self.budget(self.control, self.game()).map(|budget| Budget::fixed(budget.hard));
        self.study(Aim::Proof, Limits { time, ..Limits::default() }, interrupt, &mut |_| {})
    }

    /// Searches without a limit, and calls `progress` after each depth.
    pub(crate) fn analyze(
        &mut self,
        count: usize,
        interrupt: Interrupt,
        progress: &mut dyn FnMut(&Analysis),
    ) -> Result<Analysis, CannotSearch> {
        self.study(Aim::Best(count), Limits::default(), interrupt, progress)
    }

    /// Uses the opponent's time, if pondering is on: searching the opponent's position fills the
    /// table with answers to the likely replies, most of all to the best one.
    pub(crate) fn ponder(&mut self, interrupt: Interrupt) {
        if self.options.ponder && self.awaits_reply && self.level != Level::Random && !interrupt() {
            self.choose_evaluation();
            let depth = self.level.depth(self.empties()).map(|depth| (depth + 1).min(MAX_DEPTH));
            let (limits, watch) =
                (Limits { depth, ..Limits::default() }, Stopwatch::start(interrupt));
            self.engine.search(&self.request(Aim::Best(1), limits, &watch), &mut |_| {});
        }
    }

    /// Ends pondering until this player has moved again.
    pub(crate) fn expect_no_reply(&mut self) {
        self.awaits_reply = false;
    }

    /// Does now what the first search would otherwise do on its clock.
    pub(crate) fn warm_up(&mut self) {
        self.table.make_resident();
        self.choose_evaluation();
    }

    /// Empties the table, where scores from another evaluation or game would mislead.
    pub(crate) fn forget_searches(&mut self) {
        self.table.clear();
        self.prepare();
    }

    fn decide(
        &mut self,
        color: Option<Color>,
        terms: Terms,
        interrupt: Interrupt,
        progress: &mut dyn FnMut(&Analysis),
    ) -> Result<Choice, IllegalMove> {
        let watch = Stopwatch::start(interrupt);
        self.choose_evaluation();
        let mut engine = self.engine.duplicate();
        if let Some(color) = color {
            engine.game_mut().give_turn(color)?;
        }
        let (mover, legal) = (engine.game().turn(), engine.game().legal());
        let (action, analysis) = if legal.len() == 1 || self.level == Level::Random {
            (legal.choose(&mut self.random).cloned(), None)
        } else {
            let request = self.request(Aim::Best(1), self.limits(engine.game(), terms), &watch);
            let analysis = engine.search(&request, progress);
            (analysis.as_ref().map(|analysis| analysis.best.mv.clone()), analysis)
        };
        self.table.age();
        // Where the game is over, the rules decide whether a pass will do.
        let action = action.unwrap_or(Action::Pass);
        Ok(Choice { action, analysis, time: watch.elapsed(), mover })
    }

    fn study(
        &mut self,
        aim: Aim,
        limits: Limits,
        interrupt: Interrupt,
        progress: &mut dyn FnMut(&Analysis),
    ) -> Result<Analysis, CannotSearch> {
        let watch = Stopwatch::start(interrupt);
        self.choose_evaluation();
        let analysis = self.engine.search(&self.request(aim, limits, &watch), progress);
        self.table.age();
        analysis.ok_or_else(|| CannotSearch::GameOver(self.game().status()))
    }

    fn request<'a>(&'a self, aim: Aim, limits: Limits, watch: &'a Stopwatch) -> Request<'a> {
        Request { aim, limits, threads: self.options.threads, table: &self.table, watch }
    }

    fn limits(&self, game: &dyn Game, terms: Terms) -> Limits {
        let levels = terms.level.into_iter().chain([self.level]);
        let limits = Limits {
            depth: levels.filter_map(|level| level.depth(self.empties())).min(),
            nodes: terms.nodes.into_iter().chain(self.options.nodes).min(),
            time: match terms.time {
                Some(time) => time.budget(game.moves_ahead(), self.options.overhead),
                None => self.budget(self.control, game),
            },
        };
        if limits == Limits::default() && terms.time.is_none() {
            return Limits { time: self.budget(DEFAULT_TIME, game), ..limits };
        }
        limits
    }

    /// The empty squares of a game of Othello that is under way.
    fn empties(&self) -> Option<Depth> {
        let Status::ToMove { material, .. } = self.game().status() else { return None };
        (self.variant == Variant::Othello).then(|| 64 - (material.black + material.white) as Depth)
    }

    fn budget(&self, control: TimeControl, game: &dyn Game) -> Option<Budget> {
        self.clocks[game.turn()].budget(control, game.moves_ahead(), self.options.overhead)
    }

    fn prepare(&mut self) {
        if self.control != TimeControl::Off {
            self.warm_up();
        }
    }

    fn choose_evaluation(&mut self) {
        if self.options.classic {
            self.engine.use_classic();
        } else {
            self.engine.use_trained(self.options.weights.as_ref().map(|(_, loaded)| loaded));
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
