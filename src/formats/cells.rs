//! A draughts position as letters: the mover, then each square from 1 on. `e` is empty, a small
//! letter is a man, and a capital is a king.

use crate::game::{ByColor, Color};
use crate::platform::text::joined;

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
    /// The position as a FEN, if `text` has the right length and letters.
    pub(super) fn read(self, text: &str) -> Option<String> {
        let mut letters = text.chars();
        let mover = self.color(letters.next()?)?;
        let mut cells: Vec<_> = letters.collect();
        if self.is_reversed {
            cells.reverse();
        }
        let mut pieces = ByColor::<Vec<String>>::default();
        for (number, &cell) in (1..).zip(&cells).filter(|(_, cell)| **cell != 'e') {
            let crown = if cell.is_ascii_uppercase() { "K" } else { "" };
            pieces[self.color(cell.to_ascii_uppercase())?].push(format!("{crown}{number}"));
        }
        let ByColor { black, white } = pieces.map(|pieces| joined(pieces, ","));
        let mover = if mover == Color::Black { 'B' } else { 'W' };
        (cells.len() == self.squares).then(|| format!("{mover}:W{white}:B{black}"))
    }

    /// The letters of a FEN as the rules write it, which has no ranges.
    pub(super) fn write(self, fen: &str) -> String {
        let letter = |part: &str| {
            self.letters[if part.starts_with('B') { Color::Black } else { Color::White }]
        };
        let mut cells = vec!['e'; self.squares];
        for side in fen.split(':').skip(1) {
            let (king, man) = (letter(side), letter(side).to_ascii_lowercase());
            for piece in side.trim_start_matches(['W', 'B']).split(',') {
                if let Ok(number) = piece.trim_start_matches('K').parse::<usize>() {
                    cells[number - 1] = if piece.starts_with('K') { king } else { man };
                }
            }
        }
        if self.is_reversed {
            cells.reverse();
        }
        std::iter::once(letter(fen)).chain(cells).collect()
    }

    fn color(self, letter: char) -> Option<Color> {
        [Color::Black, Color::White].into_iter().find(|&color| self.letters[color] == letter)
    }
}
