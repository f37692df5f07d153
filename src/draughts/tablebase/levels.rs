//! The groups of a slice by *level*: how many rows their men are, in all, from being crowned.

use std::marker::PhantomData;
use std::sync::atomic::AtomicU8;

use super::index::Index;
use crate::draughts::rules::Rules;
use crate::game::{ByColor, Color, squares};

pub(super) struct Levels<R> {
    arrangements: ByColor<Arrangements>,
    /// The cells of a group, for one side to move.
    cells: usize,
    rules: PhantomData<R>,
}

/// Every way for one side's men to stand.
struct Arrangements {
    by_rows_to_go: Vec<Vec<u64>>,
    /// Where each stands in those lists, in the order of the index.
    places: Vec<(usize, usize)>,
}

/// The values of all positions of a level.
#[derive(Default)]
pub(super) struct Level {
    /// For each share of the rows that White's men have, the number of its first group.
    starts: Vec<usize>,
    values: Vec<AtomicU8>,
}

impl<R: Rules> Levels<R> {
    pub(super) fn new(men: &ByColor<Vec<u64>>, cells: usize) -> Self {
        let black = Arrangements::new::<R>(&men.black, Color::Black);
        let white = Arrangements::new::<R>(&men.white, Color::White);
        Self { arrangements: ByColor { black, white }, cells, rules: PhantomData }
    }

    pub(super) fn count(&self) -> usize {
        self.arrangements.white.by_rows_to_go.len() + self.arrangements.black.by_rows_to_go.len()
    }

    /// The arrangements that meet in a level, for each share of the rows that White's men have.
    fn shares(&self, level: usize) -> impl Iterator<Item = ByColor<&[u64]>> {
        let ByColor { black, white } = &self.arrangements;
        (0..=level).zip(&white.by_rows_to_go).map(move |(rows, white)| ByColor {
            black: black.by_rows_to_go.get(level - rows).map_or(&[][..], |it| it),
            white,
        })
    }

    /// A level's groups in parts of about so many `cells`.
    pub(super) fn parts(&self, level: usize, cells: usize) -> Vec<ByColor<&[u64]>> {
        let (groups, mut parts) = (cells.div_ceil(self.cells), Vec::new());
        for share in self.shares(level) {
            for black in share.black.chunks(groups) {
                parts.extend(
                    share.white.chunks(groups / black.len()).map(|white| ByColor { black, white }),
                );
            }
        }
        parts
    }

    /// `None` if there is no memory for it.
    pub(super) fn blank(&self, level: usize) -> Option<Level> {
        let (mut starts, mut groups) = (Vec::new(), 0);
        for share in self.shares(level) {
            starts.push(groups);
            groups += share.white.len() * share.black.len();
        }
        Some(Level { starts, values: atomic_bytes(2 * groups * self.cells, 0)? })
    }

    /// Those of one of the level's groups, with `turn` to move.
    #[inline(always)]
    pub(super) fn values<'a>(
        &self,
        level: &'a Level,
        men: ByColor<u64>,
        turn: Color,
    ) -> &'a [AtomicU8] {
        let (ByColor { black, white }, ranks) = (&self.arrangements, Index::<R>::ranks_of_men(men));
        let ((white_rows, row), (black_rows, column)) =
            (white.places[ranks.white], black.places[ranks.black]);
        let group = level.starts[white_rows] + row * black.by_rows_to_go[black_rows].len() + column;
        &level.values[(2 * group + turn as usize) * self.cells..][..self.cells]
    }
}

impl Arrangements {
    fn new<R: Rules>(all: &[u64], color: Color) -> Self {
        let row = |index| usize::from(R::GEOMETRY.number(index) - 1) / (R::GEOMETRY.size / 2);
        let (mut by_rows_to_go, mut places) = (Vec::<Vec<u64>>::new(), Vec::new());
        for &men in all {
            let as_white = if color == Color::White { men } else { R::GEOMETRY.turned(men) };
            let rows: usize = squares(as_white).map(row).sum();
            by_rows_to_go.resize(by_rows_to_go.len().max(rows + 1), Vec::new());
            places.push((rows, by_rows_to_go[rows].len()));
            by_rows_to_go[rows].push(men);
        }
        Self { by_rows_to_go, places }
    }
}

/// `None` if there is no memory for them.
pub(super) fn atomic_bytes(count: usize, value: u8) -> Option<Vec<AtomicU8>> {
    let mut bytes = Vec::new();
    bytes.try_reserve_exact(count).ok()?;
    bytes.resize_with(count, || value.into());
    Some(bytes)
}
