//! How the player comes to a move or an analysis: from its book, its memory, or a search.

use std::sync::Arc;
use std::time::Duration;

use rand::seq::IndexedRandom;
use thiserror::Error;

use super::style::Style;
use super::{Level, Player, Terms, TimeControl};
use crate::book::BookKey;
use crate::engine::{Analysis, Engine, Game, Status};
use crate::game::{Action, Color, Goal, IllegalMove};
use crate::search::{
    Aim, Depth, Interrupt, Limits, MAX_DEPTH, Report, Score, SearchClock, Shared, Stopwatch,
    TimeBudget,
};

/// The time for a search that nothing else limits.
const DEFAULT_TIME: TimeControl = TimeControl::PerMove(Duration::from_secs(1));

/// A move that was chosen and not yet played.
pub(crate) struct Choice {
    pub(crate) action: Action,
    /// There is none for a forced or a random move, or one from the book.
    pub(crate) analysis: Option<Analysis>,
    pub(crate) time: Duration,
    pub(super) mover: Color,
}

#[derive(Debug, Error)]
pub(crate) enum CannotSearch {
    #[error("the game is over: {0}")]
    GameOver(Status),
    #[error(transparent)]
    Illegal(#[from] IllegalMove),
}

type Progress<'a> = &'a mut dyn FnMut(&Analysis);

impl Player {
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
        progress: Progress,
    ) -> Result<Choice, CannotSearch> {
        if self.game().legal().is_empty() {
            return Err(CannotSearch::GameOver(self.game().status()));
        }
        Ok(self.decide(None, terms, interrupt, progress)?)
    }

    /// The best `count` moves within the level, time and node limits.
    pub(crate) fn hint(
        &mut self,
        count: usize,
        terms: Terms,
        interrupt: Interrupt,
        progress: Progress,
    ) -> Result<Analysis, CannotSearch> {
        self.study(
            self.limits(self.game(), terms).multi_pv(count),
            self.style(),
            interrupt,
            progress,
        )
    }

    /// The proven result, unless the time control or an interrupt comes first.
    pub(crate) fn solve(&mut self, interrupt: Interrupt) -> Result<Analysis, CannotSearch> {
        let time =
            self.budget(self.control, self.game()).map(|budget| TimeBudget::fixed(budget.hard));
        self.study(
            Limits { time, aim: Aim::Proof, ..Limits::default() },
            None,
            interrupt,
            &mut |_| {},
        )
    }

    /// Searches whatever the level and the clock, and calls `progress` after each depth.
    pub(crate) fn analyze(
        &mut self,
        count: usize,
        interrupt: Interrupt,
        progress: Progress,
    ) -> Result<Analysis, CannotSearch> {
        let limits = Limits { algorithm: self.options.algorithm, ..Limits::default() };
        self.study(limits.multi_pv(count), None, interrupt, progress)
    }

    /// Uses the opponent's time, if pondering is on: searching the opponent's position fills the
    /// table with answers to the likely replies, most of all to the best one.
    pub(crate) fn ponder(&mut self, interrupt: Interrupt) {
        if self.options.ponder && self.awaits_reply && self.uses_book_and_ponders() && !interrupt()
        {
            let engine = self.select_engine(None);
            let depth = self.level.depth(self.variant(), self.empties(self.game()));
            let limits =
                Limits { depth: depth.map(|it| (it + 1).min(MAX_DEPTH)), ..Limits::default() };
            let clock = &Stopwatch::start(interrupt);
            engine.search(self.game(), limits, self.shared(None, clock), &mut |_| {});
        }
    }

    /// Does now what the first search would otherwise do on its clock.
    pub(crate) fn warm_up(&mut self) {
        self.tt.make_resident();
        self.select_engine(self.style());
        if self.uses_book_and_ponders() {
            self.books.of(BookKey::of(self.game()));
        }
    }

    fn decide(
        &mut self,
        color: Option<Color>,
        terms: Terms,
        interrupt: Interrupt,
        progress: Progress,
    ) -> Result<Choice, IllegalMove> {
        let (clock, style) = (Stopwatch::start(interrupt), self.style());
        let (engine, mut game) = (self.select_engine(style), self.game.duplicate());
        if let Some(color) = color {
            game.give_turn(color)?;
        }
        let (game, mover) = (&*game, game.turn());
        let (action, analysis) = if let Some(action) = self.without_search(game) {
            (action, None)
        } else {
            let loose = style.filter(|style| style.spread > 0);
            let limits =
                self.limits(game, terms).multi_pv(if loose.is_some() { usize::MAX } else { 1 });
            let mut analysis = self.answer((&*engine, game), limits, style, &clock, progress);
            if let Some(style) = loose {
                analysis = analysis.map(|analysis| style.choose(&analysis, &mut self.random));
            }
            // Where the game is over, the rules decide whether a pass will do.
            (analysis.as_ref().map_or(Action::Pass, |it| it.best.mv.clone()), analysis)
        };
        if let (Some(learning), Some(Report { best, .. }), None) =
            (&mut self.learning, &analysis, style)
        {
            learning.follow(game, best);
            // A loser is not always told of the last move, so the lesson is drawn once it is certain.
            if best.exact && best.score.score() < Score::DRAW {
                learning.rue(mover);
            }
        }
        Ok(Choice { action, analysis, time: clock.elapsed(), mover })
    }

