//! Choosing a move when the tablebase settles the root.

use std::cmp::Reverse;

use super::Tablebase;
use super::distance::Distances;
use super::material::{MATE, material_after};
use super::wdl::{Probe, Repeats, Wdl};
use crate::game::{Key, Position};
use crate::platform::cpu::Portable;
use crate::search::limits::{Aim, Limits};
use crate::search::policy::Policy;
use crate::search::report::PvLine;
use crate::search::root::Node;
use crate::search::score::Score;

/// For so many plies of a draw count, the winner may leave the shortest way for one that keeps its
/// pieces. After that, only the shortest way guarantees progress.
const PATIENCE: u32 = 40;
/// With more pairs of a move and a reply than this, the look at the material is shorter.
const MANY_PAIRS: usize = 60;

/// A root move, with values for its player.
struct Candidate<P: Position> {
    mv: P::Move,
    next: Node<P>,
    /// The value of `next`, for the opponent.
    after: Probe,
    /// The worst and the best result under the draw limit: -1, 0 or 1.
    results: [i32; 2],
    /// Whether no repetition can change the result.
    exact: bool,
}

/// The best moves with their results, if the tablebase settles as many as `limits` ask for.
/// `recent` has the positions that can still be repeated.
pub(in crate::search) fn probe_root<P: Policy>(
    tablebase: &dyn Tablebase,
    root: Node<P>,
    (recent, twice_seen, repeats): (&[Key], &[Key], Repeats),
    limits: Limits,
) -> Option<Vec<PvLine<P::Move>>> {
    let plies_left =
        root.plies_left().filter(|_| root.position.pieces() <= tablebase.max_pieces())?;
    let distances = &Distances::new(tablebase);
    let mut candidates = candidates(distances, root, twice_seen, repeats)?;
    let best_possible = candidates.iter().map(|it| it.results[1]).max()?;
    let best_possible = best_possible.min(distances.probe(&root.position).best.result(plies_left));
    if limits.lines() == 1 {
        candidates.retain(|it| it.results[0] >= best_possible);
    } else if candidates.iter().any(|it| it.results[0] != it.results[1]) {
        return None;
    }

    let shortest = candidates.iter().map(|it| it.value(&root).worst).max()?;
    let pairs: usize = candidates.iter().map(|it| it.next.position.moves().len()).sum();
    // The shortest way passes each position once, so it is safe as long as none has stood twice.
    let may_detour = root.draw_clock < PATIENCE && twice_seen.is_empty();
    // A longer way has no distance to follow, so it takes a deeper look.
    for &depth in if pairs > MANY_PAIRS { &[3][..] } else { &[5, 7] } {
        candidates.sort_by_cached_key(|it| {
            let is_new = may_detour && !recent.contains(&it.next.position.key());
            Reverse(it.rank(distances, &root, depth, [is_new, it.value(&root).worst >= shortest]))
        });
        if candidates[0].results[0] < 1 || candidates[0].value(&root).worst >= shortest {
            break;
        }
    }
    let line = |Candidate { mv, results: [result, _], exact, .. }: Candidate<P>| {
        let pv = if result == 0 { vec![mv] } else { distances.pv(&root.position, mv) };
        let (score, depth) = (Score::new(result * Score::TABLEBASE_WIN.get()), pv.len() as i32);
        PvLine { mv, pv, score, exact, depth }
    };
    let lines: Vec<_> = candidates.into_iter().take(limits.lines()).map(line).collect();
    (limits.aim != Aim::Proof || lines[0].exact).then_some(lines)
}

fn candidates<P: Position>(
    distances: &Distances,
    root: Node<P>,
    twice_seen: &[Key],
    repeats: Repeats,
) -> Option<Vec<Candidate<P>>> {
    let candidate = |mv| {
        let next = root.child(Portable, mv);
        Candidate { mv, next, after: distances.probe(&next.position), results: [0; 2], exact: true }
    };
    let mut candidates: Vec<_> = root.position.moves().into_iter().map(candidate).collect();
    let assured = candidates.iter().map(|it| it.value(&root).worst).max()?;
    let is_third = |position: P| twice_seen.contains(&position.key());
    for it in &mut candidates {
        let (position, plies_left) = (it.next.position, it.next.plies_left()?);
        // An exact distance takes some search, so only the moves that need one get it.
        let may_be_best = it.next.draw_clock > 0 && it.value(&root).best >= assured;
        if may_be_best || it.after.result(plies_left).is_none() || !twice_seen.is_empty() {
            it.after = distances.sharpen(&position);
        }
        it.results = [it.after.best, it.after.worst].map(|wdl| -wdl.result(plies_left));
        if is_third(position) {
            it.results = [0; 2];
        } else if position
            .moves()
            .into_iter()
            .any(|reply| is_third(position.after(Portable, reply)))
        {
            it.results = it.results.map(|result| result.min(0));
        }
        it.exact = it.results[0] == 0 || it.after.score(&it.next, repeats).is_some();
    }
    Some(candidates)
}

impl<P: Position> Candidate<P> {
    fn value(&self, root: &Node<P>) -> Probe {
        self.after.for_last_mover(self.next.draw_clock == 0, root.draw_limit().unwrap_or(0))
    }
}

impl<P: Policy> Candidate<P> {
    /// Higher is better. A winner may take a move that is shortest, or that leads somewhere new.
    fn rank(
        &self,
        distances: &Distances,
        root: &Node<P>,
        depth: i32,
        [is_new, is_shortest]: [bool; 2],
    ) -> [i32; 6] {
        let (mover, next) = (root.position.turn(), &self.next.position);
        let material = |depth, loser| -material_after(next, depth, loser);
        let plies = i32::from(self.after.distances().map_or(0, |it| it.1));
        match self.results[0] {
            1 => {
                let progresses = is_new || is_shortest;
                let material = if progresses { material(depth, Some(!mover)) } else { 0 };
                let nearness = if is_shortest { 1 } else { -next.distance_from_pursuers() };
                [1, self.exact.into(), progresses.into(), material, nearness, -plies]
            }
            -1 => {
                let (soon, later) = (material(0, Some(mover)), material(depth, Some(mover)));
                [-1, (!self.exact).into(), later.min(-MATE / 2), soon, later, plies]
            }
            // A win that comes too late may still be had from an opponent who errs.
            _ => {
                let hope = -self.after.winner();
                [0, hope, material(1, None), -hope * plies, losing_percent(distances, next), 0]
            }
        }
    }
}

/// The percentage of moves that lose. Of two drawing moves, the better leaves more room for error.
fn losing_percent<P: Position>(distances: &Distances, position: &P) -> i32 {
    let moves = position.moves();
    let loses = |&&mv: &&P::Move| distances.probe(&position.after(Portable, mv)).worst > Wdl::Draw;
    (100 * moves.iter().filter(loses).count() / moves.len().max(1)) as i32
}
