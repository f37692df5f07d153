//! A search's findings in terms that hold for every game.

use std::fmt;

use crate::game::{Action, Goal, Notation};
use crate::platform::cpu::Portable;
use crate::search::{PvLine, Report, Score};

pub(crate) type Analysis = Report<Action, ReportedScore>;
pub(crate) type AnalysisLine = PvLine<Action, ReportedScore>;

/// A score for the side to move.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum ReportedScore {
    /// In discs or in men.
    Lead(f64),
    /// With the score of the search, which ranks the nearer win higher.
    Win(Score),
    Loss(Score),
    Draw,
}

impl ReportedScore {
    /// The number for a proven win of draughts, wherever a format has none of its own.
    pub(crate) const WIN: f64 = 100.0;

    /// `can_be_drawn` is whether the game has draws by rule, rather than a final margin.
    pub(crate) fn of(score: Score, exact: bool, can_be_drawn: bool) -> Self {
        match score.plies_to_end() {
            Some(_) if score > Score::DRAW => Self::Win(score),
            Some(_) => Self::Loss(score),
            None if exact && can_be_drawn => Self::Draw,
            None => Self::Lead(f64::from(score.get()) / f64::from(Score::UNIT)),
        }
    }

    /// In discs or men, with `win` for a proven win.
    pub(crate) fn number(self, win: f64) -> f64 {
        match self {
            Self::Lead(lead) => lead,
            Self::Win(_) => win,
            Self::Loss(_) => -win,
            Self::Draw => 0.0,
        }
    }

    /// For Othello, where no win is worth more than the whole board.
    pub(crate) fn discs(self) -> f64 {
        self.number(64.0)
    }

    pub(crate) fn score(self) -> Score {
        match self {
            Self::Lead(lead) => Score::new((lead * f64::from(Score::UNIT)).round() as i32),
            Self::Win(score) | Self::Loss(score) => score,
            Self::Draw => Score::DRAW,
        }
    }
}

impl fmt::Display for ReportedScore {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Lead(lead) => write!(f, "{lead:+.2}"),
            Self::Win(_) => f.write_str("win"),
            Self::Loss(_) => f.write_str("loss"),
            Self::Draw => f.write_str("draw"),
        }
    }
}

pub(super) fn describe<P: Notation>(root: &P, report: &Report<P::Move>) -> Analysis {
    let describe_line = |line: &PvLine<P::Move>| {
        let mut position = *root;
        let pv = line.pv.iter().map(|&mv| {
            let action = position.spell(mv);
            position = position.after(Portable, mv);
            action
        });
        PvLine {
            mv: root.spell(line.mv),
            pv: pv.collect(),
            score: ReportedScore::of(line.score, line.exact, root.draw_limit(Goal::Win).is_some()),
            exact: line.exact,
            depth: line.depth,
        }
    };
    let others = report.others.iter().map(describe_line).collect();
    let Report { nodes, time, confidence, .. } = *report;
    Report { best: describe_line(&report.best), others, nodes, time, confidence }
}
