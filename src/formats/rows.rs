//! An Othello position as a chess FEN: row 8 first, `p` for Black and `P` for White, then the mover.

use nom::Parser;
use nom::branch::alt;
use nom::character::complete::{char, one_of, space1};
use nom::combinator::{rest, value, verify};
use nom::multi::{fold_many1, separated_list1};

use crate::platform::text::{joined, parse_all};

pub(crate) const EXAMPLE: &str = "a FEN is like 8/8/8/3pP3/3Pp3/8/8/8 b";

/// The position as a board string.
pub(crate) fn read(fen: &str) -> Option<String> {
    let gap = one_of("12345678").map(|digit| &"--------"[..digit as usize - '0' as usize]);
    let cells = alt((value("X", char('p')), value("O", char('P')), gap));
    let row = fold_many1(cells, String::new, |row, cells| row + cells);
    let rows = separated_list1(char('/'), verify(row, |row: &str| row.len() == 8));
    let (rows, _, mover, _) = parse_all((rows, space1, one_of("bw"), rest), fen)?;
    Some(format!("{} {mover}", joined(rows.iter().rev(), "")))
}

/// Takes a board string as the rules write it.
pub(crate) fn write(board: &str) -> String {
    let rows = board.as_bytes().chunks_exact(8).rev().map(|row| {
        let runs = row.chunk_by(|a, b| a == b).map(|run| match run[0] {
            b'X' => "p".repeat(run.len()),
            b'O' => "P".repeat(run.len()),
            _ => run.len().to_string(),
        });
        joined(runs, "")
    });
    format!("{} {} - - 0 1", joined(rows, "/"), if board.ends_with('X') { 'b' } else { 'w' })
}
