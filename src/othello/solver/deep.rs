//! The upper part of the tree, where a node is worth a look at the table and a careful order.

use std::sync::Arc;

use arrayvec::ArrayVec;

use super::shallow::{self, Shallow};
use super::table::Table;
use super::team::{self, SplitPoint, Team};
use super::{BEST, Best, Child, Confidence, NO_SCORE};
use crate::game::squares;
use crate::othello::board::{Board, Discs};
use crate::platform::cpu::Cpu;
use crate::search::{Evaluator, Frame, Job, RootSearch, Score, Stopped, Worker};

/// One thread's solver.
pub(super) struct Solver<'a, E, C> {
    pub(super) cpu: C,
    pub(super) job: &'a Job<'a, Board, E>,
    pub(super) confidence: Confidence,
    pub(super) table: Table<'a>,
    /// For the shallow searches that rank moves and foretell results. It also counts the nodes.
    pub(super) worker: Worker<'a, Board, E, C>,
    pub(super) shallow: Shallow<C>,
    team: Option<&'a Team>,
    /// The nearest split point above the current node.
    split: Option<Arc<SplitPoint>>,
}

type Children = ArrayVec<Child, 64>;

impl<'a, E: Evaluator<Board>, C: Cpu> Solver<'a, E, C> {
    pub(super) fn new(cpu: C, job: &'a Job<'a, Board, E>, team: Option<&'a Team>) -> Self {
        Self {
            cpu,
            job,
            confidence: Confidence::PROOF,
            table: Table(job.table.annex()),
            worker: Worker::new(cpu, job),
            shallow: Shallow::new(cpu, job.goal),
            team,
            split: None,
        }
    }

    pub(super) fn test(&mut self, discs: Discs, threshold: i32) -> Result<i32, Stopped> {
        self.test_expecting(discs, threshold, 0)
    }

    /// Tests the move to `child`, for the side that makes it.
    #[inline(always)]
    fn try_move(&mut self, child: &Child, threshold: i32) -> Result<Best, Stopped> {
        Ok((-self.test_expecting(child.discs, -threshold, -child.lead)?, Some(child.square)))
    }

    /// `lead` is how far above the threshold the score is expected to be.
    fn test_expecting(&mut self, discs: Discs, threshold: i32, lead: i32) -> Result<i32, Stopped> {
        self.cpu.enter(
            #[inline(always)]
            move || {
                if discs.empties() > shallow::MOST_EMPTIES {
                    return self.expand(discs, threshold, lead);
                }
                let score = self.shallow.test(discs, threshold);
                self.worker.counter().add(std::mem::take(&mut self.shallow.nodes))?;
                Ok(score)
            },
        )
    }

    #[inline(always)]
    fn expand(&mut self, discs: Discs, threshold: i32, lead: i32) -> Result<i32, Stopped> {
        self.worker.counter().add(1)?;
        if self.split.as_ref().is_some_and(|split| split.is_moot()) {
            return Err(Stopped);
        }
        if let Some(bound) = self.shallow.stability_bound(discs, discs.empties(), threshold) {
            return Ok(bound);
        }
        let placements = discs.placements(self.cpu);
        if placements == 0 {
            return match discs.after_passing().placements(self.cpu) {
                0 => Ok(self.shallow.final_score(discs)),
                _ => Ok(-self.test_expecting(discs.after_passing(), -threshold, -lead)?),
            };
        }
        let facts = self.table.probe(discs);
        if let Some(score) = facts.answer(threshold, self.confidence) {
            return Ok(score);
        }
        if let Some(score) = self.foretell(discs, threshold)? {
            return Ok(score);
        }
        let mut children = Children::new();
        let mut best = self.list_moves(discs, placements, threshold, &mut children);
        if best.0 < threshold {
            best = best.max(self.try_moves(discs, &mut children, facts.best, (threshold, lead))?);
        }
        // Just above the shallow tiers, nothing is guessed below the node.
        let is_proven = discs.empties() == shallow::MOST_EMPTIES + 1;
        self.table.store(
            discs,
            best,
            threshold,
            if is_proven { Confidence::PROOF } else { self.confidence },
        );
        Ok(best.0)
    }

