//! Pairs of games between two sets of search parameters, played within this process.
//!
//! Unlike a match they are adjudicated, and begin with one side ahead. Both make a game tell more for
//! its time.

use rand::RngExt;
use rand::seq::IndexedRandom;

use crate::engine::{Analysis, Engine, Game, ReportedScore, Status, Variant};
use crate::game::random::Random;
use crate::game::{ByColor, Color, Goal, Outcome};
use crate::search::{Interrupt, Limits, Params, Shared, Stopwatch, TranspositionTable, TtTooLarge};

const TT_MEBIBYTES: usize = 4;
/// The search that judges an opening.
const OPENING_NODES: u64 = 3000;
/// After so many openings outside the wanted range, any other will do.
const OPENING_TRIES: usize = 200;
/// A game is won once both sides have agreed for so many searches on a lead of this many times that
/// of an opening.
const WON_SEARCHES: i32 = 4;
const WON_LEAD: f64 = 6.0;
/// A win by a smaller lead counts in part. Othello's margins so tell more than its results alone.
const FULL_RESULT_LEAD: f64 = 4.0;
/// It is drawn once so many searches have found less than this part of that lead, with at most half the
/// pieces left; or after so many plies without progress.
const DRAWN_SEARCHES: u32 = 8;
const DRAWN_LEAD: f64 = 0.1;
const STALE_PLIES: usize = 24;

/// One side of a duel.
pub(crate) type Duellist<'a> = (&'a dyn Engine, &'a Params);

pub(crate) struct Duel<'a> {
    pub(crate) variant: Variant,
    pub(crate) goal: Goal,
    pub(crate) limits: Limits,
    pub(crate) interrupt: Interrupt<'a>,
}

impl Duel<'_> {
    /// The sum of the first side's results, each from -1 to 1, in a game with each colour.
    pub(crate) fn play_pair(
        &self,
        [first, second]: [Duellist; 2],
        random: &mut Random,
    ) -> Result<f64, TtTooLarge> {
        let tt = || TranspositionTable::new(TT_MEBIBYTES);
        let mut tts = ByColor { black: tt()?, white: tt()? };
        tts.black.make_resident();
        tts.white.make_resident();
        let opening = self.opening(first.0, &mut tts.black, random);
        let mut for_black = |black, white| {
            let end = self.play(opening.duplicate(), ByColor { black, white }, &mut tts);
            let lead =
                end.map_or(0.0, |(side, lead)| if side == Color::Black { lead } else { -lead });
            (lead / FULL_RESULT_LEAD).clamp(-1.0, 1.0)
        };
        Ok(for_black(first, second) - for_black(second, first))
    }

    /// Random moves to a position on the edge between two results: about level in Othello, where few games
    /// are drawn, and in draughts with one side nearly winning.
    fn opening(
        &self,
        engine: &dyn Engine,
        tt: &mut TranspositionTable,
        random: &mut Random,
    ) -> Box<dyn Game> {
        let recipe = self.variant.spec().openings;
        let wanted = if self.variant.is_draughts() { 0.5..1.4 } else { 0.0..1.4 };
        let (limits, mut tries) = (Limits { nodes: Some(OPENING_NODES), ..Limits::default() }, 0);
        loop {
            let mut game = self.variant.game(self.goal);
            for _ in 0..random.random_range(recipe.plies..=2 * recipe.plies) {
                game.legal().choose(random).map(|action| game.play_one(None, action));
            }
            tries += 1;
            if let Some(analysis) = self.search((engine, &engine.params()), &*game, limits, tt)
                && (wanted.contains(&self.lead(&analysis).abs()) || tries > OPENING_TRIES)
            {
                return game;
            }
        }
    }

    /// Returns a side with its final lead, or `None` for a draw.
    fn play(
        &self,
        mut game: Box<dyn Game>,
        sides: ByColor<Duellist>,
        tts: &mut ByColor<TranspositionTable>,
    ) -> Option<(Color, f64)> {
        tts.black.clear();
        tts.white.clear();
        // `streak` counts up while Black is winning, and down while White is.
        let (pieces, mut streak, mut level) = (game.pieces(), 0_i32, 0);
        loop {
            let turn = match game.status() {
                Status::Over(Outcome { winner, .. }) => return Some((winner?, FULL_RESULT_LEAD)),
                Status::ToMove { .. } if game.recent().len() > STALE_PLIES => return None,
                Status::ToMove { turn, .. } => turn,
            };
            if let [only] = &game.legal()[..] {
                game.play_one(None, only).ok()?;
                continue;
            }
            let analysis = self.search(sides[turn], &*game, self.limits, &mut tts[turn])?;
            let lead = self.lead(&analysis);
            let leader = if lead > 0.0 { turn } else { !turn };
            let sign = if leader == Color::Black { 1 } else { -1 };
            streak = if lead.abs() > WON_LEAD { sign * ((sign * streak).max(0) + 1) } else { 0 };
            level =
                if lead.abs() < DRAWN_LEAD && 2 * game.pieces() <= pieces { level + 1 } else { 0 };
            if analysis.best.exact || streak.abs() >= WON_SEARCHES {
                return Some((turn, lead));
            } else if level >= DRAWN_SEARCHES || (self.interrupt)() {
                return None;
            }
            game.play_one(None, &analysis.best.mv).ok()?;
        }
    }

    /// The mover's lead, in units of the most that a match's opening may have.
    fn lead(&self, analysis: &Analysis) -> f64 {
        analysis.best.score.number(ReportedScore::WIN) / self.variant.spec().openings.lead
    }

    fn search(
        &self,
        (engine, params): Duellist,
        game: &dyn Game,
        limits: Limits,
        tt: &mut TranspositionTable,
    ) -> Option<Analysis> {
        tt.age();
        let clock = &Stopwatch::start(self.interrupt);
        let shared = Shared { params: Some(params), ..Shared::new(tt, clock) };
        engine.search(game, limits, shared, &mut |_| {})
    }
}
