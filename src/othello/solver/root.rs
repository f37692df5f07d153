//! From tests of thresholds to the scores and lines of the root's moves.

use super::deep::Solver;
use super::{BEST, shallow};
use crate::game::Position;
use crate::othello::board::{Board, Move};
use crate::platform::cpu::Cpu;
use crate::search::{Counter, Depth, Evaluator, RootSearch, Score, Stopped, Trial};

impl<'a, E: Evaluator<Board>, C: Cpu> RootSearch<'a, Move> for Solver<'a, E, C> {
    /// Closes in on the score from the expected one (MTD(f)), as far as the window cares.
    fn root_move(&mut self, trial: Trial<Move>, _: Depth) -> Result<(Score, Vec<Move>), Stopped> {
        let child = self.job.position().after(self.cpu, trial.mv);
        // The least and the greatest score inside the window.
        let (least, most) = (margin_above(trial.window.alpha), -margin_above(-trial.window.beta));
        let mut guess = match trial.tried {
            0 => margin_above(trial.expected - Score::UNIT),
            _ => least,
        };
        let (mut lower, mut upper) = (-BEST, BEST);
        while lower < upper && least <= upper && lower <= most {
            let threshold = guess.clamp(least, most + 2).clamp(lower + 2, upper) - 1;
            // Selective tests can contradict each other, and then the earlier one stands.
            guess = (-self.test(child.discs, -threshold)?).clamp(lower, upper);
            *(if guess > threshold { &mut lower } else { &mut upper }) = guess;
        }
        let score = if upper < least { upper } else { lower };
        let is_inside = (least..=most).contains(&score);
        let sequel = if is_inside { self.best_play(child, -score) } else { Vec::new() };
        Ok((Score::new(score * Score::UNIT), sequel))
    }

    fn counter(&mut self) -> &mut Counter<'a> {
        self.worker.counter()
    }
}

impl<E: Evaluator<Board>, C: Cpu> Solver<'_, E, C> {
    /// The play that gives `board` its `score`, as far as that can be told at little cost.
    fn best_play(&mut self, mut board: Board, mut score: i32) -> Vec<Move> {
        let mut line = Vec::new();
        while let Some(mv) = self.move_that_keeps(board, score) {
            line.push(mv);
            (board, score) = (board.after(self.cpu, mv), -score);
        }
        line
    }

    fn move_that_keeps(&mut self, board: Board, score: i32) -> Option<Move> {
        let moves = board.moves();
        if moves.len() == 1 || score == -BEST {
            return moves.first().copied();
        }
        let (cpu, threshold) = (self.cpu, score - 1);
        if board.discs.empties() > shallow::MOST_EMPTIES {
            let facts = self.table.probe(board.discs);
            facts.answer(threshold, self.confidence).filter(|&bound| bound > threshold)?;
            return facts.best.map(|square| Move::place(square.into()));
        }
        let mut keeps =
            |mv| self.test(board.after(cpu, mv).discs, -threshold).is_ok_and(|s| -s > threshold);
        moves.into_iter().find(|&mv| keeps(mv))
    }
}

/// The least final margin above `score`.
fn margin_above(score: Score) -> i32 {
    2 * score.get().div_euclid(2 * Score::UNIT) + 2
}
