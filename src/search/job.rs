//! One search, as all its threads share it.

use super::brake::Brake;
use super::endings::{Endings, Wdl};
use super::node::{Node, Root};
use super::policy::Policy;
use super::request::{Depth, Request};
use super::score::Score;
use super::subject::{LearntScores, Subject};
use super::table::Table;
use crate::game::{Goal, Key};

pub(crate) struct Job<'a, P, E> {
    pub(super) root: Root<P>,
    pub(super) brake: Brake<'a>,
    pub(crate) goal: Goal,
    pub(crate) evaluator: &'a E,
    pub(crate) table: &'a Table,
    endings: Option<&'a dyn Endings<P>>,
    /// Kept here, so that most nodes need not ask the tables anything.
    table_pieces: u32,
    notes: Option<&'a LearntScores>,
}

impl<'a, P: Policy, E> Job<'a, P, E> {
    pub(crate) fn new(
        Subject { line, goal, endings, notes }: Subject<'a, P>,
        evaluator: &'a E,
        request: &Request<'a>,
    ) -> Option<Self> {
        let (root, brake) = (Root::of(line)?, Brake::new(request.limits, request.watch));
        let table_pieces = endings.map_or(0, Endings::most_pieces);
        let table = request.table;
        Some(Self { root, brake, goal, evaluator, table, endings, table_pieces, notes })
    }

    pub(crate) fn position(&self) -> P {
        self.root.node.position
    }

    /// The score of a node that needs no search to `depth`, by the tables or an earlier search.
    #[inline(always)]
    pub(super) fn recall(&self, node: &Node<P>, key: Key, depth: Depth) -> Option<Score> {
        if let Some(plies_left) = node.plies_left()
            && let Some(wdl) = self.wdl(&node.position)
        {
            return Some(wdl.score(plies_left));
        }
        // LearntScores were taken where the draw count had just begun, and hold only there.
        self.notes.filter(|_| node.counted == 0)?.score(key, depth)
    }

    #[inline(always)]
    pub(super) fn wdl(&self, position: &P) -> Option<Wdl> {
        self.endings.filter(|_| position.pieces() <= self.table_pieces)?.probe(position)
    }
}
