//! A search's findings in terms that hold for every game.

use std::fmt;

use crate::cpu::Portable;
use crate::game::{Action, Notation};
use crate::search::{Line, Report, Score};

pub(crate) type Analysis = Report<Action, Verdict>;

/// A score for the side to move.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Verdict {
    /// In discs or in men.
    Lead(f64),
    Win,
    Loss,
    Draw,
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Lead(lead) => write!(f, "{lead:+.2}"),
            Self::Win => f.write_str("win"),
            Self::Loss => f.write_str("loss"),
            Self::Draw => f.write_str("draw"),
        }
    }
}

pub(super) fn describe<P: Notation>(root: &P, report: &Report<P::Move>) -> Analysis {
    let describe_line = |line: &Line<P::Move>| {
        let mut position = root.after(Portable, line.mv);
        let sequel = line.sequel.iter().map(|&mv| {
            let action = position.spell(mv);
            position = position.after(Portable, mv);
            action
        });
        Line {
            mv: root.spell(line.mv),
            sequel: sequel.collect(),
            score: verdict(root, line),
            exact: line.exact,
            depth: line.depth,
        }
    };
    Report {
        best: describe_line(&report.best),
        others: report.others.iter().map(describe_line).collect(),
        nodes: report.nodes,
        time: report.time,
    }
}

fn verdict<P: Notation>(root: &P, line: &Line<P::Move>) -> Verdict {
    match line.score.plies_to_end() {
        Some(_) if line.score > Score::DRAW => Verdict::Win,
        Some(_) => Verdict::Loss,
        // Only a game without a margin has a draw limit.
        None if line.exact && root.draw_limit().is_some() => Verdict::Draw,
        None => Verdict::Lead(f64::from(line.score.get()) / f64::from(Score::UNIT)),
    }
}
