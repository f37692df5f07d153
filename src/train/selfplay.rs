//! Playing one game against itself, and keeping its quiet positions with their scores.

use std::sync::Arc;

use rand::RngExt;
use rand::seq::IndexedRandom;
use rayon::prelude::*;

use super::samples::{KIND, Sample, SampledGame};
use crate::engine::{Evaluation, Playable};
use crate::eval::Prediction;
use crate::game::header::Header;
use crate::game::random::{Random, generator_for};
use crate::game::{Color, Goal, counted_plies, is_third_repetition};
use crate::platform::cpu::Portable;
use crate::search::{
    Depth, Interrupt, Limits, Report, Score, Shared, Stopwatch, TranspositionTable, TtTooLarge,
};

/// The opening has from this many random plies to three times as many.
const RANDOM_PLIES: usize = 6;
/// The chance of a random move after the opening. Searches are full of the positions that follow
/// bad moves, so the evaluation must know them too.
const RANDOM_MOVE_CHANCE: f64 = 0.03;
/// The chance that a game's random moves are chosen among all moves, and not only the plausible ones.
const UNIFORM_CHANCE: f64 = 0.25;
/// How much a plausible move may lose, in units of the evaluation's scale.
const PLAUSIBLE_LOSS: f32 = 1.4;
/// Few games of draughts reach an ending that is still open, and the evaluation errs most there. So this
/// share of them hurries at a low depth until a quarter to three quarters of the pieces are left, and
/// starts again if it is decided by then.
const HURRY_CHANCE: f64 = 0.5;
const HURRY_DEPTH: Depth = 3;
const HURRY_TRIES: usize = 10;
/// A game of draughts is decided once so many searches in a row have found this lead, in units of the
/// evaluation's scale.
const DECIDED_SEARCHES: usize = 4;
const DECIDED_LEAD: f32 = 5.0;
/// The share of games that are kept from the first ply to the last. The others leave out their random
/// opening, and end once they are decided.
const WHOLE_CHANCE: f64 = 0.2;
/// Shuffling kings teach little: after this many plies without progress their positions are left
/// out, and after `STALE_GAME` the game counts as drawn.
const STALE_SAMPLE: usize = 12;
const STALE_GAME: usize = 40;
/// More than any real game has, and fewer than a block can count.
const MAX_PLIES: usize = 2000;
/// It is part of what decides a game, so it is no option.
const TT_MEBIBYTES: usize = 2;

/// The settings of a run. They and a game's number decide that game wholly.
pub(crate) struct SelfPlay<'a, P: Playable> {
    pub(crate) goal: Goal,
    pub(crate) seed: u64,
    pub(crate) evaluation: Arc<Evaluation<P>>,
    pub(crate) limits: Limits,
    /// A position is searched without limits once its end is at most this many plies away.
    pub(crate) solve: Depth,
    pub(crate) interrupt: Interrupt<'a>,
}

