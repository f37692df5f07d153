//! What the scores of a game add up to: its mistakes, and how well each side played.

use std::ops::AddAssign;

use super::judge::{Review, ReviewedMove};
use crate::engine::ReportedScore;
use crate::game::{ByColor, Color};
use crate::search::Score;

/// How many of each side's mistakes are summed up as its worst.
const WORST: usize = 3;
/// A blunder loses so many times as much as the least mistake.
const BLUNDER: f64 = 3.0;
/// An estimate within so many discs of zero counts as level.
const NOISE: f64 = 2.0;

/// One player's moves, in one game or several.
#[derive(Clone, Copy, Default)]
pub(super) struct Tally {
    pub(super) games: usize,
    pub(super) moves: usize,
    pub(super) mistakes: usize,
    pub(super) loss: f64,
    /// The moves that were not forced, and the sum of their credits, each from 0 to 1.
    choices: usize,
    credit: f64,
}

impl Tally {
    /// In percent.
    pub(super) fn accuracy(self) -> f64 {
        if self.choices == 0 { 100.0 } else { 100.0 * self.credit / self.choices as f64 }
    }
}

impl AddAssign for Tally {
    fn add_assign(&mut self, other: Self) {
        self.games += other.games;
        self.moves += other.moves;
        self.mistakes += other.mistakes;
        self.loss += other.loss;
        self.choices += other.choices;
        self.credit += other.credit;
    }
}

impl Review {
    fn least_mistake(&self) -> f64 {
        self.record.variant().spec().review.mistake
    }

    /// `?` for a mistake, and `??` for a blunder.
    pub(super) fn mark(&self, ply: &ReviewedMove) -> Option<&'static str> {
        // In a solved ending, even a small loss matters if it changes the result.
        let changes_result =
            ply.exact && ply.score.score().get().signum() != ply.best_score.score().get().signum();
        if changes_result || ply.loss >= BLUNDER * self.least_mistake() {
            return Some("??");
        }
        (ply.loss >= self.least_mistake()).then_some("?")
    }

    fn moves_of(&self, color: Color) -> impl DoubleEndedIterator<Item = &ReviewedMove> {
        self.plies.iter().filter(move |ply| ply.color == color)
    }

    pub(super) fn worst(&self, color: Color) -> Vec<&ReviewedMove> {
        let mut worst: Vec<_> =
            self.moves_of(color).filter(|ply| self.mark(ply).is_some()).collect();
        worst.sort_by(|a, b| b.loss.total_cmp(&a.loss));
        worst.truncate(WORST);
        worst
    }

    pub(super) fn tally(&self, color: Color) -> Tally {
        let mut tally = Tally { games: 1, ..Tally::default() };
        for ply in self.moves_of(color) {
            tally.moves += 1;
            tally.mistakes += usize::from(self.mark(ply).is_some());
            tally.loss += ply.loss;
            if !ply.is_forced {
                tally.choices += 1;
                tally.credit += 0.5_f64.powf(ply.loss / self.least_mistake());
            }
        }
        tally
    }

    /// In Othello, the slip that threw away the last chance of a side that ends behind.
    pub(super) fn losing_move(&self, color: Color) -> Option<&ReviewedMove> {
        let last = self.plies.last().filter(|_| !self.record.variant().is_draughts())?;
        let end = if last.color == color { last.score.score() } else { -last.score.score() };
        let is_behind =
            |score: ReportedScore, exact| score.discs() < if exact { 0.0 } else { -NOISE };
        let behind = self.moves_of(color).rev().take_while(|ply| is_behind(ply.score, ply.exact));
        let slips: Vec<_> = behind.filter(|ply| ply.loss > 0.0).collect();
        // Estimates may drift behind without a move that crosses the line.
        let crossing = slips.iter().find(|ply| !is_behind(ply.best_score, ply.exact));
        let slip = *crossing.or(slips.last())?;
        let was_lost = slip.exact && slip.best_score.score() < Score::DRAW;
        (end < Score::DRAW && !was_lost && self.missing() == 0).then_some(slip)
    }

    /// One sentence on a side's play.
    pub(super) fn summary(&self, color: Color) -> String {
        let (tally, unit) = (self.tally(color), self.unit());
        let mistakes = match tally.mistakes {
            0 => "no mistake".into(),
            1 => "1 mistake".into(),
            count => format!("{count} mistakes"),
        };
        let turn = self.losing_move(color).map_or(String::new(), |ply| {
            let doubt = if ply.exact { "" } else { "probably " };
            format!("; {doubt}lost for good with {} at ply {}", ply.played, ply.number)
        });
        let (accuracy, Tally { loss, moves, .. }) = (tally.accuracy(), tally);
        format!("{mistakes}; {loss:.2} {unit} lost in {moves} moves; accuracy {accuracy:.0}%{turn}")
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

    pub(super) fn title(&self) -> String {
        let names = self.names();
        format!("{} against {}", names.black, names.white)
    }

    /// The game, the event, the result and the level.
    pub(super) fn description(&self) -> String {
        let (tags, title) = (&self.record.tags, self.record.game.title());
        let result = self.record.decision().map_or("unfinished".into(), |it| it.to_string());
        let level = match self.missing() {
            0 => format!("reviewed at {}", self.effort),
            missing => format!("reviewed at {} only from ply {}", self.effort, missing + 1),
        };
        let parts = [&*title, &tags.event, &tags.date, &result, &level];
        parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(", ")
    }
}
