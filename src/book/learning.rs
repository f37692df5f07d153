//! Rote learning, after Arthur Samuel's checkers player: searches are kept, and used again.

use std::collections::VecDeque;
use std::io::{self, Write};
use std::path::Path;

use anyhow::{Error, Result, anyhow};
use log::warn;

use super::entry::{BookEntry, BookKey, BookRow, Precedence};
use super::learnt::{LearntBook, LearntIndex};
use super::store::{BookFile, Busy};
use crate::engine::{Analysis, AnalysisLine, Game, ReportedScore};
use crate::game::{Action, Color, PositionKey};
use crate::platform::database::IfAbsent;
use crate::search::{Depth, LearntScores, MAX_DEPTH, PvLine, Score};

/// So many searches may wait to be written. Later ones are dropped.
const MAX_UNWRITTEN: usize = 1000;

pub(crate) struct LearningFile {
    store: BookFile,
    index: LearntIndex,
    /// The game and the weights of the next search.
    current: Option<(BookKey, u32)>,
    /// What could not be written goes first at the next write.
    unwritten: VecDeque<(Vec<BookRow>, Precedence)>,
    /// Whether the user has been told that the file fails.
    has_complained: bool,
    /// The moves that were searched and chosen in this game.
    played: Vec<PlayedMove>,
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
    /// Reads and indexes the whole file, so that no search has to on its clock.
    pub(crate) fn open(path: &Path) -> Result<Self> {
        let (mut store, mut index) =
            (BookFile::open(path, IfAbsent::Create)?, LearntIndex::default());
        store.for_new_rows(|row| index.add(row))?;
        index.prepare().map_err(|cause| anyhow!("cannot use {}: {cause}", path.display()))?;
        store.wait_briefly()?;
        let (current, unwritten, has_complained, played) = Default::default();
        Ok(Self { store, index, current, unwritten, has_complained, played })
    }

    /// Reads what any process has learnt since, and turns to the proofs of this game and the
    /// estimates of `weights`.
    pub(crate) fn refresh(&mut self, book_key: BookKey, weights: u32) {
        self.current = Some((book_key, weights));
        let read = self.store.for_new_rows(|row| self.index.add(row));
        if let Err(error) = self.index.complete(book_key, weights).and(read) {
            self.note_failure(&error);
        }
    }

    fn current(&self) -> Option<&LearntBook> {
        self.current.and_then(|(book_key, weights)| self.index.get(book_key, weights))
    }

    pub(crate) fn learnt(&self) -> Option<&LearntScores> {
        self.current().map(|current| &current.learnt)
    }

    /// The best `count` moves, if they were searched to `depth` before or, without one, proven.
    pub(crate) fn recall(
        &self,
        game: &dyn Game,
        count: usize,
        depth: Option<Depth>,
    ) -> Option<Vec<AnalysisLine>> {
        let book = &self.current().filter(|_| game.is_fresh())?.book;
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
        let Some(LearntBook { book, weights, .. }) = self.current() else { return };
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
            let penalty = self.current().map(LearntBook::penalty);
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
        let steps: Vec<_> = self.played.extract_if(.., |step| step.mover == loser).collect();
        let Some(current @ LearntBook { book, weights, .. }) = self.current() else { return };
        let (penalty, mut rows) = (current.penalty(), Vec::new());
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
        if !rows.is_empty() && self.unwritten.len() < MAX_UNWRITTEN {
            self.unwritten.push_back((rows, rule));
        }
        match self.flush() {
            Err(error) if self.unwritten.len() == MAX_UNWRITTEN => self.complain(&error),
            Err(error) => self.note_failure(&error),
            Ok(()) => {}
        }
    }

    fn flush(&mut self) -> Result<()> {
        while let Some((rows, rule)) = self.unwritten.front() {
            self.store.write(rows, *rule)?;
            self.unwritten.pop_front();
        }
        Ok(())
    }

    /// That another process holds the file is no loss yet.
    fn note_failure(&mut self, error: &Error) {
        if error.is::<Busy>() { warn!("{error}") } else { self.complain(error) }
    }

    /// The reply to a search has no place for this, so it goes to stderr, once.
    fn complain(&mut self, error: &Error) {
        if !std::mem::replace(&mut self.has_complained, true) {
            _ = writeln!(io::stderr(), "negaply: {error}; searches are not being learnt");
        }
    }
}

impl Drop for LearningFile {
    fn drop(&mut self) {
        self.end_game();
        if let Err(error) = self.flush() {
            self.complain(&error);
        }
    }
}

/// The position after some moves, unless a draw count is running there.
fn after(game: &dyn Game, moves: &[Action]) -> Option<PositionKey> {
    let mut game = game.duplicate();

    game.play(None, moves).ok()?;
    game.is_fresh().then(|| game.position_key())
}