impl<P: Playable> SelfPlay<'_, P> {
    pub(crate) fn header(&self) -> Header {
        let Self { goal, seed, limits, solve, .. } = *self;
        let Evaluation { trained, checksum, .. } = &*self.evaluation;
        let weights = trained.as_ref().map_or("classic".into(), |_| format!("{checksum:08x}"));
        let (depth, nodes) = (limits.depth.unwrap_or(0), limits.nodes.unwrap_or(0));
        let details =
            format!("seed={seed} level={depth} nodes={nodes} solve={solve} weights={weights}");
        Header { kind: KIND, game: P::NAME.into(), goal, details }
    }

    /// Plays on the threads of the current pool. After an interruption, only the games before the
    /// first unfinished one come back.
    pub(crate) fn play_all(&self, numbers: Vec<u64>) -> Result<Vec<SampledGame<P>>, TtTooLarge> {
        let play = |tt: &mut Option<TranspositionTable>, number| {
            let tt = match tt {
                Some(tt) => tt,
                None => tt.insert(TranspositionTable::new(TT_MEBIBYTES)?),
            };
            Ok(Some(self.play(number, tt)).filter(|_| !(self.interrupt)()))
        };
        let games: Vec<_> = numbers.into_par_iter().map_init(|| None, play).collect();
        games.into_iter().map_while(Result::transpose).collect()
    }

    fn play(&self, number: u64, tt: &mut TranspositionTable) -> SampledGame<P> {
        let random = &mut generator_for(self.seed, number);
        let is_uniform = random.random_bool(UNIFORM_CHANCE);
        let is_whole = random.random_bool(WHOLE_CHANCE);
        let opening = random.random_range(RANDOM_PLIES..=3 * RANDOM_PLIES);
        tt.clear();
        let mut line = vec![P::START];
        if !is_whole {
            line = self.start(opening, is_uniform, random, tt);
        }
        let mut samples = Vec::<Sample<P>>::new();
        let result = loop {
            let (now, stale) = (line[line.len() - 1], counted_plies(&line, self.goal));
            let moves = now.moves();
            let limit = now
                .draw_limit(self.goal)
                .map_or(usize::MAX, |limit| STALE_GAME.min(limit as usize));
            if moves.is_empty() {
                break for_black(&now, now.final_score(self.goal));
            } else if stale >= limit
                || is_third_repetition(&line, self.goal)
                || line.len() > MAX_PLIES
            {
                break Score::DRAW;
            }

            let (mut mv, mut is_proven) = (moves[0], false);
            if (moves.len() > 1 || now.is_quiet(Portable))
                && let Some(Report { best, .. }) = self.search(&line, self.limits_at(&now), tt)
            {
                (mv, is_proven) = (best.mv, best.exact);
                if now.is_quiet(Portable) && stale <= STALE_SAMPLE {
                    samples.push(Sample {
                        position: now,
                        score: best.score,
                        before_random_move: false,
                    });
                }
                if best.exact && best.score.plies_to_end().is_some()
                    || !is_whole && is_decided(&samples, for_black(&now, best.score))
                {
                    break for_black(&now, best.score);
                }
            }
            // A proven score stays right whatever is played next, so the ending can have more random moves.
            let chance = if is_proven { 4.0 * RANDOM_MOVE_CHANCE } else { RANDOM_MOVE_CHANCE };
            if moves.len() > 1 && (line.len() <= opening || random.random_bool(chance)) {
                let other = self.random_move(&line, is_uniform, random, tt).unwrap_or(mv);
                if let Some(last) = samples.last_mut() {
                    last.before_random_move |= other != mv;
                }
                mv = other;
            }
            line.push(now.after(Portable, mv));
        };
        SampledGame { number, result, samples }
    }

    /// The plies before the first sample: so many random ones, and in a game that hurries many more.
    fn start(
        &self,
        opening: usize,
        is_uniform: bool,
        random: &mut Random,
        tt: &mut TranspositionTable,
    ) -> Vec<P> {
        let all = P::START.pieces();
        let hurries = P::START.plies_to_end().is_none() && random.random_bool(HURRY_CHANCE);
        let pieces = if hurries { random.random_range(all / 4..=3 * all / 4) } else { u32::MAX };
        let mut attempt = || {
            let mut line = vec![P::START];
            while let Some(&now) = line.last()
                && (line.len() <= opening || now.pieces() > pieces)
            {
                let mv = if line.len() <= opening {
                    self.random_move(&line, is_uniform, random, tt)?
                } else {
                    let best = self.search(&line, Limits::to_depth(HURRY_DEPTH), tt)?.best;
                    let is_open =
                        !is_clear_lead::<P>(best.score) && !is_clear_lead::<P>(-best.score);
                    (is_open && counted_plies(&line, self.goal) <= STALE_SAMPLE)
                        .then_some(best.mv)?
                };
                line.push(now.after(Portable, mv));
            }
            Some(line)
        };
        (0..HURRY_TRIES).find_map(|_| attempt()).unwrap_or_else(|| vec![P::START])
    }

    fn limits_at(&self, position: &P) -> Limits {
        let ends_soon = position.plies_to_end().is_some_and(|plies| plies <= self.solve);
        if ends_soon { Limits::default() } else { self.limits }
    }

    fn random_move(
        &self,
        line: &[P],
        is_uniform: bool,
        random: &mut Random,
        tt: &mut TranspositionTable,
    ) -> Option<P::Move> {
        if is_uniform {
            return line.last()?.moves().choose(random).copied();
        }

        let report = self.search(line, Limits::to_depth(2).multi_pv(usize::MAX), tt)?;
        let least = report.best.score - (PLAUSIBLE_LOSS * Prediction::scale(P::PREDICTION)) as i32;
        let plausible: Vec<_> = report.lines().filter(|line| line.score >= least).collect();
        plausible.choose(random).map(|line| line.mv)
    }

    fn search(
        &self,
        line: &[P],
        limits: Limits,
        tt: &mut TranspositionTable,
    ) -> Option<Report<P::Move>> {
        tt.age();
        let clock = &Stopwatch::start(self.interrupt);
        self.evaluation.search_line(line, limits, Shared::new(tt, clock), &mut drop)
    }
}

/// Whether the last samples and `latest`, a score for Black, all show one side winning.
fn is_decided<P: Playable>(samples: &[Sample<P>], latest: Score) -> bool {
    let Some(last) = samples.last_chunk::<DECIDED_SEARCHES>() else { return false };
    let mut scores = last.iter().map(|it| for_black(&it.position, it.score)).chain([latest]);
    scores.all(|score| is_clear_lead::<P>(if latest > Score::DRAW { score } else { -score }))
}

/// No lead settles a final margin.
fn is_clear_lead<P: Playable>(score: Score) -> bool {
    matches!(P::PREDICTION, Prediction::Odds { scale } if score.get() as f32 > DECIDED_LEAD * scale)
}

/// Turns a score for the side to move into one for Black, or back.
pub(super) fn for_black(position: &impl Playable, score: Score) -> Score {
    if position.turn() == Color::Black { score } else { -score }
}
