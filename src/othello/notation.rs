//! Othello as text: board strings, diagrams and squares.

use std::fmt::{self, Write};

use nom::branch::alt;
use nom::bytes::complete::tag_no_case;
use nom::character::complete::{alphanumeric1, anychar, char, multispace0, multispace1};
use nom::combinator::{eof, opt, recognize, rest, value};
use nom::multi::{many_till, many0_count};
use nom::number::complete::recognize_float;
use nom::{IResult, Parser};

use super::board::{Board, Move};
use crate::game::{Action, BadPosition, ByColor, Color, Notation, Objection, Piece, Position, bit};
use crate::platform::cpu::Portable;
use crate::platform::text::{parse_all, quoted, unquoted};

impl Notation for Board {
    const SIZE: usize = 8;

    fn square_at(row: usize, column: usize) -> Option<u8> {
        Some((row * 8 + column) as u8)
    }

    fn read(text: &str) -> Result<Self, BadPosition> {
        let text = unquoted(text.split_once('%').map_or(text, |(text, _comment)| text));
        let (text, tail) = text.split_once(';').unwrap_or((text, ""));
        if parse_all(listed_scores, tail).is_none() {
            let tail = quoted(tail.trim());
            return Err(BadPosition(format!("{tail} follows it; give moves to play instead")));
        }
        let (symbols, mut turn) = match many_till(anychar, mover_in_words).parse(text) {
            Ok((_, (symbols, turn))) => (symbols, Some(turn)),
            Err(_) => (text.chars().collect(), None),
        };
        let symbols =
            symbols.into_iter().filter(|&symbol| !symbol.is_whitespace() && symbol != '/');
        let mut cells = symbols.map(cell).collect::<Result<Vec<_>, _>>()?;
        let ends_in_lone_symbol =
            text.split_whitespace().skip(1).last().is_some_and(|s| s.len() == 1);
        if turn.is_none() && (cells.len() == 65 || ends_in_lone_symbol) {
            turn = cells.pop().flatten();
        }
        if cells.len() != 64 {
            return Err(BadPosition(format!("it has {} cells, and needs 64", cells.len())));
        }
        let turn = turn.ok_or(BadPosition("the mover, X or O, must follow the cells".into()))?;
        let mut discs = ByColor::<u64>::default();
        for (square, cell) in cells.into_iter().enumerate() {
            if let Some(color) = cell {
                discs[color] |= bit(square);
            }
        }
        Ok(Self::new(discs, turn))
    }

    fn diagram(&self) -> String {
        let placements = self.discs.placements(Portable);
        let mut text = String::from("  a b c d e f g h");
        for square in 0..64 {
            if square % 8 == 0 {
                _ = write!(text, "\n{}", square / 8 + 1);
            }
            text.push(' ');
            text.push(if placements & bit(square) == 0 { self.symbol(square) } else { '.' });
        }
        text + "\nX black, O white, . a legal move"
    }

    fn piece(&self, square: u8) -> Option<Piece> {
        let color = self.by_color().owner(1_u64.checked_shl(square.into())?)?;
        Some(Piece { color, is_king: false })
    }

    fn spell(&self, mv: Move) -> Action {
        mv.square().map_or(Action::Pass, |square| Action::Place(square as u8))
    }

    fn interpret(&self, action: &Action) -> Result<Move, Objection> {
        let placements = self.discs.placements(Portable);
        let why = match *action {
            Action::Pass if placements == 0 => return Ok(Move::PASS),
            Action::Pass => format!("{} can place a disc", self.turn()),
            Action::Place(square) => match usize::from(square) {
                square if placements & bit(square) != 0 => return Ok(Move::place(square)),
                square if self.discs.empty() & bit(square) == 0 => "the square is taken".into(),
                _ => format!("it flips no {} disc", !self.turn()),
            },
            Action::Travel { .. } => "the game is Othello, where a move is one square".into(),
        };
        Err(Objection::Illegal(why))
    }
}

