//! The position that is searched, and what its history means for draws and for TT keys.

use crate::game::{Goal, Key, Position, counted_plies};
use crate::platform::cpu::Cpu;

/// With fewer plies than this left before a draw, their number is part of the TT key, since scores
/// then depend on it.
const NEAR_DRAW: u32 = 16;

/// A position with its draw count.
#[derive(Clone, Copy)]
pub(super) struct Node<P> {
    pub(super) position: P,
    /// The plies that count towards the draw limit.
    pub(super) draw_clock: u32,
    /// The draw rules depend on it.
    pub(super) goal: Goal,
}

impl<P: Position> Node<P> {
    #[inline(always)]
    pub(super) fn child(&self, cpu: impl Cpu, mv: P::Move) -> Self {
        let position = self.position.after(cpu, mv);
        let draw_clock = if position.restarts_count(&self.position, self.goal) {
            0
        } else {
            self.draw_clock + 1
        };
        Self { position, draw_clock, goal: self.goal }
    }

    #[inline(always)]
    pub(super) fn draw_limit(&self) -> Option<u32> {
        self.position.draw_limit(self.goal)
    }

    /// The plies left until the game is drawn by count.
    #[inline(always)]
    pub(super) fn plies_left(&self) -> Option<u32> {
        self.draw_limit().map(|limit| limit.saturating_sub(self.draw_clock))
    }
}

/// Where a search starts, and how it scores what it finds.
pub(crate) struct Root<'a, P, E> {
    pub(crate) goal: Goal,
    pub(crate) evaluator: &'a E,
    /// The positions of the game so far.
    pub(super) line: &'a [P],
    pub(super) node: Node<P>,
    /// The keys of the positions that can still be repeated, ending with that of `node`.
    pub(super) recent: Vec<Key>,
    /// The keys of those that have occurred twice, so that reaching one is a draw by rule.
    pub(super) twice_seen: Vec<Key>,
    /// Stands for `twice_seen` in TT keys. A win that an earlier search found may lead through such
    /// a position, and is then no proof.
    pub(super) salt: Key,
}

impl<'a, P: Position, E> Root<'a, P, E> {
    /// The last of a game's positions, or `None` if `line` is empty.
    pub(crate) fn new(line: &'a [P], goal: Goal, evaluator: &'a E) -> Option<Self> {
        let mut node =
            Node { position: *line.last()?, draw_clock: counted_plies(line, goal) as u32, goal };
        if node.plies_left() == Some(0) {
            // The draw was not claimed, so the game is played as if the count began again.
            node.draw_clock = 0;
        }
        let first = line.len() - 1 - node.draw_clock as usize;
        let recent: Vec<Key> = line[first..].iter().map(P::key).collect();
        let is_second =
            |index: usize| recent[..index].iter().filter(|&&k| k == recent[index]).count() == 1;
        let twice_seen: Vec<Key> =
            (0..recent.len()).filter(|&i| is_second(i)).map(|i| recent[i]).collect();
        let salt = twice_seen.iter().fold(Key::default(), |salt, key| salt ^ Key::of::<3>(key.0));
        Some(Self { goal, evaluator, line, node, recent, twice_seen, salt })
    }

    /// Lets the search return to the earlier positions that have occurred only once.
    pub(crate) fn allow_one_repetition(&mut self) {
        let earlier = self.recent.iter_mut().rev().skip(1);
        earlier.filter(|key| !self.twice_seen.contains(key)).for_each(|key| *key = Key::default());
    }

    pub(crate) fn position(&self) -> P {
        self.node.position
    }

    /// The key under which the TT keeps `node`, whose position has `key`.
    #[inline(always)]
    pub(super) fn tt_key(&self, node: &Node<P>, key: Key) -> Key {
        match node.plies_left() {
            None => key,
            Some(left @ ..NEAR_DRAW) => key ^ self.salt ^ Key::of::<4>(left.into()),
            Some(_) => key ^ self.salt,
        }
    }
}
