//! Proving the result of a game that has a draw limit.
//!
//! The limit makes the game finite, so "can this side force a win?" has an answer without any
//! horizon. A winner never needs to repeat a position, which keeps the answers independent of the
//! path: they depend on the position and on the plies left, and more plies never hurt the winner.

use super::policy::{Evaluator, Policy};
use super::root::{Node, Root};
use super::score::Score;
use super::shared::Shared;
use super::stop::{NodeCounter, StopFlag, Stopped};
use super::tablebase::{Distances, Probe, Repeats, Wdl};
use super::tt::{Bound, TtEntry};
use crate::game::{Color, Key};
use crate::platform::cpu::Portable;

/// Longer paths would endanger the stack. Only positions far too rich to prove have them.
const MAX_PATH: usize = 1500;

pub(super) struct Prover<'a, P, E> {
    root: &'a Root<'a, P, E>,
    shared: Shared<'a>,
    repeats: Repeats,
    pub(super) counter: NodeCounter<'a>,
    /// The nodes left for this turn. The TT keeps what was proven for the next.
    nodes_left: u64,
}

/// Why there is no answer.
enum Unproven {
    Stopped,
    GaveUp,
}

/// What is proven about one side's chances in a position, by the plies left before the draw.
#[derive(Clone, Copy)]
struct ProofBounds {
    wins_from: u32,
    fails_below: u32,
}

impl ProofBounds {
    const NOTHING: Self = Self { wins_from: 255, fails_below: 0 };

    fn from_entry(entry: TtEntry) -> Self {
        Self { wins_from: entry.score.get() as u32, fails_below: entry.depth as u32 }
    }

    fn to_entry(self) -> TtEntry {
        let score = Score::new(self.wins_from as i32);
        TtEntry { score, depth: self.fails_below as i32, bound: Bound::Exact, tt_move: None }
    }

    fn wins_with(self, plies: u32) -> Option<bool> {
        (plies >= self.wins_from || plies < self.fails_below).then_some(plies >= self.wins_from)
    }
}

impl<'a, P: Policy, E: Evaluator<P>> Prover<'a, P, E> {
    pub(super) fn new(
        root: &'a Root<'a, P, E>,
        shared: Shared<'a>,
        stop: &'a StopFlag<'a>,
        nodes_left: u64,
    ) -> Self {
        let repeats = Repeats::of(shared.tablebase, root.line, &root.twice_seen);
        Self { root, shared, repeats, counter: NodeCounter::new(stop), nodes_left }
    }

    /// The root's result and a move that keeps it, `best_move` if that does.
    pub(super) fn prove(
        &mut self,
        best_move: P::Move,
    ) -> Result<Option<(P::Move, Score)>, Stopped> {
        self.counter.poll()?;
        match self.best_result(best_move) {
            Ok(proof) => Ok(Some(proof)),
            Err(Unproven::GaveUp) => Ok(None),
            Err(Unproven::Stopped) => Err(Stopped),
        }
    }

    fn best_result(&mut self, best_move: P::Move) -> Result<(P::Move, Score), Unproven> {
        let root = self.root.node;
        let turn = root.position.turn();
        let mut moves = root.position.moves();
        moves.sort_by_key(|&mv| mv != best_move);
        for (attacker, score) in [(turn, Score::SLOWEST_WIN), (!turn, Score::DRAW)] {
            for &mv in &moves {
                if self.wins(attacker, &root.child(Portable, mv), 1)?.is_some()
                    == (attacker == turn)
                {
                    return Ok((mv, score));
                }
            }
        }
        Ok((best_move, -Score::SLOWEST_WIN))
    }

