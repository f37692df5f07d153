//! The endgame solver. Scores are final margins in discs, so they are even.
//!
//! All of it answers one question: is the score above or below an odd *threshold*? The answer is a
//! bound of the score on that side. The opponent's threshold is the negative.

mod deep;
mod last;
mod ordering;
pub(super) mod ranking;
mod root;
pub(super) mod shallow;
pub(super) mod survey;
mod table;
mod team;

use self::deep::Solver;
use self::team::Team;
use super::board::{Board, Discs};
use crate::platform::cpu::Cpu;
use crate::search::{Evaluator, Leader, Pass, RootSearch, ThreadPool};

const BEST: i32 = 64;
/// Below any score.
const NO_SCORE: i32 = -BEST - 2;

/// A score, and the square of the move that has it.
type Best = (i32, Option<u8>);

/// A move, by the position after it.
#[derive(Clone, Copy)]
struct Child {
    discs: Discs,
    square: u8,
    rank: i32,
    /// How far above the threshold the move is expected to end, or 0.
    lead: i32,
}

/// How sure a result is: a step of `LADDER`, or the one above them, which is a proof.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Confidence(u8);

/// The selective passes before the exact one: the percentage of a deviation from which each trusts
/// a forecast, and the empty squares from which the order that it leaves repays its cost.
const LADDER: [(i32, i32); 4] = [(80, 16), (125, 19), (190, 22), (260, 26)];

impl Confidence {
    const PROOF: Self = Self(LADDER.len() as u8);

    fn percent(self) -> Option<i32> {
        LADDER.get(usize::from(self.0)).map(|&(percent, _)| percent)
    }
}

/// Makes passes of rising confidence over the root, until one is a proof or the search must end.
pub(super) fn solve<E: Evaluator<Board>>(cpu: impl Cpu, leader: &mut Leader<Board, E>) {
    let (job, board) = (leader.job, leader.job.position());
    let depth = board.discs.empties();
    let can_foretell = job.evaluator.forecast(&board, depth).is_some();
    let selective = (0..).zip(LADDER).filter(|&(_, (_, empties))| can_foretell && depth >= empties);
    let mut passes = selective.map(|(step, _)| Confidence(step)).chain([Confidence::PROOF]);

    let crew = if depth > team::LEAST_EMPTIES { leader.request.crew } else { &ThreadPool::ALONE };
    let team = Team::default();
    let solver = || Solver::new(cpu, job, (crew.threads() > 1).then_some(&team));
    crew.work(&|_| solver().help(), || {
        let mut solver = solver();
        if solver.counter().poll().is_ok() {
            _ = passes.try_for_each(|confidence| {
                solver.confidence = confidence;
                let is_exact = confidence == Confidence::PROOF;
                leader.make_pass(&mut solver, Pass { depth, is_exact })
            });
        }
        team.disband();
    });
}
