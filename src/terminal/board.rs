//! Drawing the board, in colour or in plain letters.

use anstyle::Ansi256Color;

use crate::engine::Game;
use crate::game::{Action, ByColor, Color, Piece};

// Indices into a terminal's 256 colours.
const FELT: [u8; 2] = [28, 29];
const DARK_SQUARE: u8 = 137;
const LIGHT_SQUARE: u8 = 223;
const LAST_MOVE: u8 = 172;
const BLACK: u8 = 16;
const INKS: ByColor<u8> = ByColor { black: BLACK, white: 231 };
const NUMBER: u8 = 236;
const MARK: u8 = 226;

pub(super) struct BoardView<'a> {
    pub(super) game: &'a dyn Game,
    /// The legal moves, if they are to be marked.
    pub(super) marks: &'a [Action],
    /// Whether Black's side is at the bottom.
    pub(super) is_turned: bool,
    pub(super) has_color: bool,
}

impl BoardView<'_> {
    pub(super) fn lines(&self) -> Vec<String> {
        let (size, last) = (self.game.variant().board_size(), self.game.last_action());
        let place = |line: usize| if self.is_turned { size - 1 - line } else { line };
        let cell = |row, column| self.cell(place(row), place(column), last.as_ref());
        let rows = (0..size).map(|row| (0..size).map(|it| cell(row, it)).collect::<String>());
        if self.game.variant().is_draughts() {
            return rows.map(|row| format!(" {row}")).collect();
        }
        let rows = (1..).zip(rows).map(|(number, row)| format!(" {number} {row}"));
        std::iter::once("    a  b  c  d  e  f  g  h ".into()).chain(rows).collect()
    }

    fn cell(&self, row: usize, column: usize, last: Option<&Action>) -> String {
        let is_draughts = self.game.variant().is_draughts();
        let Some(square) = self.game.variant().square_at(row, column) else {
            return self.painted("    ", BLACK, LIGHT_SQUARE);
        };
        let is_last = last.is_some_and(|action| action.squares().contains(&square));
        let is_marked = self.marks.iter().any(|action| action.squares().last() == Some(&square));
        let ground = match (is_last, is_draughts) {
            (true, _) => LAST_MOVE,
            (false, true) => DARK_SQUARE,
            (false, false) => FELT[(row + column) % 2],
        };
        let piece = self.game.piece(square);
        let (symbol, ink) = match piece {
            Some(piece) => (self.symbol(piece), INKS[piece.color]),
            None if is_marked => ('*', MARK),
            None if self.has_color => (' ', BLACK),
            None => ('.', BLACK),
        };
        // Without colour, a sign shows where the last move ended.
        let is_bracketed = is_last && piece.is_some() && !self.has_color;
        match (is_draughts, is_bracketed) {
            (true, _) => {
                let symbol = format!("{symbol}{}", if is_bracketed { '<' } else { ' ' });
                self.painted(
                    &format!("{:>2}", self.game.variant().square_names().of(square)),
                    NUMBER,
                    ground,
                ) + &self.painted(&symbol, ink, ground)
            }
            (false, true) => format!("[{symbol}]"),
            (false, false) => self.painted(&format!(" {symbol} "), ink, ground),
        }
    }

    fn symbol(&self, piece: Piece) -> char {
        let letter = match (self.has_color, self.game.variant().is_draughts(), piece.color) {
            (true, ..) => return if piece.is_king { '♚' } else { '●' },
            (false, false, Color::Black) => 'X',
            (false, false, Color::White) => 'O',
            (false, true, Color::Black) => 'b',
            (false, true, Color::White) => 'w',
        };
        if piece.is_king { letter.to_ascii_uppercase() } else { letter }
    }

    /// A side's piece, as it looks on the board.
    pub(super) fn sample(&self, color: Color) -> String {
        let ground = if self.game.variant().is_draughts() { DARK_SQUARE } else { FELT[0] };
        let symbol = self.symbol(Piece { color, is_king: false });
        self.painted(&format!(" {symbol} "), INKS[color], ground)
    }

    fn painted(&self, text: &str, ink: u8, ground: u8) -> String {
        let style = Ansi256Color(ink).on(Ansi256Color(ground));
        if self.has_color { format!("{style}{text}{style:#}") } else { text.into() }
    }
}
