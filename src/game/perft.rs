//! Counting the leaves of the game tree, to check and to time a move generator.

use super::Position;
use crate::platform::cpu::Cpu;

/// Subtrees at least this deep are worth a look at the stop signal.
const POLL_DEPTH: u32 = 4;

/// The leaves `depth` plies below `position`, or `None` if `interrupted` said so on the way.
pub(crate) fn perft<P: Position>(
    cpu: impl Cpu,
    position: &P,
    depth: u32,
    interrupted: &dyn Fn() -> bool,
) -> Option<u64> {
    match depth {
        0 => Some(1),
        1 => Some(position.moves().len() as u64),
        _ => leaves(cpu, position, depth, &mut Vec::new(), interrupted),
    }
}

fn leaves<P: Position>(
    cpu: impl Cpu,
    position: &P,
    depth: u32,
    moves: &mut Vec<P::Move>,
    interrupted: &dyn Fn() -> bool,
) -> Option<u64> {
    cpu.enter(
        #[inline(always)]
        move || {
            if depth >= POLL_DEPTH && interrupted() {
                return None;
            }
            let first = moves.len();
            position.generate(cpu, moves);
            let mut total = 0;
            for index in first..moves.len() {
                let child = position.after(cpu, moves[index]);
                total += match depth {
                    2 => child.count_moves(cpu, moves) as u64,
                    _ => leaves(cpu, &child, depth - 1, moves, interrupted)?,
                };
            }
            moves.truncate(first);
            Some(total)
        },
    )
}
