//! Scoring each move of a game against the best.

use std::fmt;
use std::time::Duration;

use anyhow::Result;

use crate::engine::{AnalysisLine, ReportedScore, Variant};
use crate::formats::records::GameRecord;
use crate::game::{Action, Color};
use crate::player::{Level, Player};
use crate::search::{Depth, Interrupt, Limits, TimeBudget};

/// The plies of history that a search is given at least. No draw rule counts further back.
const HISTORY: usize = 256;

/// How hard each move is looked at. Without a depth or a time, it is the game's usual depth.
#[derive(Clone, Copy, Default)]
pub(crate) struct Effort {
    pub(crate) depth: Option<Depth>,
    pub(crate) time: Option<Duration>,
    /// How many moves besides the best get a score.
    pub(crate) runners_up: usize,
}

pub(crate) struct Review {
    pub(crate) record: GameRecord,
    pub(super) effort: Effort,
    /// An interrupted review lacks the first ones.
    pub(crate) plies: Vec<ReviewedMove>,
}

/// Scores are for the mover.
pub(crate) struct ReviewedMove {
    /// From 1.
    pub(crate) number: usize,
    pub(crate) color: Color,
    pub(crate) played: Action,
    pub(crate) score: ReportedScore,
    pub(crate) best: Action,
    pub(crate) best_score: ReportedScore,
    pub(crate) loss: f64,
    /// Whether both scores are proven.
    pub(crate) exact: bool,
    pub(super) is_forced: bool,
    /// The search's best moves, the best first.
    pub(super) lines: Vec<AnalysisLine>,
}

impl Review {
    /// Searches from the last move back, so that the TT knows what came of each. `progress` is
    /// called after each ply.
    pub(crate) fn of(
        record: GameRecord,
        mut effort: Effort,
        player: &mut Player,
        interrupt: Interrupt,
        progress: &dyn Fn(),
    ) -> Result<Self> {
        let usual_depth = record.variant().spec().review.depth;
        effort.depth = effort.depth.or(effort.time.is_none().then_some(usual_depth));
        player.new_game(record.variant(), record.game.goal());
        let (positions, history) = (record.game.positions(), record.game.history());
        let (mut plies, mut held_from) = (Vec::new(), usize::MAX);
        for (before, played) in history.iter().enumerate().rev() {
            // A search copies its game, so the player holds only a stretch of a long one.
            let first = (before / HISTORY).saturating_sub(1) * HISTORY;
            if std::mem::replace(&mut held_from, first) != first {
                player.set_game(record.variant(), positions[first], &history[first..before])?;
            }
            player.rewind(before - first);
            let ply = effort.judge(player, before + 1, played, interrupt)?;
            if interrupt() {
                break;
            }
            plies.push(ply);
            progress();
        }
        plies.reverse();
        Ok(Self { record, effort, plies })
    }

    /// The first plies, which an interruption left without a score.
    pub(crate) fn missing(&self) -> usize {
        self.record.game.plies() - self.plies.len()
    }
}

impl Effort {
    fn judge(
        self,
        player: &mut Player,
        number: usize,
        action: &Action,
        interrupt: Interrupt,
    ) -> Result<ReviewedMove> {
        let (variant, color) = (player.variant(), player.game().turn());
        let limits = self.limits(player, 0).multi_pv(1 + self.runners_up);
        let analysis = player.search(limits, interrupt, &mut |_| {})?;
        // Pruning may give mirrored moves different scores, so they share that of the first.
        let successors = player.game().successors();
        let key = |action: &Action| successors.iter().find(|it| it.0 == *action).map(|it| it.1);
        let twin = |mv| analysis.lines().find(|line| key(&line.mv) == key(mv));
        // A search from after the move prunes less of what refutes it than the ranking did.
        let own = match twin(action) {
            Some(line) if line.exact || line.mv == analysis.best.mv => line.clone(),
            _ => self.line_of(player, action, interrupt)?,
        };
        let mut lines: Vec<_> = analysis.lines().cloned().collect();
        for (line, found) in lines.iter_mut().zip(analysis.lines()) {
            let is_own = key(&line.mv) == key(action);
            line.score = if is_own { own.score } else { twin(&found.mv).unwrap_or(found).score };
            if line.mv == own.mv {
                line.pv.clone_from(&own.pv);
            }
        }
        lines.sort_by_key(|line| -line.score.score());
        let (best, score, exact) = (&analysis.best, own.score, analysis.best.exact && own.exact);
        let loss = capped(best.score, variant) - capped(score, variant);
        let (best, best_score) =
            if loss > 0.0 { (best.mv.clone(), best.score) } else { (action.clone(), score) };
        let (loss, is_forced) = ((loss.max(0.0) * 100.0).round() / 100.0, successors.len() == 1);
        Ok(ReviewedMove {
            number,
            color,
            played: action.clone(),
            score,
            best,
            best_score,
            loss,
            exact,
            is_forced,
            lines,
        })
    }

    /// Plays a move, and searches what follows it.
    fn line_of(
        self,
        player: &mut Player,
        action: &Action,
        interrupt: Interrupt,
    ) -> Result<AnalysisLine> {
        player.play(None, std::slice::from_ref(action))?;
        let (reply, exact, depth, sequel) = if player.game().legal().is_empty() {
            (player.game().final_score(), true, 0, Vec::new())
        } else {
            let best = player.search(self.limits(player, 1), interrupt, &mut |_| {})?.best;
            (best.score.score(), best.exact, best.depth, best.pv)
        };
        let score = ReportedScore::of(-reply.delayed(1), exact, player.variant().is_draughts());
        let mut line = AnalysisLine::single(action.clone(), score, exact, depth + 1);
        line.pv.extend(sequel);
        Ok(line)
    }

    /// For a search that begins so many `plies` after the position that is judged.
    fn limits(self, player: &Player, plies: Depth) -> Limits {
        let level = self.depth.map(|depth| match Level::graded(depth) {
            Level::Solving { depth, empties } => {
                Level::Solving { depth: (depth - plies).max(1), empties: empties - plies }
            }
            other => other,
        });
        let depth = level.and_then(|level| level.depth_in(player.game()));
        // A move may need two searches.
        let time = self.time.map(|time| TimeBudget::fixed(time / 2));
        Limits { depth, time, may_repeat_once: true, ..Limits::default() }.multi_pv(1)
    }
}

impl fmt::Display for Effort {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let depth = self.depth.map(|depth| format!("level {depth}"));
        let time = self.time.map(|time| format!("{} s a move", time.as_secs_f64()));
        f.write_str(&depth.into_iter().chain(time).collect::<Vec<_>>().join(" and "))
    }
}

/// The score as a number within the game's cap, for losses and for the graph.
pub(super) fn capped(score: ReportedScore, variant: Variant) -> f64 {
    let most = variant.spec().review.cap;
    score.number(ReportedScore::WIN).clamp(-most, most)
}
