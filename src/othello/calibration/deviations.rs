//! Measuring how searches of two depths differ, and fitting ProbCut's model to that.

use std::collections::BTreeMap;

use crate::game::Goal;
use crate::othello::Board;
use crate::othello::probcut::{DEFAULT_CALIBRATION, ending_terms, midgame_terms};
use crate::platform::cpu::Cpu;
use crate::search::{Depth, Evaluator, Limits, Report, Root, Score, Shared, search};

const DEEPEST: Depth = 12;
const MOST_SOLVED_EMPTIES: i32 = 20;
/// Errors grow with the lead, but matter only where the game is still open.
const LARGEST_LEAD: i32 = 20 * Score::UNIT;

/// By empty squares and the two depths: the number of differences, and the sum of their squares.
#[derive(Default)]
pub(crate) struct Deviations(BTreeMap<(i32, Depth, Depth), (f64, f64)>);

impl Deviations {
    pub(crate) fn measure(
        &mut self,
        cpu: impl Cpu,
        board: Board,
        evaluator: &impl Evaluator<Board>,
        shared: Shared,
    ) {
        let empties = board.discs.empties();
        let mut scores = BTreeMap::from([(0, evaluator.evaluate_from_scratch(cpu, &board))]);
        let solving = (empties <= MOST_SOLVED_EMPTIES).then_some(empties);
        let line = [board];
        let Some(root) = &Root::new(&line, Goal::Win, evaluator) else { return };
        let progress = &mut |Report { best, .. }| {
            // The TT would lend the first search's depth to the early iterations of the second.
            if best.exact || !scores.contains_key(&best.depth) {
                scores.insert(best.depth, best.score);
            }
        };
        for depth in [DEEPEST.min(empties - 1)].into_iter().chain(solving) {
            search(cpu, root, Limits::to_depth(depth), shared, progress);
        }
        for (&shallow_depth, shallow) in
            scores.iter().filter(|(_, score)| score.get().abs() <= LARGEST_LEAD)
        {
            for (&depth, deep) in scores.range(shallow_depth + 1..) {
                let (count, squares) = self.0.entry((empties, shallow_depth, depth)).or_default();
                *count += 1.0;
                *squares += f64::from(deep.get() - shallow.get()).powi(2);
            }
        }
    }

    pub(crate) fn fitted(&self) -> Vec<(&'static str, Vec<f64>)> {
        let (mut midgame, mut ending) = (Vec::new(), Vec::new());
        for (&(empties, shallow_depth, depth), &(count, squares)) in &self.0 {
            let logarithm = (squares / count + 1.0).ln() / 2.0;
            // Only pairs of depths like those that ProbCut uses are fitted, since others would bend the model.
            if depth == empties && shallow_depth + 6 <= depth {
                ending.push((ending_terms(empties, shallow_depth), logarithm, count));
            } else if depth < empties && 2 * shallow_depth <= depth + 2 {
                midgame.push((midgame_terms(empties, shallow_depth, depth), logarithm, count));
            }
        }
        let lists = [least_squares(midgame).to_vec(), least_squares(ending).to_vec()];
        DEFAULT_CALIBRATION.iter().map(|list| list.0).zip(lists).collect()
    }
}

/// The coefficients for rows of terms, a value and a weight, by coordinate descent.
fn least_squares<const N: usize>(mut rows: Vec<([f64; N], f64, f64)>) -> [f64; N] {
    let mut coefficients = [0.0; N];
    for index in (0..N).cycle().take(5000 * N) {
        let (mut along, mut norm) = (0.0, 1e-9);
        for (terms, residual, weight) in &rows {
            along += weight * terms[index] * residual;
            norm += weight * terms[index] * terms[index];
        }
        coefficients[index] += along / norm;
        for (terms, residual, _) in &mut rows {
            *residual -= along / norm * terms[index];
        }
    }
    coefficients
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn least_squares_finds_a_parabola() {
        let row = |x: f64| ([1.0, x, x * x], 2.0 - 3.0 * x + 0.5 * x * x, 1.0 + x);
        let found = least_squares([0.0, 0.5, 1.0, 2.0].map(row).to_vec());
        assert_eq!(format!("{found:.3?}"), "[2.000, -3.000, 0.500]");
    }
}