    /// A move that is forced, random or in the book.
    fn without_search(&mut self, game: &dyn Game) -> Option<Action> {
        let legal = game.legal();
        if legal.len() == 1 || self.level == Level::Random {
            return legal.choose(&mut self.random).cloned();
        }
        let book_key = BookKey::of(self.game());
        self.uses_book_and_ponders()
            .then(|| self.books.of(book_key).pick(game, &mut self.random))?
    }

    fn study(
        &mut self,
        limits: Limits,
        style: Option<Style>,
        interrupt: Interrupt,
        progress: Progress,
    ) -> Result<Analysis, CannotSearch> {
        let clock = Stopwatch::start(interrupt);
        let (engine, game) = (self.select_engine(style), self.game.duplicate());
        let analysis = self.answer((&*engine, &*game), limits, style, &clock, progress);
        analysis.ok_or_else(|| CannotSearch::GameOver(self.game().status()))
    }

    /// Recalls the answer, or searches for it and learns it.
    fn answer(
        &mut self,
        (engine, game): (&dyn Engine, &dyn Game),
        limits: Limits,
        style: Option<Style>,
        clock: &Stopwatch,
        progress: Progress,
    ) -> Option<Analysis> {
        let learns = style.is_none() && limits.algorithm.is_none();
        // A depth that reaches the end of Othello asks for a proof.
        let empties = self.empties(game);
        let depth = limits.depth.filter(|&depth| empties.is_none_or(|end| depth < end));
        if let Some(learning) = self.learning.as_ref().filter(|_| learns)
            && let Some(lines) = learning.recall(game, limits.lines(), depth)
        {
            return Report::of(lines, 0, clock.elapsed()).inspect(progress);
        }
        let mut finished = None;
        let analysis = engine.search(game, limits, self.shared(style, clock), &mut |analysis| {
            progress(analysis);
            finished = self.learning.is_some().then(|| analysis.clone());
        });
        self.tt.age();
        // Of a depth that was cut short, only a proof is worth keeping.
        let finished = analysis.clone().filter(|it| it.lines().all(|line| line.exact)).or(finished);
        // What the tables answered, with no nodes, needs no keeping.
        if let (Some(learning), Some(finished @ Report { nodes: 1.., .. }), true) =
            (&mut self.learning, &finished, learns)
        {
            learning.learn(game, finished);
        }
        analysis
    }

    /// A named level plays without the tablebase and without learnt scores.
    fn shared<'a>(&'a self, style: Option<Style>, clock: &'a Stopwatch) -> Shared<'a> {
        let tablebase = self
            .tablebases
            .of(self.variant())
            .filter(|_| style.is_none() && self.game.goal() == Goal::Win);
        let learnt =
            self.learning.as_ref().filter(|_| style.is_none()).and_then(|file| file.learnt());
        Shared { tt: &self.tt, clock, pool: &self.pool, tablebase, learnt }
    }

    /// Chooses the evaluation, and opens what else a search in this style uses.
    fn select_engine(&mut self, style: Option<Style>) -> Arc<dyn Engine> {
        let book_key = BookKey::of(self.game());
        let engine = match &self.options.weights {
            _ if self.options.classic || style.is_some_and(|style| style.classic) => {
                self.variant().classic_engine(book_key.goal)
            }
            Some((_, key, engine)) if *key == book_key => engine.clone(),
            _ => self.variant().engine(book_key.goal),
        };
        let weights = engine.checksum();
        // Scores from another evaluation would mislead, and a weak level must not inherit deep ones.
        let tt_owner = (weights, style.is_some());
        if std::mem::replace(&mut self.tt_owner, tt_owner) != tt_owner {
            self.tt.clear();
        }
        if style.is_none() {
            self.tablebases.open(self.variant());
            self.learning.iter_mut().for_each(|learning| learning.refresh(book_key, weights));
        }
        engine
    }

    /// Whether neither the level nor a textbook algorithm rules out the book and pondering.
    fn uses_book_and_ponders(&self) -> bool {
        self.level.is_in_earnest() && self.options.algorithm.is_none()
    }

    fn style(&self) -> Option<Style> {
        self.level.style(self.variant())
    }

    fn limits(&self, game: &dyn Game, terms: Terms) -> Limits {
        let (levels, empties) = (terms.level.into_iter().chain([self.level]), self.empties(game));
        let nodes = [terms.nodes, self.options.nodes, self.style().and_then(|style| style.nodes)];
        let limits = Limits {
            depth: levels.filter_map(|level| level.depth(self.variant(), empties)).min(),
            nodes: nodes.into_iter().flatten().min(),
            time: match terms.time {
                Some(time) => time.budget(game.moves_ahead(), self.options.overhead),
                None => self.budget(self.control, game),
            },
            algorithm: self.options.algorithm.or(self.style().and_then(|style| style.algorithm)),
            aim: Aim::BestMove,
        };
        if limits.depth.is_none()
            && limits.nodes.is_none()
            && limits.time.is_none()
            && terms.time.is_none()
        {
            return Limits { time: self.budget(DEFAULT_TIME, game), ..limits };
        }
        limits
    }

    /// The empty squares of a game of Othello that is under way.
    fn empties(&self, game: &dyn Game) -> Option<Depth> {
        let is_under_way = matches!(game.status(), Status::ToMove { .. });
        (is_under_way && !self.variant().is_draughts()).then(|| 64 - game.pieces() as Depth)
    }

    fn budget(&self, control: TimeControl, game: &dyn Game) -> Option<TimeBudget> {
        self.clocks[game.turn()].budget(control, game.moves_ahead(), self.options.overhead)
    }
}
