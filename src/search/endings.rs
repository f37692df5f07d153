//! Endgame tables, as the search sees them.

use std::cmp::Reverse;

use super::policy::Policy;
use super::request::Line;
use super::score::Score;
use crate::game::{Position, counted_plies};
use crate::platform::cpu::Portable;

/// What a win or a loss is worth if the draw limit comes first. The opponent may yet err.
const OVERDUE: i32 = Score::UNIT / 10;

/// The result of perfect play for the side to move, leaving the draw limit aside. Better is greater.
///
/// A distance is the plies up to the next move that restarts the draw count, or to the game's end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Wdl {
    Loss(u8),
    Draw,
    Win(Reverse<u8>),
}

impl Wdl {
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

    fn distance(self) -> Option<u8> {
        match self {
            Self::Loss(plies) | Self::Win(Reverse(plies)) => Some(plies),
            Self::Draw => None,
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

    fn probe(&self, position: &P) -> Option<Wdl>;
}

/// Every move of a game's last position with its result, best first, if the tables know them all.
pub(super) fn lines<P: Policy>(endings: &dyn Endings<P>, game: &[P]) -> Option<Vec<Line<P::Move>>> {
    let (root, recent) = (game.last()?, &game[game.len() - 1 - counted_plies(game)..]);
    let is_repeated = |position: &&P| recent.iter().filter(|&seen| seen == *position).count() > 1;
    let repeated: Vec<_> = recent.iter().filter(is_repeated).copied().collect();
    let nearest_repeat =
        repeated.iter().filter_map(|position| endings.probe(position)?.distance()).min();

    let mut ranked = Vec::new();
    for (mv, mut wdl) in wdls(endings, root)? {
        let next = root.after(Portable, mv);
        let can_repeat = |reply| repeated.contains(&next.after(Portable, reply));
        if repeated.contains(&next) || (wdl > Wdl::Draw && next.moves().into_iter().any(can_repeat))
        {
            wdl = Wdl::Draw;
        }
        // Perfect play only comes nearer, so it meets no position that is as far away as this.
        let exact =
            wdl.distance().zip(nearest_repeat).is_none_or(|(own, repeat)| own - 1 <= repeat);
        let sequel = if wdl == Wdl::Draw { Vec::new() } else { best_play(endings, root, mv) };
        let (score, depth) = (wdl.score(u32::MAX), sequel.len() as i32 + 1);
        ranked.push((merit(endings, wdl, &next)?, Line { mv, sequel, score, exact, depth }));
    }
    ranked.sort_by_key(|&(merit, _)| Reverse(merit));
    Some(ranked.into_iter().map(|(_, line)| line).collect())
}

/// Ranks a move with this `wdl` that leads to `next`. Every move that restarts the count is equally
/// near, so among those the winner prefers to end the game, then to capture, then to go on soonest.
fn merit<P: Position>(
    endings: &dyn Endings<P>,
    wdl: Wdl,
    next: &P,
) -> Option<impl Ord + Copy + use<P>> {
    let after = endings.probe(next)?;
    let is_overdue = after
        .distance()
        .zip(next.draw_limit())
        .is_some_and(|(plies, limit)| u32::from(plies) > limit);
    let outlook = match wdl {
        Wdl::Win(_) => 4 - i32::from(is_overdue),
        Wdl::Draw => 2,
        Wdl::Loss(_) => i32::from(is_overdue),
    };
    let victims = (wdl > Wdl::Draw).then(|| Reverse(next.pieces()));
    Some((outlook, wdl, after == Wdl::Loss(0), victims, Reverse(after), traps(endings, next)))
}

fn wdls<P: Position>(endings: &dyn Endings<P>, position: &P) -> Option<Vec<(P::Move, Wdl)>> {
    let wdl = |mv| {
        let next = position.after(Portable, mv);
        Some((mv, endings.probe(&next)?.for_last_mover(next.restarts_count(position))))
    };
    position.moves().into_iter().map(wdl).collect()
}

/// The percentage of moves that lose. Of two drawing moves, the better leaves more room for error.
fn traps<P: Position>(endings: &dyn Endings<P>, position: &P) -> usize {
    let replies = wdls(endings, position).unwrap_or_default();
    100 * replies.iter().filter(|(_, wdl)| *wdl < Wdl::Draw).count() / replies.len().max(1)
}

/// The play after `mv` until the draw count restarts, unless the game is drawn.
fn best_play<P: Position>(endings: &dyn Endings<P>, root: &P, mv: P::Move) -> Vec<P::Move> {
    let (mut before, mut now, mut play) = (*root, root.after(Portable, mv), Vec::new());
    while !now.restarts_count(&before)
        && play.len() < Wdl::FARTHEST.into()
        && let Some((mv, wdl)) = wdls(endings, &now).into_iter().flatten().max_by_key(|it| it.1)
        && wdl != Wdl::Draw
    {
        play.push(mv);
        (before, now) = (now, now.after(Portable, mv));
    }
    play
}
