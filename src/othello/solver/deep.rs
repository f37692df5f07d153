//! The upper part of the tree, where a node is worth a TT probe and careful move ordering.

use std::sync::Arc;

use arrayvec::ArrayVec;

use super::ordering;
use super::ranking::{OrderingWeights, Ranker};
use super::shallow::{self, Shallow};
use super::split::{self, SplitPoint, SplitPool};
use super::stability::EnhancedStability;
use super::tt::SolverTt;
use super::types::{BEST, Best, Child, NO_SCORE, Selectivity};
use crate::game::squares;
use crate::othello::board::{Board, Discs};
use crate::platform::cpu::Cpu;
use crate::search::{Cutoff, Evaluator, Frame, RootSearch, Score, Stopped, Worker};

/// One thread's solver.
pub(super) struct Solver<'a, E, C> {
    pub(super) cpu: C,
    pub(super) selectivity: Selectivity,
    pub(super) tt: SolverTt<'a>,
    /// For the shallow searches that order moves and serve ProbCut. It also counts the nodes.
    pub(super) worker: Worker<'a, Board, E, C>,
    pub(super) shallow: Shallow<C>,
    /// Where threads share work, with the number of this one.
    splits: Option<(&'a SplitPool, usize)>,
    /// The nearest split point above the current node.
    split: Option<Arc<SplitPoint>>,
}

type Children = ArrayVec<Child, 64>;

