//! Proving the result of a game that has a draw limit.
//!
//! The limit makes the game finite, so "can this side force a win?" has an answer without any
//! horizon. A winner never needs to repeat a position, which keeps the answers independent of the
//! path: they depend on the position and on the plies left, and more plies never hurt the winner.

use super::brake::{Counter, Stopped};
use super::job::Job;
use super::node::Node;
use super::policy::{Evaluator, Policy};
use super::score::Score;
use super::table::{Bound, Entry};
use crate::game::{Color, Key};
use crate::platform::cpu::Cpu;

/// Longer paths would endanger the stack. Only positions far too rich to prove have them.
const MAX_PATH: usize = 1500;

pub(super) struct Prover<'a, P, E, C> {
    cpu: C,
    job: &'a Job<'a, P, E>,
    pub(super) counter: Counter<'a>,
    /// The nodes left for this turn. The table keeps what was proven for the next.
    allowance: u64,
}

/// Why there is no answer.
enum Unproven {
    Stopped,
    GaveUp,
}

/// What is proven about one side's chances in a position, by the plies left before the draw.
#[derive(Clone, Copy)]
struct Knowledge {
    wins_from: u32,
    fails_below: u32,
}

impl Knowledge {
    const NOTHING: Self = Self { wins_from: 255, fails_below: 0 };

    fn from_entry(entry: Entry) -> Self {
        Self { wins_from: entry.score.get() as u32, fails_below: entry.depth as u32 }
    }

    fn to_entry(self) -> Entry {
        let score = Score::new(self.wins_from as i32);
        Entry { score, depth: self.fails_below as i32, bound: Bound::Exact, best: None }
    }

    fn wins_with(self, plies: u32) -> Option<bool> {
        (plies >= self.wins_from || plies < self.fails_below).then_some(plies >= self.wins_from)
    }
}

impl<'a, P: Policy, E: Evaluator<P>, C: Cpu> Prover<'a, P, E, C> {
    pub(super) fn new(cpu: C, job: &'a Job<'a, P, E>, allowance: u64) -> Self {
        Self { cpu, job, counter: Counter::new(&job.brake), allowance }
    }

    /// The root's result and a move that keeps it, `favourite` if that does.
    pub(super) fn prove(
        &mut self,
        favourite: P::Move,
    ) -> Result<Option<(P::Move, Score)>, Stopped> {
        self.counter.poll()?;
        match self.best_result(favourite) {
            Ok(proof) => Ok(Some(proof)),
            Err(Unproven::GaveUp) => Ok(None),
            Err(Unproven::Stopped) => Err(Stopped),
        }
    }

    fn best_result(&mut self, favourite: P::Move) -> Result<(P::Move, Score), Unproven> {
        let root = self.job.root.node;
        let turn = root.position.turn();
        let mut moves = root.position.moves();
        moves.sort_by_key(|&mv| mv != favourite);
        for (attacker, score) in [(turn, Score::SLOWEST_WIN), (!turn, Score::DRAW)] {
            for &mv in &moves {
                if self.wins(attacker, &root.child(self.cpu, mv), 1)? == (attacker == turn) {
                    return Ok((mv, score));
                }
            }
        }
        Ok((favourite, -Score::SLOWEST_WIN))
    }

    fn wins(&mut self, attacker: Color, node: &Node<P>, ply: usize) -> Result<bool, Unproven> {
        self.allowance = self.allowance.checked_sub(1).ok_or(Unproven::GaveUp)?;
        self.counter.add(1).map_err(|Stopped| Unproven::Stopped)?;
        if ply > MAX_PATH {
            return Err(Unproven::GaveUp);
        }
        if self.job.root.twice_seen.contains(&node.position.key()) {
            return Ok(false);
        }
        let plies_left = node.plies_left().unwrap_or(0);
        if let Some(wdl) = self.job.wdl(&node.position) {
            let win =
                if node.position.turn() == attacker { Score::TABLE_WIN } else { -Score::TABLE_WIN };
            return Ok(wdl.score(plies_left) == win);
        }
        if let Some(wins) = self.recall(attacker, node).wins_with(plies_left) {
            return Ok(wins);
        }
        let wins = self.try_moves(attacker, node, ply)?;
        let mut knowledge = self.recall(attacker, node);
        if wins {
            knowledge.wins_from = plies_left;
        } else {
            knowledge.fails_below = plies_left + 1;
        }
        self.job.table.store(self.key(attacker, node), knowledge.to_entry());
        Ok(wins)
    }

    fn try_moves(&mut self, attacker: Color, node: &Node<P>, ply: usize) -> Result<bool, Unproven> {
        let moves = node.position.moves();
        if moves.is_empty() {
            return Ok(node.position.outcome(self.job.goal).winner == Some(attacker));
        }
        if node.plies_left() == Some(0) {
            return Ok(false);
        }
        let wanted = node.position.turn() == attacker;
        let mut children: Vec<_> = moves.into_iter().map(|mv| node.child(self.cpu, mv)).collect();
        children.sort_by_cached_key(|child| self.doubt(attacker, child, wanted));
        for child in &children {
            if self.wins(attacker, child, ply + 1)? == wanted {
                return Ok(wanted);
            }
        }
        Ok(!wanted)
    }

    /// Lower for a move that is likelier to give the mover the answer it wants.
    fn doubt(&self, attacker: Color, child: &Node<P>, wanted: bool) -> (i32, Score) {
        let knowledge = self.recall(attacker, child);
        let hint = match knowledge.wins_with(child.plies_left().unwrap_or(0)) {
            Some(wins) if wins == wanted => i32::MIN,
            _ if wanted => knowledge.wins_from as i32,
            _ if knowledge.wins_from < Knowledge::NOTHING.wins_from => 1,
            _ => -(knowledge.fails_below as i32),
        };
        let Job { evaluator, .. } = self.job;
        (hint, evaluator.evaluate(self.cpu, &child.position, &evaluator.state(&child.position)))
    }

    fn recall(&self, attacker: Color, node: &Node<P>) -> Knowledge {
        let entry = self.job.table.probe(self.key(attacker, node));
        entry.map_or(Knowledge::NOTHING, Knowledge::from_entry)
    }

    fn key(&self, attacker: Color, node: &Node<P>) -> Key {
        node.position.key() ^ self.job.root.salt ^ Key::of::<5>(attacker as u64)
    }
}
