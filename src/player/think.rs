//! How the player comes to a move or an analysis: from its book, its learning file, or a search.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, ensure};
use rand::seq::IndexedRandom;
use thiserror::Error;

use super::clock::GameClock;
use super::handicap::Handicap;
use super::level::{Level, empty_squares};
use super::state::Player;
use super::time_allocation::{allocate, lag};
use crate::book::BookKey;
use crate::engine::{Analysis, AnalysisLine, Engine, Game, ReportedScore, Status};
use crate::game::{Action, Color, Goal};
use crate::search::{
    Aim, Interrupt, Limits, MAX_DEPTH, Pondered, Report, Score, SearchClock, Shared, Stopwatch,
    TimeBudget,
};

/// The time for a search that nothing else limits.
const DEFAULT_SECONDS: f64 = 1.0;
/// The nodes for scoring a move that needed no search. They take a few milliseconds.
const APPRAISAL_NODES: u64 = 30_000;

/// A move that was chosen and not yet played.
pub(crate) struct ChosenMove {
    pub(crate) action: Action,
    /// There is none for a forced or a random move, or one from the book.
    pub(crate) analysis: Option<Analysis>,
    pub(crate) time: Duration,
    mover: Color,
}

#[derive(Debug, Error)]
#[error("the game is over: {0}")]
pub(crate) struct GameOver(Status);

type Progress<'a> = &'a mut dyn FnMut(&Analysis);

impl Player {
    /// The limits that the level, the options and the player's own clock set for this position.
    pub(crate) fn limits(&self) -> Limits {
        self.limits_in(self.game(), Limits::default(), None)
    }

    /// The same with a controller's limits. Its depth and nodes hold beside the player's, so that a
    /// level from the command line weakens the engine in any GUI. Its clock replaces the player's.
    pub(crate) fn limits_with(&self, caps: Limits, clock: Option<GameClock>) -> Limits {
        self.limits_in(self.game(), caps, clock)
    }

    /// Chooses a move for `color`, or for the side to move, and plays it.
    pub(crate) fn genmove(&mut self, color: Option<Color>, stop: Interrupt) -> Result<Action> {
        let mut game = self.game.duplicate();
        color.map_or(Ok(()), |color| game.give_turn(color))?;
        let limits = self.limits_in(&*game, Limits::default(), None);
        let choice = self.decide(&*game, limits, stop, &mut |_| {});
        self.play_own(&choice).map(|()| choice.action)
    }

    /// Chooses a move without playing it, and calls `progress` after each iteration.
    pub(crate) fn choose(
        &mut self,
        limits: Limits,
        stop: Interrupt,
        progress: Progress,
    ) -> Result<ChosenMove> {
        ensure!(!self.game.legal().is_empty(), GameOver(self.game.status()));
        Ok(self.decide(&*self.game.duplicate(), limits, stop, progress))
    }

    /// The analysis of a chosen move. One that was not searched gets the book's score, or else that
    /// of a short search within `limits`.
    pub(crate) fn appraise(
        &mut self,
        choice: &ChosenMove,
        limits: Limits,
        stop: Interrupt,
    ) -> Option<Analysis> {
        if choice.analysis.is_some() {
            return choice.analysis.clone();
        }
        if let Some(line) = self.book_line(&choice.action) {
            return Report::of([line], 0, choice.time);
        }
        let nodes = Some(limits.nodes.unwrap_or(u64::MAX).min(APPRAISAL_NODES));
        let limits = Limits { nodes, ..limits }.multi_pv(usize::MAX);
        let all = self.search(limits, stop, &mut |_| {}).ok()?;
        Report::of(all.lines().find(|line| line.mv == choice.action).cloned(), all.nodes, all.time)
    }

    /// Plays the move, and charges its time to the mover's clock.
    pub(crate) fn play_own(&mut self, choice: &ChosenMove) -> Result<()> {
        self.game.play_one(Some(choice.mover), &choice.action)?;
        let spent = choice.time.as_secs_f64();
        self.clocks[choice.mover].charge(spent + lag(self.options.overhead, spent));
        self.awaits_reply = true;
        self.learn_from_result();
        Ok(())
    }

    /// The best `count` moves within the player's own limits.
    pub(crate) fn hint(&mut self, count: usize, stop: Interrupt) -> Result<Analysis> {
        self.search(self.limits().multi_pv(count), stop, &mut |_| {})
    }

    /// Searches without the book, and calls `progress` after each iteration.
    pub(crate) fn search(
        &mut self,
        limits: Limits,
        stop: Interrupt,
        progress: Progress,
    ) -> Result<Analysis> {
        self.search_as(self.handicap(), limits, stop, progress)
    }

    /// The proven result, unless the time control or `stop` comes first.
    pub(crate) fn solve(&mut self, stop: Interrupt) -> Result<Analysis> {
        let budget =
            allocate(self.clocks[self.game.turn()], self.game.moves_ahead(), self.options.overhead);
        let time = budget.map(|budget| TimeBudget::fixed(budget.hard));
        let limits = Limits { time, aim: Aim::Proof, ..Limits::default() };
        self.search_as(None, limits, stop, &mut |_| {})
    }

