//! Move ordering at a deep node.

use super::ranking::{MoveEstimate, Ranker, THOROUGH_EMPTIES};
use super::types::Child;
use crate::game::{Position, squares};
use crate::othello::board::{Board, Discs, Move};
use crate::platform::cpu::Cpu;
use crate::search::{Evaluator, Frame, Score, Stopped, Window, Worker};

/// For each empty square above nine, the deficit from which no move is expected to make it up.
const HOPELESS: i32 = 3 * Score::UNIT;
/// The position after a reply is searched a ply deeper for every few empty squares above these.
const SEARCHED_EMPTIES: i32 = 18;
const EMPTIES_A_PLY: i32 = 3;
/// Stability cut-offs shrink the tree of a threshold beyond this, so a few discs count as an empty square less.
const LOPSIDED: i32 = 24;
const DISCS_AN_EMPTY: i32 = 4;
/// Above this threshold the evaluation hardly tells moves apart, so each reply costs more rank.
const NEAR_WIPE_OUT: i32 = 50;
const REPLY_PENALTY: i32 = 800;

/// Adds to the rank that each child has, and sorts by it. `lead` is how far above the threshold the
/// node itself is expected to end.
#[inline(always)]
pub(super) fn sort<E: Evaluator<Board>>(
    worker: &mut Worker<Board, E, impl Cpu>,
    ranker: &Ranker,
    discs: Discs,
    children: &mut [Child],
    (threshold, lead): (i32, i32),
) -> Result<(), Stopped> {
    let cpu = worker.cpu;
    // Where every move will fail, their order does not matter.
    if lead < -(discs.empties() - 9) * HOPELESS {
        for child in children.iter_mut() {
            let rank = ranker.quick(child.square.into(), child.discs.placements(cpu));
            child.rank = child.rank.wrapping_add(rank);
        }
    } else {
        let state = worker.root.evaluator.state(cpu, &Board::of(discs));
        for child in children.iter_mut() {
            let estimate = estimate(worker, (discs, &state), child.discs, threshold)?;
            if threshold > NEAR_WIPE_OUT {
                child.rank -= REPLY_PENALTY * child.discs.placements(cpu).count_ones() as i32;
            }
            let rank = ranker.informed(cpu, child.square.into(), child.discs, estimate);
            child.rank = child.rank.wrapping_add(rank);
            child.lead = estimate.lead;
        }
    }
    // The library's sort is a call, which costs more than sorting so few.
    for sorted in 1..children.len() {
        let (child, mut place) = (children[sorted], sorted);
        while place > 0 && children[place - 1].rank < child.rank {
            children[place] = children[place - 1];
            place -= 1;
        }
        children[place] = child;
    }
    Ok(())
}

#[inline(always)]
pub(super) fn estimate<E: Evaluator<Board>>(
    worker: &mut Worker<Board, E, impl Cpu>,
    (discs, state): (Discs, &E::State),
    child: Discs,
    threshold: i32,
) -> Result<MoveEstimate, Stopped> {
    let (cpu, child, evaluator) = (worker.cpu, Board::of(child), worker.root.evaluator);
    let state = evaluator.update(cpu, state, &Board::of(discs), &child);
    let bar = Score::new(threshold * Score::UNIT);
    if discs.empties() < THOROUGH_EMPTIES {
        return Ok(MoveEstimate::of_lead(
            -evaluator.evaluate(cpu, &child, &state).get() - bar.get(),
        ));
    }
    let empties = discs.empties() - (threshold.abs() - LOPSIDED).max(0) / DISCS_AN_EMPTY;
    let depth = (empties - SEARCHED_EMPTIES).max(0) / EMPTIES_A_PLY;
    let window = Window { alpha: bar - 16 * Score::UNIT, beta: bar + 30 * Score::UNIT };
    let (mut estimate, replies) = (MoveEstimate::NO_REPLY_YET, child.discs.placements(cpu));
    for reply in squares(replies).map(Move::place).chain((replies == 0).then_some(Move::PASS)) {
        let after = child.after(cpu, reply);
        let state = evaluator.update(cpu, &state, &child, &after);
        let score = worker.search::<true>(&Frame::detached(after, state), window, depth)?;
        estimate.add_reply(cpu, after.discs, score.get() - bar.get());
    }
    Ok(estimate)
}