impl Board {
    fn symbol(&self, square: usize) -> char {
        self.piece(square as u8).map_or('-', |disc| disc_symbol(disc.color))
    }
}

impl fmt::Display for Board {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        (0..64).try_for_each(|square| f.write_char(self.symbol(square)))?;
        write!(f, " {}", disc_symbol(self.turn()))
    }
}

fn disc_symbol(color: Color) -> char {
    match color {
        Color::Black => 'X',
        Color::White => 'O',
    }
}

fn cell(symbol: char) -> Result<Option<Color>, BadPosition> {
    match symbol.to_ascii_lowercase() {
        'x' | '*' | 'b' => Ok(Some(Color::Black)),
        'o' | 'w' => Ok(Some(Color::White)),
        '-' | '.' => Ok(None),
        '0' | '1' => Err(BadPosition(format!(
            "programs disagree on the colour of '{symbol}'; write X for black and O for white"
        ))),
        ':' => Err(BadPosition("a FEN needs newgame checkers or international first".into())),
        _ => Err(BadPosition(format!("'{symbol}' is not a cell; write X, O or -"))),
    }
}

/// `black`, or `Black to move` with whatever comment a Zebra file puts after it.
fn mover_in_words(text: &str) -> IResult<&str, Color> {
    let to_move = recognize((multispace1, tag_no_case("to move"), rest));
    (Color::parse_word, alt((to_move, recognize((multispace0, eof)))))
        .map(|(color, _)| color)
        .parse(text)
}

/// What an OBF line has after its position: `A2:+38; C7:+36;`.
fn listed_scores(text: &str) -> IResult<&str, ()> {
    let entry =
        (multispace0, alphanumeric1, char(':'), multispace0, recognize_float, opt(char(';')));
    value((), (many0_count(entry), multispace0)).parse(text)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::game::testing::{assert_round_trips, reachable, seeded};

    const CELLS: &str = "---------------------------OX------XO---------------------------";

    #[test]
    fn positions_are_read_as_people_paste_them() {
        let rows: Vec<_> = (0..8).map(|row| &CELLS[row * 8..][..8]).collect();
        for text in [
            format!("{CELLS}X"),
            format!("\"{CELLS} x\""),
            format!("{} *", rows.join(" ").replace('X', "*")),
            format!("{}b", CELLS.replace('X', "b").replace('O', "W").replace('-', ".")),
            format!("{} X", rows.join("/")),
            format!("{CELLS} X;"),
            format!("{CELLS} X; D3:+0; C4:-2.5; % the start"),
            format!("{CELLS} black"),
            format!("{CELLS}\nBlack to move\nA comment on white"),
        ] {
            assert_eq!(Board::read(&text), Ok(Board::START), "{text}");
        }
    }

    #[test]
    fn a_bad_position_is_explained() {
        for (text, cause) in [
            (format!("{} X", &CELLS[1..]), "63 cells"),
            (format!("{CELLS}- X"), "65 cells"),
            (CELLS.to_owned(), "the mover"),
            (format!("{CELLS} blac\u{212a}"), "'l' is not a cell"),
            (format!("{CELLS} -"), "the mover"),
            (format!("{} X", CELLS.replace('O', "0")), "disagree on the colour of '0'"),
            (format!("{CELLS} X;F5D6"), "'F5D6' follows"),
            ("B:W21-32:B1-12".to_owned(), "newgame checkers"),
        ] {
            let error = Board::read(&text).unwrap_err().to_string();
            assert!(error.contains(cause), "{error}");
        }
    }

    proptest! {
        #![proptest_config(seeded(200))]

        #[test]
        fn round_trips(board in reachable::<Board>(70)) {
            assert_round_trips(&board);
        }

        #[test]
        fn no_text_panics(text in "[-XOb. ;:%é0-9]{0,80}(black)?") {
            if let Ok(board) = Board::read(&text) {
                assert_round_trips(&board);
            }
        }
    }
}
