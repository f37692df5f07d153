//! An Othello position as a chess FEN: row 8 first, `p` for Black and `P` for White, then the mover.

use anyhow::{Context, Result, ensure};
use nom::Parser;
use nom::branch::alt;
use nom::character::complete::{char, one_of, space1};
use nom::combinator::{rest, value, verify};
use nom::multi::{many1, separated_list1};

use crate::game::{BadPosition, Color, Setup, bit};
use crate::platform::text::{joined, parse_all};

pub(crate) fn read(fen: &str) -> Result<Setup> {
    let disc = alt((value(Color::Black, char('p')), value(Color::White, char('P'))));
    let gap = one_of("12345678").map(|digit| vec![None; digit as usize - '0' as usize]);
    let row = many1(alt((disc.map(|color| vec![Some(color)]), gap))).map(|runs| runs.concat());
    let rows = separated_list1(char('/'), verify(row, |row: &[_]| row.len() == 8));
    let turn = alt((value(Color::Black, char('b')), value(Color::White, char('w'))));
    let (rows, _, turn, _) = parse_all((rows, space1, turn, rest), fen)
        .context("a FEN is like 8/8/8/3pP3/3Pp3/8/8/8 b")?;
    ensure!(rows.len() == 8, BadPosition(format!("it has {} cells, and needs 64", 8 * rows.len())));
    let mut position = Setup::from_sets([0; 3], turn);
    for (square, disc) in rows.into_iter().rev().flatten().enumerate() {
        disc.inspect(|&color| position.pieces[color] |= bit(square));
    }
    Ok(position)
}

pub(crate) fn write(position: Setup) -> String {
    let cells: Vec<_> = (0..64).map(|square| position.pieces.owner(bit(square))).collect();
    let rows = cells.rchunks(8).map(|row| {
        let runs = row.chunk_by(|a, b| a == b).map(|run| match run[0] {
            Some(Color::Black) => "p".repeat(run.len()),
            Some(Color::White) => "P".repeat(run.len()),
            None => run.len().to_string(),
        });
        joined(runs, "")
    });
    let turn = if position.turn == Color::Black { 'b' } else { 'w' };
    format!("{} {turn} - - 0 1", joined(rows, "/"))
}