impl<'a, E: Evaluator<Board>, C: Cpu> Solver<'a, E, C> {
    pub(super) fn new(
        worker: Worker<'a, Board, E, C>,
        splits: Option<(&'a SplitPool, usize)>,
    ) -> Self {
        Self {
            cpu: worker.cpu,
            selectivity: Selectivity::EXACT,
            tt: SolverTt(worker.shared.tt.solver_memory()),
            shallow: Shallow::new(
                worker.cpu,
                worker.root.goal,
                OrderingWeights::of(worker.root.evaluator),
            ),
            worker,
            splits,
            split: None,
        }
    }

    pub(super) fn null_window(&mut self, discs: Discs, threshold: i32) -> Result<i32, Stopped> {
        self.null_window_with_lead(discs, threshold, 0)
    }

    /// Searches the move to `child`, for the side that makes it.
    #[inline(always)]
    fn try_move(&mut self, child: &Child, threshold: i32) -> Result<Best, Stopped> {
        Ok((-self.null_window_with_lead(child.discs, -threshold, -child.lead)?, Some(child.square)))
    }

    /// `lead` is how far above the threshold the score is expected to be.
    fn null_window_with_lead(
        &mut self,
        discs: Discs,
        threshold: i32,
        lead: i32,
    ) -> Result<i32, Stopped> {
        self.cpu.enter(
            #[inline(always)]
            move || {
                if discs.empties() > shallow::MAX_EMPTIES {
                    return self.search_node(discs, threshold, lead);
                }
                let score = self.shallow.null_window(discs, threshold);
                self.worker.counter().add(std::mem::take(&mut self.shallow.nodes))?;
                Ok(score)
            },
        )
    }

    #[inline(always)]
    fn search_node(&mut self, discs: Discs, threshold: i32, lead: i32) -> Result<i32, Stopped> {
        self.worker.counter().add(1)?;
        if self.split.as_ref().is_some_and(|split| split.is_aborted()) {
            return Err(Stopped);
        }
        if let Some(bound) = self.shallow.stability_bound(discs, discs.empties(), threshold) {
            return Ok(bound);
        }
        let placements = discs.placements(self.cpu);
        if placements == 0 {
            return match discs.after_passing().placements(self.cpu) {
                0 => Ok(self.shallow.final_score(discs)),
                _ => Ok(-self.null_window_with_lead(discs.after_passing(), -threshold, -lead)?),
            };
        }
        let (entry, selectivity) = (self.tt.probe(discs), self.selectivity_at(threshold));
        if let Some(score) = entry.cutoff(threshold, selectivity) {
            return Ok(score);
        }
        if let Some(score) = self.probcut(discs, threshold)? {
            return Ok(score);
        }
        let mut children = Children::new();
        let mut best = self.enhanced_cutoffs(discs, placements, threshold, &mut children);
        if best.0 < threshold {
            best =
                best.max(self.try_moves(discs, &mut children, entry.tt_move, (threshold, lead))?);
        }
        // Just above the shallow search there is no ProbCut below the node, so its result is exact.
        let is_proven = discs.empties() == shallow::MAX_EMPTIES + 1;
        self.tt.store(
            discs,
            best,
            threshold,
            if is_proven { Selectivity::EXACT } else { selectivity },
        );
        Ok(best.0)
    }

    /// A wipe-out counts as proven whichever iteration finds it, so ProbCut may not predict one. The
    /// search for it is exact throughout, which spares the later iterations repeating it.
    #[inline(always)]
    fn selectivity_at(&self, threshold: i32) -> Selectivity {
        if threshold.abs() < BEST - 1 { self.selectivity } else { Selectivity::EXACT }
    }

    #[inline(always)]
    fn probcut(&mut self, discs: Discs, threshold: i32) -> Result<Option<i32>, Stopped> {
        let (board, evaluator) = (Board::of(discs), self.worker.root.evaluator);
        let Some(cuts) = self.selectivity_at(threshold).cut_thresholds() else { return Ok(None) };
        let Some(sigmas) = evaluator.sigmas(&board, discs.empties()) else { return Ok(None) };
        let frame = Frame::detached(board, evaluator.state(self.cpu, &board));
        let alpha = Score::new(threshold * Score::UNIT);
        let eval = self.worker.evaluate(&frame);
        let cutoff = match sigmas.static_cutoff(eval, alpha, cuts) {
            None => self.worker.probcut_search(&frame, sigmas.probcut(eval, alpha, cuts))?,
            cutoff => cutoff,
        };
        Ok(cutoff.map(|cutoff| threshold + if cutoff == Cutoff::FailHigh { 1 } else { -1 }))
    }

    /// Enhanced stability and transposition cut-offs (ETC): lists the moves whose result is not yet
    /// known, and returns the best of the others.
    #[inline(always)]
    fn enhanced_cutoffs(
        &self,
        discs: Discs,
        placements: u64,
        threshold: i32,
        children: &mut Children,
    ) -> Best {
        let (mut best, are_stored) = ((NO_SCORE, None), discs.empties() > shallow::MAX_EMPTIES + 1);
        let stability = EnhancedStability::new(self.worker.root.goal, threshold);
        for square in squares(placements) {
            let (child, mut rank) = (discs.after_placing(self.cpu, square), 0);
            if let Some(stability) = stability {
                let bound = stability.lower_bound(self.cpu, child);
                if bound > threshold {
                    return (bound, Some(square as u8));
                }
                rank = stability.rank_bonus(bound);
            }
            if are_stored {
                self.tt.prefetch(child);
            }
            children.push(Child { discs: child, square: square as u8, rank, lead: 0 });
        }
        if are_stored {
            for index in (0..children.len()).rev() {
                let entry = self.tt.probe(children[index].discs);
                if let Some(score) = entry.cutoff(-threshold, self.selectivity_at(threshold)) {
                    best = best.max((-score, Some(children.swap_remove(index).square)));
                }
            }
        }
        best
    }

    #[inline(always)]
    fn try_moves(
        &mut self,
        discs: Discs,
        children: &mut Children,
        tt_move: Option<u8>,
        (threshold, lead): (i32, i32),
    ) -> Result<Best, Stopped> {
        let mut best = (NO_SCORE, None);
        if let Some(index) = children.iter().position(|child| Some(child.square) == tt_move) {
            best = self.try_move(&children.swap_remove(index), threshold)?;
        }
        if best.0 < threshold && children.len() > 1 {
            let ranker = Ranker::new(&self.shallow.weights, discs);
            ordering::sort(&mut self.worker, &ranker, discs, children, (threshold, lead))?;
        }
        let mut rest = &children[..];
        while best.0 < threshold
            && let Some((child, later)) = rest.split_first()
        {
            // Young brothers wait: once a move has failed, the others probably will too.
            if let Some(splits) = self.splits
                && discs.empties() >= split::MIN_EMPTIES
                && best.1.is_some()
                && !later.is_empty()
            {
                return Ok(best.max(self.split(splits, rest, threshold)?));
            }
            (best, rest) = (best.max(self.try_move(child, threshold)?), later);
        }
        Ok(best)
    }

    /// Searches `children` together with whichever threads are idle.
    #[cold]
    fn split(
        &mut self,
        (splits, thread): (&SplitPool, usize),
        children: &[Child],
        threshold: i32,
    ) -> Result<Best, Stopped> {
        let split =
            Arc::new(SplitPoint::new(self.split.clone(), children, threshold, self.selectivity));
        splits.open(thread, &split);
        self.work_at(&split);
        splits.close(thread);
        // The helpful master: while it waits, it works only below its own split point, since
        // other work could delay its return.
        splits.help(Some(&split), |below| self.work_at(below));
        split.result()
    }

    /// Takes work from other threads until the solve is finished.
    pub(super) fn help(&mut self) {
        if let Some((splits, _)) = self.splits {
            splits.help(None, |split| self.work_at(split));
        }
    }

    fn work_at(&mut self, split: &Arc<SplitPoint>) {
        let outer = (self.split.replace(split.clone()), self.selectivity);
        self.selectivity = split.selectivity;
        while let Some(child) = split.next_move() {
            let best = self.try_move(child, split.threshold);
            split.add_result(self.worker.counter().poll().and(best));
        }
        (self.split, self.selectivity) = outer;
    }
}