    /// Searches whatever the level and the clock, and calls `progress` after each iteration.
    pub(crate) fn analyze(
        &mut self,
        count: usize,
        stop: Interrupt,
        progress: Progress,
    ) -> Result<Analysis> {
        let limits = Limits { algorithm: self.options.algorithm, ..Limits::default() };
        self.search_as(None, limits.multi_pv(count), stop, progress)
    }

    /// Uses the opponent's time, if pondering is on: searching the opponent's position fills the
    /// TT with answers to the likely replies, most of all to the best one.
    pub(crate) fn ponder(&mut self, stop: Interrupt) {
        if self.options.ponder && self.awaits_reply && self.uses_book_and_ponders() && !stop() {
            let engine = self.select_engine(None);
            let depth = self.level.depth_in(self.game()).map(|depth| (depth + 1).min(MAX_DEPTH));
            let (limits, clock) = (Limits { depth, ..Limits::default() }, &Stopwatch::start(stop));
            let analysis =
                engine.search(self.game(), limits, self.shared(None, clock), &mut |_| {});
            self.pondered = analysis.and_then(|Report { best, time, .. }| {
                let mut game = self.game.duplicate();
                game.play_one(None, &best.mv).ok()?;
                Some((game.position(), Pondered { time, depth: best.depth - 1 }))
            });
        }
    }

    /// Does now what the first search would otherwise do on its clock.
    pub(crate) fn warm_up(&mut self) {
        self.tt.make_resident();
        self.select_engine(self.handicap());
        if self.uses_book_and_ponders() {
            self.books.of(BookKey::of(self.game()));
        }
    }

    fn decide(
        &mut self,
        game: &dyn Game,
        limits: Limits,
        stop: Interrupt,
        progress: Progress,
    ) -> ChosenMove {
        let (clock, mover) = (Stopwatch::start(stop), game.turn());
        let of_skill = self.skill.map(|skill| skill.handicap(game.variant(), &mut self.random));
        let handicap = self.handicap().into_iter().chain(of_skill).reduce(Handicap::with);
        let limits = of_skill.map_or(limits, |handicap| handicap.limit(limits));
        let hit = self.pondered.take().filter(|(position, _)| *position == game.position());
        let limits = Limits { pondered: hit.map(|(_, pondered)| pondered), ..limits };
        let engine = self.select_engine(handicap);
        let (action, analysis) = if let Some(action) = self.without_search(game) {
            (action, None)
        } else {
            let randomized = handicap.filter(|handicap| handicap.spread > 0);
            let limits = limits.multi_pv(if randomized.is_some() { usize::MAX } else { 1 });
            let mut analysis = self.answer((&*engine, game), limits, handicap, &clock, progress);
            if let Some(handicap) = randomized {
                analysis = analysis.map(|analysis| handicap.choose(&analysis, &mut self.random));
            }
            // Where the game is over, the rules decide whether a pass will do.
            (analysis.as_ref().map_or(Action::Pass, |it| it.best.mv.clone()), analysis)
        };
        let learning = self.learning.as_mut().filter(|_| handicap.is_none());
        if let Some((learning, Report { best, .. })) = learning.zip(analysis.as_ref()) {
            learning.note_move(game, best);
            // A loser is not always told of the last move, so it learns once the loss is proven.
            if best.exact && best.score.score() < Score::DRAW {
                learning.learn_from_loss(mover);
            }
        }
        // A controller that ponders asks for a move without a clock, and after a hit asks again.
        if let Some(Report { best, time, .. }) = analysis.as_ref().filter(|_| limits.time.is_none())
        {
            self.pondered = Some((game.position(), Pondered { time: *time, depth: best.depth }));
        }
        ChosenMove { action, analysis, time: clock.elapsed(), mover }
    }

    /// A move that is forced, random or in the book.
    fn without_search(&mut self, game: &dyn Game) -> Option<Action> {
        let legal = game.legal();
        if legal.len() == 1 || self.level == Level::Random {
            return legal.choose(&mut self.random).cloned();
        }
        let book_key = BookKey::of(self.game());
        let margin = if self.plays_main_lines { 0 } else { self.variety() };
        let book = self.uses_book_and_ponders().then(|| self.books.of(book_key))?;
        if self.options.variety.is_none() && margin > 0 {
            return book.pick_safely(game, margin, &mut self.random);
        }
        book.pick(game, margin, &mut self.random)
    }

    fn book_line(&mut self, action: &Action) -> Option<AnalysisLine> {
        let (game, book_key) = (&*self.game, BookKey::of(self.game()));
        let book = self.uses_book_and_ponders().then(|| self.books.of(book_key))?;
        let known = book.moves(game).into_iter().find(|known| known.action == *action)?;
        let (exact, depth) = (known.source.exact, known.source.depth);
        let score = ReportedScore::of(known.score, exact, game.variant().is_draughts());
        let mut line = AnalysisLine::single(known.action, score, exact, depth);
        line.pv.extend(book.line_after(game, action));
        Some(line)
    }

