//! Scoring each move of a game against the best, and picking out the mistakes.

use anyhow::Result;

use crate::engine::{ReportedScore, Variant};
use crate::formats::records::GameRecord;
use crate::game::{Action, ByColor, Color};
use crate::player::{Level, Player};
use crate::search::{Depth, Score};

/// How many of each side's mistakes are summed up as its worst.
const WORST: usize = 3;
/// The plies of history that a search is given at least. No draw rule counts further back.
const HISTORY: usize = 256;

pub(crate) struct Review {
    pub(crate) record: GameRecord,
    pub(crate) level: Level,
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
}

impl Review {
    /// Searches from the last move back, so that the TT knows what came of each. The player's
    /// level must be a depth. `progress` is called after each ply.
    pub(crate) fn of(record: GameRecord, player: &mut Player, progress: &dyn Fn()) -> Result<Self> {
        let level = player.level;
        player.load(record.clone());
        let (mut plies, mut earlier) = (Vec::new(), record.game.duplicate());
        let history = record.game.history();
        for (before, (color, played)) in record.plies().into_iter().enumerate().rev() {
            // A search copies its game, so the player holds only a stretch of a long one.
            let first = (before / HISTORY).saturating_sub(1) * HISTORY;
            if first < earlier.plies() {
                earlier.rewind(first);
                player.set_game(record.variant(), earlier.position(), &history[first..before])?;
            }
            player.rewind(before - first);
            player.level = level;
            let best = player.hint(1, &|| false)?.best;
            let (mut score, mut exact) = (best.score, best.exact);
            if played != best.mv {
                player.play(Some(color), std::slice::from_ref(&played))?;
                let (reply, is_proven) = value_after_move(player, level)?;
                score =
                    ReportedScore::of(-reply.delayed(1), is_proven, record.variant().is_draughts());
                exact &= is_proven;
            }
            let loss = capped(best.score, record.variant()) - capped(score, record.variant());
            let (best, best_score) =
                if loss > 0.0 { (best.mv, best.score) } else { (played.clone(), score) };
            let loss = (loss.max(0.0) * 100.0).round() / 100.0;
            let number = before + 1;
            let ply = ReviewedMove { number, color, played, score, best, best_score, loss, exact };
            plies.push(ply);
            progress();
        }
        plies.reverse();
        Ok(Self { record, level, plies })
    }

    /// The moves that lost enough to be worth a look, in the order of the game.
    pub(super) fn mistakes(&self) -> impl Iterator<Item = &ReviewedMove> {
        let least = self.record.variant().spec().review.mistake;
        // In a solved ending, even a small loss matters if it changes the result.
        let changes_result = |ply: &ReviewedMove| {
            ply.exact && ply.score.score().get().signum() != ply.best_score.score().get().signum()
        };
        self.plies.iter().filter(move |ply| ply.loss >= least || changes_result(ply))
    }

    pub(super) fn worst(&self, color: Color) -> Vec<&ReviewedMove> {
        let mut worst: Vec<_> = self.mistakes().filter(|ply| ply.color == color).collect();
        worst.sort_by(|a, b| b.loss.total_cmp(&a.loss));
        worst.truncate(WORST);
        worst
    }

    /// One sentence on a side's play.
    pub(super) fn summary(&self, color: Color) -> String {
        let own = || self.plies.iter().filter(|ply| ply.color == color);
        let total = own().fold(0.0, |total, ply| total + ply.loss);
        let mistakes = match self.mistakes().filter(|ply| ply.color == color).count() {
            0 => "no mistake".into(),
            1 => "1 mistake".into(),
            count => format!("{count} mistakes"),
        };
        format!("{mistakes}; {total:.2} {} lost in {} moves", self.unit(), own().count())
    }

    pub(super) fn unit(&self) -> &'static str {
        self.record.variant().spec().unit
    }

    /// The players, as in `Ann (black)`.
    pub(super) fn names(&self) -> ByColor<String> {
        let name = |color| match &*self.record.tags.names[color] {
            "" => color.to_string(),
            name => format!("{name} ({color})"),
        };
        ByColor { black: name(Color::Black), white: name(Color::White) }
    }

    /// The game, the event, the result and the level.
    pub(super) fn description(&self) -> String {
        let (tags, title) = (&self.record.tags, self.record.game.title());
        let result = self.record.decision().map_or("unfinished".into(), |it| it.to_string());
        let level = format!("reviewed at level {}", self.level);
        let parts = [&*title, &tags.event, &tags.date, &result, &level];
        parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(", ")
    }
}

/// The score for the side to move and whether it is proven, from a search that is one ply less deep.
fn value_after_move(player: &mut Player, level: Level) -> Result<(Score, bool)> {
    if player.game().legal().is_empty() {
        return Ok((player.game().final_score(), true));
    }
    let less = |depth: Depth| (depth - 1).max(1);
    player.level = match level {
        Level::Plies(depth) => Level::Plies(less(depth)),
        Level::Solving { depth, empties } => {
            Level::Solving { depth: less(depth), empties: (empties - 1).max(0) }
        }
        other => other,
    };
    let best = player.hint(1, &|| false)?.best;
    Ok((best.score.score(), best.exact))
}

/// The score as a number within the game's cap, for losses and for the graph.
pub(super) fn capped(score: ReportedScore, variant: Variant) -> f64 {
    let most = variant.spec().review.cap;
    score.number(ReportedScore::WIN).clamp(-most, most)
}
