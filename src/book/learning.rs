//! Rote learning, after Arthur Samuel's checkers player: searches are kept, and used again.

use std::collections::VecDeque;
use std::path::Path;

use anyhow::Result;
use log::warn;

use super::entry::{BookEntry, BookKey, Precedence};
use super::graph::Book;
use super::store::{Row, Store};
use crate::engine::{Analysis, Game, ReportedScore};
use crate::game::{Action, Color, PositionKey};
use crate::platform::database::IfAbsent;
use crate::search::{Depth, LearntScores, MAX_DEPTH, PvLine, Score};

pub(crate) struct LearningFile {
    store: Store,
    /// What could not be written goes first at the next write.
    unwritten: VecDeque<(Vec<Row>, Precedence)>,
    focus: Option<Focus>,
    /// The moves that were searched and chosen in this game.
    trail: Vec<Step>,
}

/// The rows that hold for one game and one evaluation, in the forms that the root and the search use.
struct Focus {
    weights: u32,
    book: Book,
    learnt: LearntScores,
}

struct Step {
    mover: Color,
    /// How many plies had been played.
    ply: usize,
    /// The positions before and after the move, unless they have a draw count running.
    before: Option<PositionKey>,
    after: Option<PositionKey>,
    score: Score,
    depth: Depth,
}

impl LearningFile {
    pub(crate) fn open(path: &Path) -> Result<Self> {
        let mut store = Store::open(path, IfAbsent::Create)?;
        // A damaged row refuses the file now, and not in the middle of a game.
        store.news()?;
        store.hurry()?;
        Ok(Self { store, unwritten: VecDeque::new(), focus: None, trail: Vec::new() })
    }

    /// Takes in what any process has learnt about `book_key`: proofs, and the estimates of `weights`.
    pub(crate) fn refresh(&mut self, book_key: BookKey, weights: u32) {
        self.focus.take_if(|focus| (focus.book.book_key, focus.weights) != (book_key, weights));
        let focus = self.focus.get_or_insert_with(|| {
            self.store.start_again();
            Focus { weights, book: Book::of(book_key, []), learnt: LearntScores::default() }
        });
        let news = self.store.news().inspect_err(|error| warn!("{error}")).unwrap_or_default();
        let mut game = book_key.game();
        for Row { book_key: of, position_key, entry } in news {
            if of == book_key
                && (entry.exact || entry.weights == weights)
                && game.set_up_from_key(position_key)
                && focus.book.insert(position_key, entry)
            {
                let depth = if entry.exact { Depth::MAX } else { entry.depth };
                for key in game.keys() {
                    focus.learnt.insert(key, entry.score, depth);
                }
            }
        }
    }

    pub(crate) fn learnt(&self) -> Option<&LearntScores> {
        self.focus.as_ref().map(|focus| &focus.learnt)
    }

    /// The best `count` moves, if they were searched to `depth` before. Without one they must be proven.
    pub(crate) fn recall(
        &self,
        game: &dyn Game,
        count: usize,
        depth: Option<Depth>,
    ) -> Option<Vec<PvLine<Action, ReportedScore>>> {
        let book = &self.focus.as_ref().filter(|_| game.is_fresh())?.book;
        let (own, count) = (book.entry(game.position_key())?, count.min(game.legal().len()));
        let is_deep = own.exact || depth.is_some_and(|depth| own.depth >= depth);
        if !is_deep || usize::from(own.ranked) < count {
            return None;
        }
        let recalled = |mv, score, exact| {
            let score = ReportedScore::of(score, exact, book.book_key.variant.is_draughts());
            PvLine::single(mv, score, exact, own.depth)
        };
        if count == 1 {
            let (mv, _) = game.successors().into_iter().find(|(_, to)| Some(*to) == own.best)?;
            return Some(vec![recalled(mv, own.score, own.exact)]);
        }
        // Other searches may have left entries that are too shallow to be ranked with these.
        let is_sure =
            |source: BookEntry| source.exact || (!own.exact && source.depth + 1 >= own.depth);
        let best = book.moves(game).into_iter().filter(|mv| is_sure(mv.source)).take(count);
        let lines: Vec<_> = best.map(|it| recalled(it.action, it.score, it.source.exact)).collect();
        (lines.len() == count).then_some(lines)
    }

