//! The two sides.

use std::fmt;
use std::ops::{Index, IndexMut, Not};

use nom::bytes::complete::take;
use nom::combinator::map_opt;
use nom::{IResult, Parser};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Color {
    Black,
    White,
}

impl Color {
    /// Reads `b`, `w`, `black` or `white`, in any letter case.
    pub(crate) fn from_name(name: &str) -> Option<Self> {
        let names = [
            ("b", Self::Black),
            ("w", Self::White),
            ("black", Self::Black),
            ("white", Self::White),
        ];
        names
            .into_iter()
            .find(|(known, _)| known.eq_ignore_ascii_case(name))
            .map(|(_, color)| color)
    }

    /// `black` or `white` at the start of `text`. nom's `tag_no_case` would take the Kelvin sign for
    /// a k, and panic in the middle of it.
    pub(crate) fn parse_word(text: &str) -> IResult<&str, Self> {
        map_opt(take("black".len()), Self::from_name).parse(text)
    }
}

impl Not for Color {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        match self {
            Self::Black => Self::White,
            Self::White => Self::Black,
        }
    }
}

impl fmt::Display for Color {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Black => "black",
            Self::White => "white",
        })
    }
}

/// One value for each side.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct ByColor<T> {
    pub(crate) black: T,
    pub(crate) white: T,
}

impl<T> ByColor<T> {
    /// Gives `own` to `color` and `other` to its opponent.
    #[inline(always)]
    pub(crate) fn seen_by(color: Color, own: T, other: T) -> Self {
        match color {
            Color::Black => Self { black: own, white: other },
            Color::White => Self { black: other, white: own },
        }
    }

    pub(crate) fn map<U>(self, change: impl Fn(T) -> U) -> ByColor<U> {
        ByColor { black: change(self.black), white: change(self.white) }
    }
}

impl ByColor<u64> {
    /// Whose set holds a square, given as its bit.
    pub(crate) fn owner(self, square: u64) -> Option<Color> {
        [Color::Black, Color::White].into_iter().find(|&color| self[color] & square != 0)
    }
}

impl<T> Index<Color> for ByColor<T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, color: Color) -> &T {
        match color {
            Color::Black => &self.black,
            Color::White => &self.white,
        }
    }
}

impl<T> IndexMut<Color> for ByColor<T> {
    #[inline(always)]
    fn index_mut(&mut self, color: Color) -> &mut T {
        match color {
            Color::Black => &mut self.black,
            Color::White => &mut self.white,
        }
    }
}
