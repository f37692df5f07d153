//! The tablebase probe, and choosing a move when the root is in the tablebase.

use std::cmp::Reverse;

use super::report::PvLine;
use super::score::Score;
use crate::game::{Position, Setup, counted_plies};
use crate::platform::cpu::Portable;

/// The score of a cursed win, which the draw limit cuts off. The opponent may yet err.
const CURSED_WIN: i32 = Score::UNIT / 10;

/// Win, draw or loss (WDL) for the side to move, leaving the draw limit aside. Better is greater.
///
/// The distance is like DTZ in chess: the plies up to the next move that restarts the draw count,
/// or to the game's end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Wdl {
    Loss(u8),
    Draw,
    Win(Reverse<u8>),
}

impl Wdl {
    /// Longer distances count as this one. It is beyond every draw limit.
    pub(crate) const MAX_DISTANCE: u8 = 127;

    /// What the move that led here is worth to its player.
    #[inline(always)]
    pub(crate) fn for_last_mover(self, restarted_count: bool) -> Self {
        let further =
            |plies: u8| if restarted_count { 1 } else { (plies + 1).min(Self::MAX_DISTANCE) };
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
            if u32::from(plies) <= plies_left {
                Score::TABLEBASE_WIN
            } else {
                Score::new(CURSED_WIN)
            }
        };
        match self {
            Self::Loss(plies) => -win(plies),
            Self::Draw => Score::DRAW,
            Self::Win(Reverse(plies)) => win(plies),
        }
    }
}

pub(crate) trait Tablebase: Send + Sync {
    /// No position with more pieces is known.
    fn max_pieces(&self) -> u32;

    fn probe(&self, position: Setup) -> Option<Wdl>;
}

/// Every move of a game's last position with its result, best first, if the tablebase has them all.
pub(super) fn probe_root<P: Position>(
    tablebase: &dyn Tablebase,
    game: &[P],
) -> Option<Vec<PvLine<P::Move>>> {
    let (root, recent) = (game.last()?, &game[game.len() - 1 - counted_plies(game)..]);
    tablebase.probe(root.setup())?;
    let is_repeated = |position: &&P| recent.iter().filter(|&seen| seen == *position).count() > 1;
    let repeated: Vec<_> = recent.iter().filter(is_repeated).copied().collect();
    let nearest_repeat =
        repeated.iter().filter_map(|position| tablebase.probe(position.setup())?.distance()).min();

    let mut ranked = Vec::new();
    for (mv, mut wdl) in probe_moves(tablebase, root)? {
        let next = root.after(Portable, mv);
        let can_repeat = |reply| repeated.contains(&next.after(Portable, reply));
        if repeated.contains(&next) || (wdl > Wdl::Draw && next.moves().into_iter().any(can_repeat))
        {
            wdl = Wdl::Draw;
        }
        // The distance shrinks with each move of perfect play, so such play cannot run into a repeated
        // position whose distance is this great or greater.
        let exact =
            wdl.distance().zip(nearest_repeat).is_none_or(|(own, repeat)| own - 1 <= repeat);
        let pv = if wdl == Wdl::Draw { vec![mv] } else { pv_of(tablebase, root, mv) };
        let (score, depth) = (wdl.score(u32::MAX), pv.len() as i32);
        ranked.push((move_rank(tablebase, wdl, &next)?, PvLine { mv, pv, score, exact, depth }));
    }
    ranked.sort_by_key(|&(move_rank, _)| Reverse(move_rank));
    Some(ranked.into_iter().map(|(_, line)| line).collect())
}

/// Ranks a move with this `wdl` that leads to `next`. Every move that restarts the count is equally
/// near, so among those the winner prefers to end the game, then to capture, then to go on soonest.
fn move_rank<P: Position>(
    tablebase: &dyn Tablebase,
    wdl: Wdl,
    next: &P,
) -> Option<impl Ord + Copy + use<P>> {
    let after = tablebase.probe(next.setup())?;
    let is_cursed = after
        .distance()
        .zip(next.draw_limit())
        .is_some_and(|(plies, limit)| u32::from(plies) > limit);
    let class = match wdl {
        Wdl::Win(_) => 4 - i32::from(is_cursed),
        Wdl::Draw => 2,
        Wdl::Loss(_) => i32::from(is_cursed),
    };
    let victims = (wdl > Wdl::Draw).then(|| Reverse(next.pieces()));
    Some((
        class,
        wdl,
        after == Wdl::Loss(0),
        victims,
        Reverse(after),
        losing_percent(tablebase, next),
    ))
}

fn probe_moves<P: Position>(
    tablebase: &dyn Tablebase,
    position: &P,
) -> Option<Vec<(P::Move, Wdl)>> {
    let wdl = |mv| {
        let next = position.after(Portable, mv);
        Some((mv, tablebase.probe(next.setup())?.for_last_mover(next.restarts_count(position))))
    };
    position.moves().into_iter().map(wdl).collect()
}

/// The percentage of moves that lose. Of two drawing moves, the better leaves more room for error.
fn losing_percent<P: Position>(tablebase: &dyn Tablebase, position: &P) -> usize {
    let replies = probe_moves(tablebase, position).unwrap_or_default();
    100 * replies.iter().filter(|(_, wdl)| *wdl < Wdl::Draw).count() / replies.len().max(1)
}

/// The PV that begins with `mv` and ends when the draw count restarts, unless the game is drawn.
fn pv_of<P: Position>(tablebase: &dyn Tablebase, root: &P, mv: P::Move) -> Vec<P::Move> {
    let (mut before, mut now, mut pv) = (*root, root.after(Portable, mv), vec![mv]);
    while !now.restarts_count(&before)
        && pv.len() <= Wdl::MAX_DISTANCE.into()
        && let Some((mv, wdl)) =
            probe_moves(tablebase, &now).into_iter().flatten().max_by_key(|it| it.1)
        && wdl != Wdl::Draw
    {
        pv.push(mv);
        (before, now) = (now, now.after(Portable, mv));
    }
    pv
}
