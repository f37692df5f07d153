//! How the player comes to a move or an analysis: from its book, its memory, or a search.

use std::time::Duration;

use rand::seq::IndexedRandom;
use thiserror::Error;

use super::style::Style;
use super::{Level, Player, Terms, TimeControl};
use crate::engine::{Analysis, Engine, Game, Means, Status};
use crate::game::{Action, Color, IllegalMove};
use crate::search::{
    Aim, Depth, Interrupt, Limits, MAX_DEPTH, Report, Request, Score, Stopwatch, TimeBudget, Watch,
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

/// One search, as the player sets it up.
#[derive(Clone, Copy)]
struct Question {
    aim: Aim,
    limits: Limits,
    /// That of a level with a name, where the level applies.
    style: Option<Style>,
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
        let (limits, style) = (self.limits(self.game(), terms), self.style());
        self.study(Question { aim: Aim::MultiPv(count), limits, style }, interrupt, progress)
    }

    /// The proven result, unless the time control or an interrupt comes first.
    pub(crate) fn solve(&mut self, interrupt: Interrupt) -> Result<Analysis, CannotSearch> {
        let time =
            self.budget(self.control, self.game()).map(|budget| TimeBudget::fixed(budget.hard));
        let limits = Limits { time, ..Limits::default() };
        self.study(Question { aim: Aim::Proof, limits, style: None }, interrupt, &mut |_| {})
    }

    /// Searches whatever the level and the clock, and calls `progress` after each depth.
    pub(crate) fn analyze(
        &mut self,
        count: usize,
        interrupt: Interrupt,
        progress: Progress,
    ) -> Result<Analysis, CannotSearch> {
        let question =
            Question { aim: Aim::MultiPv(count), limits: Limits::default(), style: None };
        self.study(question, interrupt, progress)
    }

    /// Uses the opponent's time, if pondering is on: searching the opponent's position fills the
    /// table with answers to the likely replies, most of all to the best one.
    pub(crate) fn ponder(&mut self, interrupt: Interrupt) {
        if self.options.ponder && self.awaits_reply && self.uses_book_and_ponders() && !interrupt()
        {
            self.equip(None);
            let depth = self.level.depth(self.variant, self.empties(self.game()));
            let limits =
                Limits { depth: depth.map(|it| (it + 1).min(MAX_DEPTH)), ..Limits::default() };
            let question = Question { aim: Aim::MultiPv(1), limits, style: None };
            self.search(&*self.engine, question, &Stopwatch::start(interrupt), &mut |_| {});
        }
    }

    /// Does now what the first search would otherwise do on its clock.
    pub(crate) fn warm_up(&mut self) {
        self.table.make_resident();
        self.equip(self.style());
        if self.uses_book_and_ponders() {
            self.books.of(self.book_key());
        }
    }

    fn decide(
        &mut self,
        color: Option<Color>,
        terms: Terms,
        interrupt: Interrupt,
        progress: Progress,
    ) -> Result<Choice, IllegalMove> {
        let (watch, style) = (Stopwatch::start(interrupt), self.style());
        self.equip(style);
        let mut engine = self.engine.duplicate();
        if let Some(color) = color {
            engine.game_mut().give_turn(color)?;
        }
        let (game, mover) = (engine.game(), engine.game().turn());
        let (action, analysis) = if let Some(action) = self.without_search(game) {
            (action, None)
        } else {
            let loose = style.filter(|style| style.spread > 0);
            let aim = Aim::MultiPv(if loose.is_some() { usize::MAX } else { 1 });
            let question = Question { aim, limits: self.limits(game, terms), style };
            let mut analysis = self.answer(&*engine, question, &watch, progress);
            if let Some(style) = loose {
                analysis = analysis.map(|analysis| style.choose(&analysis, &mut self.random));
            }
            // Where the game is over, the rules decide whether a pass will do.
            (analysis.as_ref().map_or(Action::Pass, |it| it.best.mv.clone()), analysis)
        };
        if let (Some(learning), Some(Report { best, .. }), None) =
            (&mut self.learning, &analysis, style)
        {
            learning.follow(&*engine, best);
            // A loser is not always told of the last move, so the lesson is drawn once it is certain.
            if best.exact && best.score.score() < Score::DRAW {
                learning.rue(mover);
            }
        }
        Ok(Choice { action, analysis, time: watch.elapsed(), mover })
    }

    /// A move that is forced, random or in the book.
    fn without_search(&mut self, game: &dyn Game) -> Option<Action> {
        let legal = game.legal();
        if legal.len() == 1 || self.level == Level::Random {
            return legal.choose(&mut self.random).cloned();
        }
        let book_key = self.book_key();
        self.uses_book_and_ponders()
            .then(|| self.books.of(book_key).pick(game, &mut self.random))?
    }

    fn study(
        &mut self,
        question: Question,
        interrupt: Interrupt,
        progress: Progress,
    ) -> Result<Analysis, CannotSearch> {
        let watch = Stopwatch::start(interrupt);
        self.equip(question.style);
        let analysis = self.answer(&*self.engine.duplicate(), question, &watch, progress);
        analysis.ok_or_else(|| CannotSearch::GameOver(self.game().status()))
    }

    /// Recalls the answer, or searches for it and learns it.
    fn answer(
        &mut self,
        engine: &dyn Engine,
        question: Question,
        watch: &Stopwatch,
        progress: Progress,
    ) -> Option<Analysis> {
        let learns = question.style.is_none() && self.means(question).algorithm.is_none();
        // A depth that reaches the end of Othello asks for a proof.
        let empties = self.empties(engine.game());
        let depth = question.limits.depth.filter(|&depth| empties.is_none_or(|end| depth < end));
        if let Some(learning) = self.learning.as_ref().filter(|_| learns)
            && let Some(lines) = learning.recall(engine.game(), question.aim.lines(), depth)
        {
            return Report::of(lines, &self.request(question, watch), 0).inspect(progress);
        }
        let mut finished = None;
        let analysis = self.search(engine, question, watch, &mut |analysis| {
            progress(analysis);
            finished = self.learning.is_some().then(|| analysis.clone());
        });
        self.table.age();
        // Of a depth that was cut short, only a proof is worth keeping.
        let finished = analysis.clone().filter(|it| it.lines().all(|line| line.exact)).or(finished);
        // What the tables answered, with no nodes, needs no keeping.
        if let (Some(learning), Some(finished @ Report { nodes: 1.., .. }), true) =
            (&mut self.learning, &finished, learns)
        {
            learning.learn(engine, finished);
        }
        analysis
    }

    fn search(
        &self,
        engine: &dyn Engine,
        question: Question,
        watch: &Stopwatch,
        progress: Progress,
    ) -> Option<Analysis> {
        engine.search_with(self.means(question), &self.request(question, watch), progress)
    }

    fn means(&self, Question { aim, style, .. }: Question) -> Means<'_> {
        let algorithm = self.options.algorithm.filter(|_| aim != Aim::Proof);
        match style {
            Some(style) => Means { algorithm: algorithm.or(style.algorithm), ..Means::default() },
            None => Means {
                algorithm,
                tables: self.tablebases.of(self.variant),
                notes: self.learning.as_ref().and_then(|learning| learning.notes()),
            },
        }
    }

    fn request<'a>(&'a self, question: Question, watch: &'a Stopwatch) -> Request<'a> {
        let Question { aim, limits, .. } = question;
        Request { aim, limits, crew: &self.crew, table: &self.table, watch }
    }

    /// Chooses the evaluation, and opens what else a search in this style uses.
    fn equip(&mut self, style: Option<Style>) {
        if self.options.classic || style.is_some_and(|style| style.classic) {
            self.engine.use_classic();
        } else {
            self.engine.use_trained(self.options.weights.as_ref().map(|(_, loaded)| loaded));
        }
        let (book_key, weights) = (self.book_key(), self.engine.evaluation_checksum());
        // Scores from another evaluation would mislead, and a weak level must not inherit deep ones.
        let equipment = (weights, style.is_some());
        if std::mem::replace(&mut self.equipment, equipment) != equipment {
            self.table.clear();
        }
        if style.is_none() {
            self.tablebases.open(self.variant);
            self.learning.iter_mut().for_each(|learning| learning.refresh(book_key, weights));
        }
    }

    /// Whether neither the level nor a textbook algorithm rules out the book and pondering.
    fn uses_book_and_ponders(&self) -> bool {
        self.level.is_in_earnest() && self.options.algorithm.is_none()
    }

    fn style(&self) -> Option<Style> {
        self.level.style(self.variant)
    }

    fn limits(&self, game: &dyn Game, terms: Terms) -> Limits {
        let (levels, empties) = (terms.level.into_iter().chain([self.level]), self.empties(game));
        let nodes = [terms.nodes, self.options.nodes, self.style().and_then(|style| style.nodes)];
        let limits = Limits {
            depth: levels.filter_map(|level| level.depth(self.variant, empties)).min(),
            nodes: nodes.into_iter().flatten().min(),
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
    fn empties(&self, game: &dyn Game) -> Option<Depth> {
        let is_under_way = matches!(game.status(), Status::ToMove { .. });
        (is_under_way && !self.variant.is_draughts()).then(|| 64 - game.pieces() as Depth)
    }

    fn budget(&self, control: TimeControl, game: &dyn Game) -> Option<TimeBudget> {
        self.clocks[game.turn()].budget(control, game.moves_ahead(), self.options.overhead)
    }
}