    fn search_as(
        &mut self,
        handicap: Option<Handicap>,
        limits: Limits,
        stop: Interrupt,
        progress: Progress,
    ) -> Result<Analysis> {
        let clock = Stopwatch::start(stop);
        let (engine, game) = (self.select_engine(handicap), self.game.duplicate());
        let analysis = self.answer((&*engine, &*game), limits, handicap, &clock, progress);
        Ok(analysis.ok_or_else(|| GameOver(game.status()))?)
    }

    /// Takes the answer from the learning file, or else searches and stores it there.
    fn answer(
        &mut self,
        (engine, game): (&dyn Engine, &dyn Game),
        limits: Limits,
        handicap: Option<Handicap>,
        clock: &Stopwatch,
        progress: Progress,
    ) -> Option<Analysis> {
        let learns = handicap.is_none() && limits.algorithm.is_none();
        // A depth that reaches the end of Othello asks for a proof.
        let empties = empty_squares(game);
        let depth = limits.depth.filter(|&depth| empties.is_none_or(|end| depth < end));
        if let Some(learning) = self.learning.as_ref().filter(|_| learns)
            && let Some(lines) = learning.recall(game, limits.lines(), depth)
        {
            return Report::of(lines, 0, clock.elapsed()).inspect(progress);
        }
        let mut finished = None;
        let analysis = engine.search(game, limits, self.shared(handicap, clock), &mut |analysis| {
            progress(analysis);
            finished = self.learning.is_some().then(|| analysis.clone());
        });
        self.tt.age();
        // Of an iteration that was cut short, only a proof is worth keeping.
        let finished = analysis.clone().filter(|it| it.lines().all(|line| line.exact)).or(finished);
        // What the tablebase answered, with no nodes, needs no keeping.
        let finished = finished.filter(|it| learns && it.nodes > 0);
        if let Some((learning, finished)) = self.learning.as_mut().zip(finished.as_ref()) {
            learning.learn(game, finished);
        }
        analysis
    }

    /// A named level or a skill plays without the tablebase and without learnt scores.
    fn shared<'a>(&'a self, handicap: Option<Handicap>, clock: &'a Stopwatch) -> Shared<'a> {
        let is_usable = handicap.is_none() && self.game.goal() == Goal::Win;
        let tablebase = self.tablebases.of(self.variant()).filter(|_| is_usable);
        let learnt =
            self.learning.as_ref().filter(|_| handicap.is_none()).and_then(|file| file.learnt());
        Shared { tt: &self.tt, clock, pool: &self.pool, tablebase, learnt, params: None }
    }

    /// Chooses the evaluation, and opens what else a search with this handicap uses.
    fn select_engine(&mut self, handicap: Option<Handicap>) -> Arc<dyn Engine> {
        let book_key = BookKey::of(self.game());
        let engine = match &self.options.weights {
            _ if self.options.classic || handicap.is_some_and(|handicap| handicap.classic) => {
                self.variant().classic_engine(book_key.goal)
            }
            Some((_, key, engine)) if *key == book_key => engine.clone(),
            _ => self.variant().engine(book_key.goal),
        };
        let weights = engine.checksum();
        // Scores from another evaluation would mislead, and a weak level must not inherit deep ones.
        let tt_owner = (weights, handicap.is_some());
        if std::mem::replace(&mut self.tt_owner, tt_owner) != tt_owner {
            self.tt.clear();
        }
        if handicap.is_none() {
            self.tablebases.open(self.variant());
            self.learning.iter_mut().for_each(|learning| learning.refresh(book_key, weights));
        }
        engine
    }

    /// Whether neither the level nor a skill is meant to make its moves weak.
    pub(crate) fn is_full_strength(&self) -> bool {
        self.level.is_full_strength() && self.skill.is_none()
    }

    fn uses_book_and_ponders(&self) -> bool {
        self.is_full_strength() && self.options.algorithm.is_none()
    }

    fn handicap(&self) -> Option<Handicap> {
        self.level.handicap(self.variant())
    }

    fn limits_in(&self, game: &dyn Game, caps: Limits, clock: Option<GameClock>) -> Limits {
        let budget = |clock| allocate(clock, game.moves_ahead(), self.options.overhead);
        let depth = caps.depth.into_iter().chain(self.level.depth_in(game)).min();
        let handicap = self.handicap();
        let nodes = [caps.nodes, self.options.nodes, handicap.and_then(|it| it.nodes)];
        let nodes = nodes.into_iter().flatten().min();
        let mut time = budget(clock.unwrap_or(self.clocks[game.turn()]));
        // Only a controller's clock without a control asks for an endless search.
        if depth.is_none() && nodes.is_none() && time.is_none() && clock.is_none() {
            time = budget(GameClock::per_move(DEFAULT_SECONDS));
        }
        let algorithm = self.options.algorithm.or(handicap.and_then(|it| it.algorithm));
        let own_confidence = self.confidence.or(self.level.confidence_in(game));
        let confidence = caps.confidence.into_iter().chain(own_confidence).min();
        Limits { depth, nodes, time, confidence, algorithm, ..Limits::default() }
    }
}
