//! Where a node is pruned, reduced or extended.

use super::{Frame, MAX_PLY, MoveLoop, Place, Singular, StaticEval, Worker};
use crate::platform::cpu::Cpu;
use crate::search::params::Params;
use crate::search::policy::{Evaluator, Policy};
use crate::search::probcut::{CutThresholds, Cutoff, ProbCut};
use crate::search::pruning::Futility;
use crate::search::reductions::LateMove;
use crate::search::root::Node;
use crate::search::score::{Depth, Score, Window};
use crate::search::stop::Stopped;
use crate::search::tt::{Bound, TtEntry};

impl<P: Policy, E: Evaluator<P>, C: Cpu> Worker<'_, P, E, C> {
    /// Whether a side that is threatened at the horizon gets one more ply to answer.
    #[inline(always)]
    pub(super) fn threat_extension<const PV: bool>(
        &self,
        frame: &Frame<P, E::State>,
        eval: Score,
        alpha: Score,
        depth: Depth,
    ) -> bool {
        let margin = self.params.threat_extension;
        self.root.evaluator.has_margins()
            && margin > 0
            && (PV || (eval.get() - alpha.get()).abs() < margin)
            && depth == 0
            && frame.ply < MAX_PLY
            && frame.node.position.is_threatened()
    }

    /// `None` for a node that may not be pruned, as when alpha or beta is a proven score.
    #[inline(always)]
    pub(super) fn static_eval(
        &mut self,
        frame: &Frame<P, E::State>,
        window: Window,
        depth: Depth,
    ) -> Option<StaticEval> {
        if P::is_proof(window.alpha) || P::is_proof(window.beta) {
            return None;
        }
        let (evaluator, position) = (self.root.evaluator, &frame.node.position);
        let sigmas = evaluator.sigmas(position, depth);
        let has_margins = evaluator.has_margins() && depth > 0 && position.is_quiet(self.cpu);
        if sigmas.is_none() && !has_margins {
            return None;
        }
        Some(StaticEval { score: self.evaluate(frame), sigmas })
    }

    /// Reverse futility pruning: near the horizon, a side that is far ahead and unthreatened fails high.
    #[inline(always)]
    pub(super) fn reverse_futility(
        &self,
        frame: &Frame<P, E::State>,
        eval: Option<StaticEval>,
        alpha: Score,
        depth: Depth,
    ) -> Option<Cutoff> {
        let is_far_ahead = self.root.evaluator.has_margins()
            && self.params.is_reverse_futile(eval?.score, alpha, depth);
        (is_far_ahead && !frame.node.position.is_threatened()).then_some(Cutoff::FailHigh)
    }

    #[inline(always)]
    pub(super) fn futility(
        &self,
        eval: Option<StaticEval>,
        alpha: Score,
        depth: Depth,
    ) -> Futility {
        match eval.filter(|_| self.root.evaluator.has_margins()) {
            Some(eval) => self.params.futility(eval.score, alpha, depth),
            None => Futility::NONE,
        }
    }

    #[inline(always)]
    pub(super) fn static_probcut(&self, eval: Option<StaticEval>, alpha: Score) -> Option<Cutoff> {
        eval?.sigmas?.static_cutoff(eval?.score, alpha, self.cut_thresholds())
    }

    #[inline(always)]
    fn cut_thresholds(&self) -> CutThresholds {
        let Params { mpc_static, mpc_shallow, mpc_reach, .. } = self.params;
        CutThresholds {
            of_static_eval: mpc_static,
            of_shallow_search: mpc_shallow,
            reach: mpc_reach,
        }
    }

    #[inline(always)]
    pub(super) fn probcut(
        &mut self,
        frame: &Frame<P, E::State>,
        eval: Option<StaticEval>,
        alpha: Score,
        depth: Depth,
    ) -> Result<Option<Cutoff>, Stopped> {
        let probcut = match eval {
            Some(eval) if self.root.evaluator.has_margins() => {
                self.params.probcut(eval.score, alpha, depth)
            }
            Some(StaticEval { score, sigmas: Some(sigmas) }) => {
                sigmas.probcut(score, alpha, self.cut_thresholds())
            }
            _ => None,
        };
        self.probcut_search(frame, probcut)
    }

    /// Makes ProbCut's shallow search, and returns the cut-off if the search confirms it.
    #[inline(always)]
    pub(crate) fn probcut_search(
        &mut self,
        frame: &Frame<P, E::State>,
        probcut: Option<ProbCut>,
    ) -> Result<Option<Cutoff>, Stopped> {
        let Some(ProbCut { cutoff, depth, bound }) = probcut else { return Ok(None) };
        let score = self.search::<false>(frame, Window::null(bound), depth)?;
        Ok((Cutoff::of(score, bound) == cutoff).then_some(cutoff))
    }

    /// Internal iterative reduction: without a TT move the ordering is poor, so spend less here.
    #[inline(always)]
    pub(super) fn internal_iterative_reduction(
        &self,
        frame: &Frame<P, E::State>,
        depth: Depth,
    ) -> bool {
        self.root.evaluator.has_margins()
            && depth >= self.params.iir_depth.max(2)
            && frame.node.position.is_quiet(self.cpu)
    }

    /// Extends the TT move if a search to half the depth finds no other move nearly as good.
    #[inline(always)]
    pub(super) fn singular_extension(
        &mut self,
        frame: &Frame<P, E::State>,
        tt_entry: Option<TtEntry>,
        depth: Depth,
    ) -> Result<Singular, Stopped> {
        if self.root.evaluator.has_margins()
            && depth >= self.params.singular_depth.max(3)
            && let Some(TtEntry { tt_move: tt_move @ Some(_), score, bound, depth: stored }) = tt_entry
            && stored >= depth - 3
            && bound != Bound::Upper
            && !P::is_proof(score)
            // Extensions must not feed on each other without end.
            && frame.ply < 3 * depth as usize
            && frame.node.position.is_quiet(self.cpu)
        {
            let (window, singular) =
                (Window::null(score - self.params.singular), Singular::Excluded);
            let others = MoveLoop {
                depth: (depth - 1) / 2,
                tt_move,
                singular,
                futility: Futility::NONE,
                deficit: 0,
            };
            let (best_other, _) = self.cpu.enter(
                #[inline(always)]
                || self.search_moves::<false>(frame, window, others),
            )?;
            // An only move needs no extension, since it costs no depth.
            if -Score::INFINITY < best_other && best_other <= window.alpha {
                return Ok(Singular::Extended);
            }
        }
        Ok(Singular::No)
    }

    #[inline(always)]
    pub(super) fn late_move_reduction<const PV: bool>(
        &mut self,
        Frame { node: Node { position, .. }, last_moves, .. }: &Frame<P, E::State>,
        mv: P::Move,
        Place { tried, move_count, deficit }: Place,
        depth: Depth,
    ) -> Depth {
        if depth < self.params.lmr_depth
            || (tried == 0 && deficit == 0)
            || move_count == 1
            || !position.is_reducible(mv)
        {
            return 0;
        }
        let history =
            self.histories.of(position.turn()).success(*last_moves, position.history_slot(mv));
        let is_tactical = position.is_tactical(self.cpu, mv);
        self.params.reduction(LateMove { depth, tried, is_pv: PV, is_tactical, history, deficit })
    }
}
