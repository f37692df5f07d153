//! Rote learning, after Arthur Samuel's checkers player: searches are kept, and used again.

use std::collections::VecDeque;
use std::path::Path;

use anyhow::Result;
use log::warn;

use super::entry::{BookEntry, BookKey, Precedence};
use super::graph::Book;
use super::store::{BookFile, BookRow};
use crate::engine::{Analysis, AnalysisLine, Game, ReportedScore};
use crate::game::{Action, Color, PositionKey};
use crate::platform::database::IfAbsent;
use crate::search::{Depth, LearntScores, MAX_DEPTH, PvLine, Score};

pub(crate) struct LearningFile {
    store: BookFile,
    /// Kept for the first `refresh`, which would otherwise read them all again.
    rows_at_open: Option<Vec<BookRow>>,
    /// What could not be written goes first at the next write.
    unwritten: VecDeque<(Vec<BookRow>, Precedence)>,
    current: Option<LearntBook>,
    /// The moves that were searched and chosen in this game.
    played: Vec<PlayedMove>,
}

/// The rows of one game and one evaluation: as a book for the root, and as scores for the search.
struct LearntBook {
    weights: u32,
    book: Book,
    learnt: LearntScores,
}

struct PlayedMove {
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
        let mut store = BookFile::open(path, IfAbsent::Create)?;
        // A damaged row refuses the file now, and not in the middle of a game.
        let rows_at_open = Some(store.read_new_rows()?);
        store.wait_briefly()?;
        let (unwritten, current, played) = Default::default();
        Ok(Self { store, rows_at_open, unwritten, current, played })
    }

    /// Reads what any process has learnt about this game: proofs, and the estimates of `weights`.
    pub(crate) fn refresh(&mut self, book_key: BookKey, weights: u32) {
        self.current
            .take_if(|current| (current.book.book_key, current.weights) != (book_key, weights));
        let current = self.current.get_or_insert_with(|| {
            if self.rows_at_open.is_none() {
                self.store.seen = 0;
            }
            LearntBook { weights, book: Book::of(book_key, []), learnt: LearntScores::default() }
        });
        let rows = self.store.read_new_rows().inspect_err(|error| warn!("{error}"));
        let rows = self.rows_at_open.take().into_iter().chain(rows).flatten();
        let mut game = book_key.game();
        for BookRow { book_key: of, key, entry } in rows {
            if of == book_key
                && (entry.exact || entry.weights == weights)
                && game.set_up_from_key(key)
                && current.book.insert(key, entry)
            {
                let depth = if entry.exact { Depth::MAX } else { entry.depth };
                for hash in game.keys() {
                    current.learnt.insert(hash, entry.score, depth);
                }
            }
        }
    }

    pub(crate) fn learnt(&self) -> Option<&LearntScores> {
        self.current.as_ref().map(|current| &current.learnt)
    }

    /// The best `count` moves, if they were searched to `depth` before or, without one, proven.
    pub(crate) fn recall(
        &self,
        game: &dyn Game,
        count: usize,
        depth: Option<Depth>,
    ) -> Option<Vec<AnalysisLine>> {
        let book = &self.current.as_ref().filter(|_| game.is_fresh())?.book;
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

    /// Keeps a finished iteration of a search, unless its result depends on a repetition or a count.
    pub(crate) fn learn(&mut self, game: &dyn Game, analysis: &Analysis) {
        let Some(LearntBook { book, weights, .. }) = &self.current else { return };
        let is_path_dependent = |line: &AnalysisLine| {
            line.score == ReportedScore::Draw
                || (line.score.score() == Score::DRAW && after(game, &line.pv).is_none())
        };
        if !game.is_fresh() || analysis.lines().any(is_path_dependent) {
            return;
        }
        let mut entries = BookEntry::of_search(game, analysis, *weights);
        let is_fresh = |line: &PvLine<_, _>| after(game, std::slice::from_ref(&line.mv)).is_some();
        if analysis.others.is_empty() || !analysis.lines().all(is_fresh) {
            entries.truncate(1);
            entries[0].1.ranked = 1;
        }
        let rows: Vec<_> = entries.into_iter().map(|(key, entry)| book.row(key, entry)).collect();
        self.write(rows, Precedence::Rank);
    }

    /// Notes that `line` was chosen in the present position of `game`.
    pub(crate) fn note_move(&mut self, game: &dyn Game, line: &AnalysisLine) {
        let before = game.is_fresh().then(|| game.position_key());
        // A controller that sends whole games takes moves back without saying so.
        let kept =
            self.played.iter().take_while(|step| before.is_none() || step.before != before).count();
        self.played.truncate(kept);
        let (mover, after) = (game.turn(), after(game, std::slice::from_ref(&line.mv)));
        let (score, depth) = (line.score.score(), line.depth);
        self.played.push(PlayedMove { mover, ply: game.plies(), before, after, score, depth });
    }

    /// Moves that were taken back are not to blame for how the game ends.
    pub(crate) fn keep_plies(&mut self, plies: usize) {
        self.played.retain(|step| step.ply < plies);
    }

    /// A game that was left while it looked lost counts as lost: a controller may resign for the
    /// engine, or never send the last move.
    pub(crate) fn end_game(&mut self) {
        for color in [Color::Black, Color::White] {
            let last = self.played.iter().rfind(|step| step.mover == color);
            let penalty = self.current.as_ref().map(LearntBook::penalty);
            if last.zip(penalty).is_some_and(|(last, penalty)| last.score.get() < -penalty) {
                self.learn_from_loss(color);
            }
        }
        self.played.clear();
    }

    /// Carries the loss back along the moves of `loser`, so that others come to look better.
    ///
    /// Each move gets the value of the position that came of it. That position is worth at least
    /// its old score less a penalty, since another move there is likely to be nearly as good.
    pub(crate) fn learn_from_loss(&mut self, loser: Color) {
        let Some(current @ LearntBook { book, weights, .. }) = &self.current else { return };
        let (penalty, mut rows) = (current.penalty(), Vec::new());
        let steps: Vec<_> = self.played.extract_if(.., |step| step.mover == loser).collect();
        let leaf = |score, depth| BookEntry::leaf(score, depth, *weights);
        let (mut value, mut depth) =
            (steps.last().map_or(Score::DRAW, |last| (last.score - penalty).as_estimate()), 0);
        for step in steps.iter().rev() {
            depth = (depth + 2).max(step.depth).min(MAX_DEPTH);
            if value < step.score {
                rows.extend(step.after.map(|after| book.row(after, leaf(-value, depth))));
                value = value.max(step.score.as_estimate() - penalty);
                rows.extend(step.before.map(|before| book.row(before, leaf(value, depth))));
            }
            // A distant result counts a little less than a near one.
            let worth = value.min(step.score).as_estimate().get();
            value = Score::new(worth - worth / 64);
        }
        self.write(rows, Precedence::Proof);
    }

    fn write(&mut self, rows: Vec<BookRow>, rule: Precedence) {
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

impl LearntBook {
    /// By how much a position is marked down for having led to a loss.
    fn penalty(&self) -> i32 {
        8 * self.book.margin()
    }
}

/// The position after some moves, unless a draw count is running there.
fn after(game: &dyn Game, moves: &[Action]) -> Option<PositionKey> {
    let mut game = game.duplicate();

    game.play(None, moves).ok()?;
    game.is_fresh().then(|| game.position_key())
}
