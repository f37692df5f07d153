//! A look at the material a few plies ahead, to choose among moves with the same result.
//!
//! A distance counts any capture as progress, so by itself it has both sides give pieces away.

use crate::game::Color;
use crate::platform::cpu::Portable;
use crate::search::policy::Policy;

/// The value of a position in which the opponent has no move, less the plies up to it.
pub(super) const MATE: i32 = 1000;

/// For the mover, with captures played out past `depth`. The pieces of `loser` count for more, so
/// that it avoids exchanges and its opponent seeks them.
pub(super) fn material_after<P: Policy>(position: &P, depth: i32, loser: Option<Color>) -> i32 {
    negamax(position, depth, loser, -MATE - 1, MATE + 1, 0)
}

fn negamax<P: Policy>(
    position: &P,
    depth: i32,
    loser: Option<Color>,
    mut alpha: i32,
    beta: i32,
    ply: i32,
) -> i32 {
    if depth <= ply && position.is_quiet(Portable) {
        let setup = position.setup();
        let value = |color| {
            let pieces = setup.pieces[color];
            let worth = 2 * pieces.count_ones() + (pieces & setup.kings).count_ones();
            worth as i32 * if loser == Some(color) { 3 } else { 2 }
        };
        return value(setup.turn) - value(!setup.turn);
    }
    alpha = alpha.max(ply - MATE);
    for mv in position.moves() {
        if alpha < beta {
            let next = position.after(Portable, mv);
            alpha = alpha.max(-negamax(&next, depth, loser, -beta, -alpha, ply + 1));
        }
    }
    alpha
}