    /// How many of the plies that are left `attacker` needs to win, if it can.
    fn wins(
        &mut self,
        attacker: Color,
        node: &Node<P>,
        ply: usize,
    ) -> Result<Option<u32>, Unproven> {
        self.nodes_left = self.nodes_left.checked_sub(1).ok_or(Unproven::GaveUp)?;
        self.counter.add(1).map_err(|Stopped| Unproven::Stopped)?;
        if ply > MAX_PATH {
            return Err(Unproven::GaveUp);
        }
        if self.root.twice_seen.contains(&node.position.key()) {
            return Ok(None);
        }
        let plies_left = node.plies_left().unwrap_or(0);
        if let Some(wins) = self.probe_tablebase(attacker, node) {
            return Ok(wins.then(|| self.probe(node).distances().map_or(0, |it| it.1.into())));
        }
        let bounds = self.probe_tt(attacker, node);
        if let Some(wins) = bounds.wins_with(plies_left) {
            return Ok(wins.then_some(bounds.wins_from));
        }
        let needed = self.try_moves(attacker, node, ply)?;
        let mut bounds = self.probe_tt(attacker, node);
        match needed {
            Some(plies) => bounds.wins_from = plies,
            None => bounds.fails_below = plies_left + 1,
        }
        self.shared.tt.store(self.key(attacker, node), bounds.to_entry());
        Ok(needed)
    }

    fn probe(&self, node: &Node<P>) -> Probe {
        self.shared
            .tablebase
            .and_then(|it| it.probe_if_held(&node.position))
            .unwrap_or(Probe::UNKNOWN)
    }

    /// Whether `attacker` wins, if the tablebase settles that.
    fn probe_tablebase(&self, attacker: Color, node: &Node<P>) -> Option<bool> {
        let probe = Some(self.probe(node)).filter(|&it| it != Probe::UNKNOWN)?;
        let (hope, win) =
            if node.position.turn() == attacker { (probe.best, 1) } else { (probe.worst, -1) };
        if hope.result(node.plies_left()?) != win {
            return Some(false);
        }
        probe.score(node, self.repeats).map(|_| true)
    }

    fn try_moves(
        &mut self,
        attacker: Color,
        node: &Node<P>,
        ply: usize,
    ) -> Result<Option<u32>, Unproven> {
        let moves = node.position.moves();
        if moves.is_empty() {
            return Ok(
                (node.position.outcome(self.root.goal).winner == Some(attacker)).then_some(0)
            );
        }
        if node.plies_left() == Some(0) {
            return Ok(None);
        }
        let wanted = node.position.turn() == attacker;
        let mut children: Vec<_> = moves.into_iter().map(|mv| node.child(Portable, mv)).collect();
        children.sort_by_cached_key(|child| self.order_key(attacker, child, wanted));
        let mut most = None;
        for child in &children {
            let needed = self.wins(attacker, child, ply + 1)?;
            let needed = needed.map(|plies| if child.draw_clock == 0 { 1 } else { plies + 1 });
            if needed.is_some() == wanted {
                return Ok(needed);
            }
            most = most.max(needed);
        }
        Ok(most)
    }

    /// Lower for a move that is likelier to give the mover the answer it wants.
    fn order_key(&self, attacker: Color, child: &Node<P>, wanted: bool) -> (i32, Wdl, Score) {
        let bounds = self.probe_tt(attacker, child);
        let hint = match bounds.wins_with(child.plies_left().unwrap_or(0)) {
            Some(wins) if wins == wanted => i32::MIN,
            _ if wanted => bounds.wins_from as i32,
            _ if bounds.wins_from < ProofBounds::NOTHING.wins_from => 1,
            _ => -(bounds.fails_below as i32),
        };
        let eval = self.root.evaluator.evaluate_from_scratch(Portable, &child.position);
        // Rounded distances would let the attacker wander.
        let distances =
            self.shared.tablebase.filter(|_| wanted && hint > i32::MIN).map(Distances::new);
        let probe =
            distances.map_or(Probe::UNKNOWN, |distances| distances.sharpen(&child.position));
        let is_progress = child.draw_clock == 0 && probe.best < Wdl::Loss(Wdl::CURSED);
        (hint, if is_progress { Wdl::Loss(0) } else { probe.best }, eval)
    }

    fn probe_tt(&self, attacker: Color, node: &Node<P>) -> ProofBounds {
        let entry = self.shared.tt.probe(self.key(attacker, node));
        entry.map_or(ProofBounds::NOTHING, ProofBounds::from_entry)
    }

    fn key(&self, attacker: Color, node: &Node<P>) -> Key {
        node.position.key() ^ self.root.salt ^ Key::of::<5>(attacker as u64)
    }
}
