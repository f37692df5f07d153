//! A position together with what the path to it decides: the draw count and the table key.

use crate::game::{Key, Position, counted_plies};
use crate::platform::cpu::Cpu;

/// With fewer plies than this left before a draw, their number is part of the table key, since
/// scores then depend on it.
const NEAR_DRAW: u32 = 16;

#[derive(Clone, Copy)]
pub(super) struct Node<P> {
    pub(super) position: P,
    /// The plies that count towards the draw limit.
    pub(super) counted: u32,
}

impl<P: Position> Node<P> {
    #[inline(always)]
    pub(super) fn child(&self, cpu: impl Cpu, mv: P::Move) -> Self {
        let position = self.position.after(cpu, mv);
        let counted = if position.restarts_count(&self.position) { 0 } else { self.counted + 1 };
        Self { position, counted }
    }

    /// The plies left until the game is drawn by count.
    #[inline(always)]
    pub(super) fn plies_left(&self) -> Option<u32> {
        self.position.draw_limit().map(|limit| limit.saturating_sub(self.counted))
    }
}

/// Where a search starts.
pub(super) struct Root<P> {
    pub(super) node: Node<P>,
    /// The keys of the positions that can still be repeated, ending with that of `node`.
    pub(super) recent: Vec<Key>,
    /// The keys of those that have occurred twice, so that reaching one is a draw by rule.
    pub(super) twice_seen: Vec<Key>,
    /// Stands for `twice_seen` in table keys. A win that an earlier search found may lead through
    /// such a position, and is then no proof.
    pub(super) salt: Key,
}

impl<P: Position> Root<P> {
    /// The last of a game's positions.
    pub(super) fn of(line: &[P]) -> Option<Self> {
        let mut node = Node { position: *line.last()?, counted: counted_plies(line) as u32 };
        if node.plies_left() == Some(0) {
            // The draw was not claimed, so the game is played as if the count began again.
            node.counted = 0;
        }
        let first = line.len() - 1 - node.counted as usize;
        let recent: Vec<Key> = line[first..].iter().map(P::key).collect();
        let is_second =
            |index: usize| recent[..index].iter().filter(|&&k| k == recent[index]).count() == 1;
        let twice_seen: Vec<Key> =
            (0..recent.len()).filter(|&i| is_second(i)).map(|i| recent[i]).collect();
        let salt = twice_seen.iter().fold(Key::default(), |salt, key| salt ^ Key::of::<3>(key.0));
        Some(Self { node, recent, twice_seen, salt })
    }

    /// Where the table keeps `node`, whose position has `key`.
    #[inline(always)]
    pub(super) fn table_key(&self, node: &Node<P>, key: Key) -> Key {
        match node.plies_left() {
            None => key,
            Some(left @ ..NEAR_DRAW) => key ^ self.salt ^ Key::of::<4>(left.into()),
            Some(_) => key ^ self.salt,
        }
    }
}
