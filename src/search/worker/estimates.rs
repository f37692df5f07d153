//! A thread's estimates of positions and moves, and how results update its histories.

use super::{Frame, StaticEval, Worker, probe};
use crate::platform::cpu::Cpu;
use crate::search::eval_cache::EvalCache;
use crate::search::history::HISTORY_LIMIT;
use crate::search::ordering::MovePicker;
use crate::search::params::Params;
use crate::search::policy::{Evaluator, Policy};
use crate::search::root::Node;
use crate::search::score::{Depth, Score};

/// An evaluation beyond this is not corrected, so that no correction makes it a proof.
const MAX_CORRECTED: i32 = 30 * Score::UNIT;

impl<P: Policy, E: Evaluator<P>, C: Cpu> Worker<'_, P, E, C> {
    /// The static evaluation, with what the correction history has learnt of its errors.
    #[inline(always)]
    pub(crate) fn evaluate(&mut self, frame: &Frame<P, E::State>) -> Score {
        let (eval, position) = (self.uncorrected_eval(frame), &frame.node.position);
        if eval.get().abs() > MAX_CORRECTED || self.params.correction_weight == 0 {
            return eval;
        }
        let history = self.histories.of(position.turn());
        eval + history.correction(&self.params, position.correction_keys())
    }

    #[inline(always)]
    fn uncorrected_eval(&mut self, frame: &Frame<P, E::State>) -> Score {
        let (cpu, evaluator) = (self.cpu, self.root.evaluator);
        let (tablebase, pieces) = (self.shared.tablebase, self.tablebase_pieces);
        self.eval_cache.get_or(
            frame.key,
            // `enter` makes it a function of its own, as it is too large to copy into every caller.
            #[inline(always)]
            || {
                cpu.enter(
                    #[inline(always)]
                    || {
                        let eval = evaluator.evaluate(cpu, &frame.node.position, &frame.state);
                        let probe = probe(tablebase, pieces, &frame.node);
                        probe.map_or(eval, |probe| (eval + probe.bonus()).as_estimate())
                    },
                )
            },
        )
    }

    /// A null-window search gives a bound, which shows an error only if it lies beyond the evaluation.
    #[inline(always)]
    pub(super) fn update_correction(
        &mut self,
        Frame { node: Node { position, .. }, .. }: &Frame<P, E::State>,
        eval: Option<StaticEval>,
        score: Score,
        alpha: Score,
        depth: Depth,
    ) {
        if let Some(StaticEval { score: eval, .. }) = eval
            && (score > alpha) == (score > eval)
        {
            let (history, error) = (self.histories.of(position.turn()), score.get() - eval.get());
            history.correct(&self.params, position.correction_keys(), error, depth);
        }
    }

    /// Gives a bonus to the last move, which caused a cut-off, and a malus to those before it.
    #[inline(always)]
    pub(super) fn update_history(
        &mut self,
        frame: &Frame<P, E::State>,
        picker: &MovePicker,
        depth: Depth,
    ) {
        if picker.move_count == 1 || depth <= 0 {
            return;
        }
        let bonus = (self.params.history_bonus * depth * depth).min(HISTORY_LIMIT / 8);
        let position = &frame.node.position;
        let history = self.histories.of(position.turn());
        for (turn, mv) in (1..).zip(self.ordering.tried(picker)) {
            let change = if turn == picker.tried { bonus } else { -bonus };
            history.update(frame.last_moves, position.history_slot(mv), change);
        }
    }
}

/// The game's own score for ordering `mv`, plus the evaluation after it where that pays.
#[inline(always)]
pub(super) fn order_score<P: Policy, E: Evaluator<P>>(
    cpu: impl Cpu,
    (evaluator, eval_cache): (&E, &mut EvalCache),
    params: &Params,
    Frame { node: Node { position, .. }, state, .. }: &Frame<P, E::State>,
    mv: P::Move,
    depth: Depth,
) -> i32 {
    let score = position.order_score(cpu, mv, depth);
    if depth < params.order_eval_depth {
        return score;
    }
    let child = position.after(cpu, mv);
    let eval = eval_cache.get_or(
        child.key(),
        #[inline(always)]
        || evaluator.evaluate(cpu, &child, &evaluator.update(cpu, state, position, &child)),
    );
    score - params.order_eval_weight * eval.get()
}
