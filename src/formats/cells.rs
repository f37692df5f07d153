//! A draughts position as letters: the mover, then each square from 1 on. `e` is empty, a small
//! letter is a man, and a capital is a king.

use crate::game::{ByColor, Color, Setup, bit};

/// How one protocol lays the letters out.
#[derive(Clone, Copy)]
pub(super) struct Layout {
    /// In capitals.
    pub(super) letters: ByColor<char>,
    pub(super) squares: usize,
    /// Whether the highest square comes first.
    pub(super) is_reversed: bool,
}

impl Layout {
    /// The position, if `text` has the right length and letters.
    pub(super) fn read(self, text: &str) -> Option<Setup> {
        let mut letters = text.chars();
        let mut position = Setup::from_sets([0; 3], self.color(letters.next()?)?);
        for square in self.order() {
            let letter = letters.next()?;
            if letter != 'e' {
                position.pieces[self.color(letter.to_ascii_uppercase())?] |= square;
                position.kings |= if letter.is_ascii_uppercase() { square } else { 0 };
            }
        }
        letters.next().is_none().then_some(position)
    }

    pub(super) fn write(self, position: Setup) -> String {
        let cells = self.order().map(|square| match position.pieces.owner(square) {
            Some(color) if position.kings & square != 0 => self.letters[color],
            Some(color) => self.letters[color].to_ascii_lowercase(),
            None => 'e',
        });
        std::iter::once(self.letters[position.turn]).chain(cells).collect()
    }

    /// The bit of each square, in the order of the letters.
    fn order(self) -> impl Iterator<Item = u64> {
        (0..self.squares)
            .map(move |at| bit(if self.is_reversed { self.squares - 1 - at } else { at }))
    }

    fn color(self, letter: char) -> Option<Color> {
        [Color::Black, Color::White].into_iter().find(|&color| self.letters[color] == letter)
    }
}