    /// Keeps a finished depth of a search, unless its result hangs on a repetition or a count.
    pub(crate) fn learn(&mut self, game: &dyn Game, analysis: &Analysis) {
        let Some(Focus { book, weights, .. }) = &self.focus else { return };
        let is_bound_to_path = |line: &PvLine<Action, ReportedScore>| {
            line.score == ReportedScore::Draw
                || (line.score.score() == Score::DRAW && after(game, &line.pv).is_none())
        };
        if !game.is_fresh() || analysis.lines().any(is_bound_to_path) {
            return;
        }
        let mut entries = BookEntry::of_search(game, analysis, *weights);
        let is_fresh = |line: &PvLine<_, _>| after(game, std::slice::from_ref(&line.mv)).is_some();
        if analysis.others.is_empty() || !analysis.lines().all(is_fresh) {
            entries.truncate(1);
            entries[0].1.ranked = 1;
        }
        let rows: Vec<_> =
            entries.into_iter().map(|(place, entry)| book.row(place, entry)).collect();
        self.write(rows, Precedence::Rank);
    }

    /// Notes that `line` was chosen in the present position of `game`.
    pub(crate) fn follow(&mut self, game: &dyn Game, line: &PvLine<Action, ReportedScore>) {
        let before = game.is_fresh().then(|| game.position_key());
        // A controller that sends whole games takes moves back without saying so.
        let kept =
            self.trail.iter().take_while(|step| before.is_none() || step.before != before).count();
        self.trail.truncate(kept);
        self.trail.push(Step {
            mover: game.turn(),
            ply: game.plies(),
            before,
            after: after(game, std::slice::from_ref(&line.mv)),
            score: line.score.score(),
            depth: line.depth,
        });
    }

    /// Moves that were taken back are not to blame for how the game ends.
    pub(crate) fn keep_plies(&mut self, plies: usize) {
        self.trail.retain(|step| step.ply < plies);
    }

    /// A game that was left while it looked lost counts as lost: a controller may resign for the
    /// engine, or never send the last move.
    pub(crate) fn end_game(&mut self) {
        for color in [Color::Black, Color::White] {
            let last = self.trail.iter().rfind(|step| step.mover == color);
            if last
                .zip(self.focus.as_ref())
                .is_some_and(|(last, focus)| last.score.get() < -focus.doubt())
            {
                self.rue(color);
            }
        }
        self.trail.clear();
    }

    /// Carries the loss back along the moves of `loser`, so that others come to look better.
    ///
    /// Each move gets the value of the position that came of it. That position is worth at least
    /// its old score less a doubt, since another move there is likely to be nearly as good.
    pub(crate) fn rue(&mut self, loser: Color) {
        let Some(focus @ Focus { book, weights, .. }) = &self.focus else { return };
        let (doubt, mut rows) = (focus.doubt(), Vec::new());
        let steps: Vec<_> = self.trail.extract_if(.., |step| step.mover == loser).collect();
        let leaf = |score, depth| BookEntry {
            score,
            depth,
            exact: false,
            best: None,
            ranked: 0,
            weights: *weights,
        };
        let (mut value, mut depth) =
            (steps.last().map_or(Score::DRAW, |last| (last.score - doubt).as_estimate()), 0);
        for step in steps.iter().rev() {
            depth = (depth + 2).max(step.depth).min(MAX_DEPTH);
            if value < step.score {
                rows.extend(step.after.map(|after| book.row(after, leaf(-value, depth))));
                value = value.max(step.score.as_estimate() - doubt);
                rows.extend(step.before.map(|before| book.row(before, leaf(value, depth))));
            }
            // A distant result counts a little less than a near one.
            let worth = value.min(step.score).as_estimate().get();
            value = Score::new(worth - worth / 64);
        }
        self.write(rows, Precedence::Proof);
    }

    fn write(&mut self, rows: Vec<Row>, rule: Precedence) {
        self.unwritten.extend((!rows.is_empty()).then_some((rows, rule)));
        self.flush();
    }

    fn flush(&mut self) {
        while let Some((rows, rule)) = self.unwritten.front() {
            if let Err(error) = self.store.write(rows, *rule) {
                return warn!("{error}");
            }
            self.unwritten.pop_front();
        }
    }
}

impl Drop for LearningFile {
    fn drop(&mut self) {
        self.end_game();
        self.flush();
    }
}

impl Focus {
    /// By how much a position is marked down for having led to a loss.
    fn doubt(&self) -> i32 {
        8 * self.book.margin()
    }
}

/// The position after some moves, unless a draw count is running there.
fn after(game: &dyn Game, moves: &[Action]) -> Option<PositionKey> {
    let mut game = game.duplicate();

    game.play(None, moves).ok()?;
    game.is_fresh().then(|| game.position_key())
}
