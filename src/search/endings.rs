//! Endgame tables, as the search sees them.

use std::cmp::Reverse;

use super::policy::Policy;
use super::request::Line;
use super::score::Score;
use crate::cpu::Portable;
use crate::game::Position;

/// What a win or a loss is worth if the draw limit comes first. The opponent may yet err.
const OVERDUE: i32 = Score::UNIT / 10;

/// The result of perfect play for the side to move, leaving the draw limit aside. Better is greater.
///
/// A distance is the plies up to the next move that restarts the draw count, or to the game's end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Fate {
    Loss(u8),
    Draw,
    Win(Reverse<u8>),
}

impl Fate {
    /// Longer distances count as this one. It is beyond every draw limit.
    pub(crate) const FARTHEST: u8 = 127;

    /// What the move that led here is worth to its player.
    #[inline(always)]
    pub(crate) fn for_last_mover(self, restarted_count: bool) -> Self {
        let further = |plies: u8| if restarted_count { 1 } else { (plies + 1).min(Self::FARTHEST) };
        match self {
            Self::Loss(plies) => Self::Win(Reverse(further(plies))),
            Self::Draw => Self::Draw,
            Self::Win(Reverse(plies)) => Self::Loss(further(plies)),
        }
    }

    /// The score of a node that has `plies_left` before the draw limit.
    #[inline(always)]
    pub(super) fn score(self, plies_left: u32) -> Score {
        let win = |plies: u8| {
            if u32::from(plies) <= plies_left { Score::TABLE_WIN } else { Score::new(OVERDUE) }
        };
        match self {
            Self::Loss(plies) => -win(plies),
            Self::Draw => Score::DRAW,
            Self::Win(Reverse(plies)) => win(plies),
        }
    }
}

pub(crate) trait Endings<P>: Send + Sync {
    /// No position with more pieces is known.
    fn most_pieces(&self) -> u32;

    fn probe(&self, position: &P) -> Option<Fate>;
}

/// Every move of `root` with its result, best first, if the tables know them all.
pub(super) fn lines<P: Policy>(endings: &dyn Endings<P>, root: &P) -> Option<Vec<Line<P::Move>>> {
    let mut moves = fates(endings, root)?;
    moves.sort_by_cached_key(|&(mv, fate)| {
        Reverse((fate, traps(endings, &root.after(Portable, mv))))
    });
    let line = |(mv, fate): (P::Move, Fate)| {
        let sequel = best_play(endings, root, mv);
        let depth = sequel.len() as i32 + 1;
        Line { mv, sequel, score: fate.score(u32::MAX), exact: true, depth }
    };
    Some(moves.into_iter().map(line).collect())
}

fn fates<P: Position>(endings: &dyn Endings<P>, position: &P) -> Option<Vec<(P::Move, Fate)>> {
    let fate = |mv| {
        let next = position.after(Portable, mv);
        Some((mv, endings.probe(&next)?.for_last_mover(next.restarts_count(position))))
    };
    position.moves().into_iter().map(fate).collect()
}

/// The percentage of moves that lose. Of two drawing moves, the better leaves more room for error.
fn traps<P: Position>(endings: &dyn Endings<P>, position: &P) -> usize {
    let replies = fates(endings, position).unwrap_or_default();
    100 * replies.iter().filter(|(_, fate)| *fate < Fate::Draw).count() / replies.len().max(1)
}

/// The play after `mv` until the draw count restarts, unless the game is drawn.
fn best_play<P: Position>(endings: &dyn Endings<P>, root: &P, mv: P::Move) -> Vec<P::Move> {
    let (mut before, mut now, mut play) = (*root, root.after(Portable, mv), Vec::new());
    while !now.restarts_count(&before)
        && play.len() < Fate::FARTHEST.into()
        && let Some((mv, fate)) = fates(endings, &now).into_iter().flatten().max_by_key(|it| it.1)
        && fate != Fate::Draw
    {
        play.push(mv);
        (before, now) = (now, now.after(Portable, mv));
    }
    play
}
