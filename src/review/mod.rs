//! Going over a game to find where it went wrong.

mod diagram;
mod page;
mod table;

use anyhow::Result;

use crate::engine::{ReportedScore, Variant};
use crate::formats::records::GameRecord;
use crate::game::{Action, ByColor, Color};
use crate::player::{Level, Player};
use crate::search::{Depth, Score};

pub(crate) use self::page::page;
pub(crate) use self::table::table;

/// How many of each side's mistakes are summed up as its worst.
const WORST: usize = 3;
pub(crate) struct Review {
    pub(crate) record: GameRecord,
    pub(crate) level: Level,
    pub(crate) plies: Vec<Ply>,
}

/// Scores are for the mover.
pub(crate) struct Ply {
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
    /// Searches from the last move back, so that the table knows what came of each. `level` must be
    /// a depth. `progress` is called after each ply.
    pub(crate) fn of(
        record: GameRecord,
        level: Level,
        player: &mut Player,
        progress: &dyn Fn(),
    ) -> Result<Self> {
        player.load(record.clone());
        let mut plies = Vec::new();
        for (before, (color, played)) in record.plies().into_iter().enumerate().rev() {
            player.rewind(before);
            player.level = level;
            let best = player.hint(1, &|| false)?.best;
            let (mut score, mut exact) = (best.score, best.exact);
            if played != best.mv {
                player.change_game(|game| game.play_one(Some(color), &played))?;
                let (reply, is_proven) = value_after_move(player, level)?;
                let is_draughts = record.variant().is_draughts();
                (score, exact) = (
                    ReportedScore::of(-reply.delayed(1), is_proven, is_draughts),
                    exact && is_proven,
                );
            }
            let loss = shown(best.score, record.variant()) - shown(score, record.variant());
            let (best, best_score) =
                if loss > 0.0 { (best.mv, best.score) } else { (played.clone(), score) };
            let loss = (loss.max(0.0) * 100.0).round() / 100.0;
            plies.push(Ply {
                number: before + 1,
                color,
                played,
                score,
                best,
                best_score,
                loss,
                exact,
            });
            progress();
        }
        plies.reverse();
        Ok(Self { record, level, plies })
    }

    /// The moves that lost enough to be worth a look, in the order of the game.
    fn mistakes(&self) -> impl Iterator<Item = &Ply> {
        let least = self.record.variant().spec().review.mistake;
        // In a solved ending, even a small loss matters if it changes the result.
        let changes_result = |ply: &Ply| {
            ply.exact && ply.score.score().get().signum() != ply.best_score.score().get().signum()
        };
        self.plies.iter().filter(move |ply| ply.loss >= least || changes_result(ply))
    }

    fn worst(&self, color: Color) -> Vec<&Ply> {
        let mut worst: Vec<_> = self.mistakes().filter(|ply| ply.color == color).collect();
        worst.sort_by(|a, b| b.loss.total_cmp(&a.loss));
        worst.truncate(WORST);
        worst
    }

    /// One sentence on a side's play.
    fn summary(&self, color: Color) -> String {
        let own = || self.plies.iter().filter(|ply| ply.color == color);
        let total = own().fold(0.0, |total, ply| total + ply.loss);
        let mistakes = match self.mistakes().filter(|ply| ply.color == color).count() {
            0 => "no mistake".into(),
            1 => "1 mistake".into(),
            count => format!("{count} mistakes"),
        };
        format!("{mistakes}; {total:.2} {} lost in {} moves", self.unit(), own().count())
    }

    fn unit(&self) -> &'static str {
        self.record.variant().spec().unit
    }

    /// The players, as in `Ann (black)`.
    fn names(&self) -> ByColor<String> {
        let name = |color| match &*self.record.tags.names[color] {
            "" => color.to_string(),
            name => format!("{name} ({color})"),
        };
        ByColor { black: name(Color::Black), white: name(Color::White) }
    }

    /// The game, the event, the result and the level.
    fn description(&self) -> String {
        let (tags, title) = (&self.record.tags, self.record.game.title());
        let result = self.record.decision().map_or("unfinished".into(), |it| it.to_string());
        let parts = [
            &*title,
            &tags.event,
            &tags.date,
            &result,
            &format!("reviewed at level {}", self.level),
        ];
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

/// The number that losses and the graph are made of.
fn shown(score: ReportedScore, variant: Variant) -> f64 {
    let most = variant.spec().review.cap;
    score.number(ReportedScore::WIN).clamp(-most, most)
}
