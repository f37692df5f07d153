//! Where a position stands in its slice.
//!
//! The index has four digits, each the rank of a set of squares among the sets of its size: White's
//! men, Black's men, White's kings among the squares that the men leave, and Black's kings among
//! the rest. Groups in which two men share a square are unused.

use std::marker::PhantomData;

use rand::seq::IteratorRandom;

use super::groups::Groups;
use super::material::Material;
use crate::draughts::board::Board;
use crate::draughts::rules::Rules;
use crate::game::random::Random;
use crate::game::{ByColor, Color, Goal, Position, bit, squares};

/// `BINOMIALS[k][n]` is the number of ways to choose `k` of `n` squares.
const BINOMIALS: [[u32; 64]; 6] = {
    let (mut table, mut n) = ([[0; 64]; 6], 0);
    while n < 64 {
        table[0][n] = 1;
        let mut k = 1;
        while n > 0 && k < 6 {
            table[k][n] = table[k][n - 1] + table[k - 1][n - 1];
            k += 1;
        }
        n += 1;
    }
    table
};

#[derive(Clone, Copy)]
pub(super) struct Index<R> {
    pub(super) material: Material,
    /// How many values each digit has.
    radices: [usize; 4],
    rules: PhantomData<R>,
}

impl<R: Rules> Index<R> {
    const MEN_SQUARES: ByColor<u64> = ByColor {
        black: R::GEOMETRY.all ^ R::GEOMETRY.crowning_row(Color::Black),
        white: R::GEOMETRY.all ^ R::GEOMETRY.crowning_row(Color::White),
    };

    pub(super) fn new(material: Material) -> Self {
        let Material { own, other } = material;
        let for_men = Self::MEN_SQUARES.white.count_ones();
        let for_kings = R::GEOMETRY.all.count_ones() - own.men - other.men;
        let digits = [
            (own.men, for_men),
            (other.men, for_men),
            (own.kings, for_kings),
            (other.kings, for_kings - own.kings),
        ];
        let radices = digits.map(|(size, among)| binomial(among, size));
        Self { material, radices, rules: PhantomData }
    }

    pub(super) fn entries(&self) -> usize {
        self.radices.iter().product()
    }

    pub(super) fn group_entries(&self) -> usize {
        self.radices[2] * self.radices[3]
    }

    /// The entries that are used.
    pub(super) fn positions_in_all(&self) -> u64 {
        let (Material { own, other }, squares) = (self.material, Self::MEN_SQUARES);
        let blacks = |white: u64| binomial((squares.black & !white).count_ones(), other.men);
        (subsets(own.men, squares.white).map(blacks).sum::<usize>() * self.group_entries()) as u64
    }

    /// Any position of the slice, for what depends only on the material.
    pub(super) fn sample(&self) -> Board<R> {
        self.with_squares(|count, among| squares(among).take(count as usize).map(bit).sum())
    }

    pub(super) fn random(&self, random: &mut Random) -> Board<R> {
        self.with_squares(|count, among| {
            squares(among).sample(random, count as usize).into_iter().map(bit).sum()
        })
    }

    /// The position for which `pick` chooses so many of some squares for each kind of piece.
    fn with_squares(&self, mut pick: impl FnMut(u32, u64) -> u64) -> Board<R> {
        let Material { own, other } = self.material;
        let white = pick(own.men, Self::MEN_SQUARES.white);
        let black = pick(other.men, Self::MEN_SQUARES.black & !white);
        let white_kings = pick(own.kings, R::GEOMETRY.all ^ white ^ black);
        let black_kings = pick(other.kings, R::GEOMETRY.all ^ white ^ black ^ white_kings);
        let pieces = ByColor { black: black | black_kings, white: white | white_kings };
        Board::new(pieces, white_kings | black_kings, Color::White)
    }

    pub(super) fn draw_limit(&self) -> u8 {
        self.sample().draw_limit(Goal::Win).unwrap_or(0) as u8
    }

    /// White must be to move, here as below.
    #[inline(always)]
    pub(super) fn of(&self, board: &Board<R>) -> usize {
        self.group_start(board.men()) + self.within_group(board)
    }

    #[inline(always)]
    pub(super) fn group_start(&self, men: ByColor<u64>) -> usize {
        let ByColor { black, white } = Self::ranks_of_men(men);
        (white * self.radices[1] + black) * self.group_entries()
    }

    #[inline(always)]
    pub(super) fn ranks_of_men(ByColor { black, white }: ByColor<u64>) -> ByColor<usize> {
        let among = Self::MEN_SQUARES;
        ByColor { black: rank(black, among.black), white: rank(white, among.white) }
    }

    #[inline(always)]
    fn within_group(&self, board: &Board<R>) -> usize {
        let (free, white) = (board.empty() | board.kings, board.own & board.kings);
        rank(white, free) * self.radices[3] + rank(board.other & board.kings, free ^ white)
    }

    pub(super) fn groups(&self) -> Groups {
        let black = subsets(self.material.other.men, Self::MEN_SQUARES.black).collect();
        let white = subsets(self.material.own.men, Self::MEN_SQUARES.white).collect();
        Groups { men: ByColor { black, white }, size: self.group_entries() }
    }

    /// The positions of a group, in the order of their entries.
    #[inline(always)]
    pub(super) fn positions(&self, men: ByColor<u64>) -> impl Iterator<Item = Board<R>> + use<R> {
        let Material { own, other } = self.material;
        let free = R::GEOMETRY.all ^ men.black ^ men.white;
        subsets(own.kings, free).flat_map(move |white| {
            subsets(other.kings, free ^ white).map(move |black| {
                let pieces = ByColor { black: men.black | black, white: men.white | white };
                Board::new(pieces, black | white, Color::White)
            })
        })
    }
}

pub(super) fn binomial(among: u32, size: u32) -> usize {
    BINOMIALS[size as usize][among as usize] as usize
}

/// The place of `set` among the `subsets` of its size.
#[inline(always)]
pub(super) fn rank(set: u64, among: u64) -> usize {
    let mut rank = 0;
    for (square, row) in squares(set).zip(&BINOMIALS[1..]) {
        rank += row[(among & (bit(square) - 1)).count_ones() as usize] as usize;
    }
    rank
}

/// Every way to choose `size` squares, in the order of their value as numbers.
#[inline(always)]
pub(super) fn subsets(size: u32, among: u64) -> impl Iterator<Item = u64> {
    let lowest = move |count: u32| squares(among).take(count as usize).map(bit).sum::<u64>();
    std::iter::successors(Some(lowest(size)), move |&set| {
        // The lowest run of members is carried up by one, and its rest starts again at the bottom.
        let carried = (set | !among).checked_add(set & set.wrapping_neg())? & among;
        (set != 0).then(|| carried | lowest(size - carried.count_ones()))
    })
}