    #[inline(always)]
    fn foretell(&mut self, discs: Discs, threshold: i32) -> Result<Option<i32>, Stopped> {
        let (board, evaluator) = (Board::of(discs), self.job.evaluator);
        // A wipe-out counts as proven whichever pass finds it, so it is never guessed.
        let percent = self.confidence.percent().filter(|_| threshold.abs() < BEST - 1);
        let Some(percent) = percent else { return Ok(None) };
        let Some(forecast) = evaluator.forecast(&board, discs.empties()) else { return Ok(None) };
        let frame = Frame::detached(board, evaluator.state(&board));
        let alpha = Score::new(threshold * Score::UNIT);
        let omen = forecast.read(self.worker.evaluate(&frame), alpha, percent);
        let is_above = self.worker.follow_up(&frame, omen)?;
        Ok(is_above.map(|is_above| if is_above { threshold + 1 } else { threshold - 1 }))
    }

    /// Lists the moves that the table cannot answer for, and returns the best of the others
    /// (enhanced transposition cut-offs).
    #[inline(always)]
    fn list_moves(
        &self,
        discs: Discs,
        placements: u64,
        threshold: i32,
        children: &mut Children,
    ) -> Best {
        let (mut best, are_stored) =
            ((NO_SCORE, None), discs.empties() > shallow::MOST_EMPTIES + 1);
        for square in squares(placements) {
            let child = discs.after_placing(self.cpu, square);
            if are_stored {
                self.table.prefetch(child);
            }
            children.push(Child { discs: child, square: square as u8, rank: 0, lead: 0 });
        }
        if are_stored {
            for index in (0..children.len()).rev() {
                let facts = self.table.probe(children[index].discs);
                if let Some(score) = facts.answer(-threshold, self.confidence) {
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
        favourite: Option<u8>,
        (threshold, lead): (i32, i32),
    ) -> Result<Best, Stopped> {
        let mut best = (NO_SCORE, None);
        if let Some(index) = children.iter().position(|child| Some(child.square) == favourite) {
            best = self.try_move(&children.swap_remove(index), threshold)?;
        }
        if best.0 < threshold && children.len() > 1 {
            self.sort(discs, children, (threshold, lead))?;
        }
        let mut rest = &children[..];
        while best.0 < threshold
            && let Some((child, later)) = rest.split_first()
        {
            // Young brothers wait: once a move has failed, the others probably will too.
            if let Some(team) = self.team
                && discs.empties() >= team::LEAST_EMPTIES
                && best.1.is_some()
                && !later.is_empty()
            {
                return Ok(best.max(self.share(team, rest, threshold)?));
            }
            (best, rest) = (best.max(self.try_move(child, threshold)?), later);
        }
        Ok(best)
    }

    /// Searches `children` together with whichever threads are idle.
    #[cold]
    fn share(&mut self, team: &Team, children: &[Child], threshold: i32) -> Result<Best, Stopped> {
        let split =
            Arc::new(SplitPoint::new(self.split.clone(), children, threshold, self.confidence));
        team.open(&split);
        self.work_at(&split);
        team.close(&split);
        // Work below the split point hastens its end. Any other could delay the return.
        team.help(Some(&split), |below| self.work_at(below));
        split.result()
    }

    /// Takes work from other threads until the team is disbanded.
    pub(super) fn help(&mut self) {
        if let Some(team) = self.team {
            team.help(None, |split| self.work_at(split));
        }
    }

    fn work_at(&mut self, split: &Arc<SplitPoint>) {
        let outer = (self.split.replace(split.clone()), self.confidence);
        self.confidence = split.confidence;
        while let Some(child) = split.take() {
            let best = self.try_move(child, split.threshold);
            split.hand_in(self.worker.counter().poll().and(best));
        }
        (self.split, self.confidence) = outer;
    }
}
